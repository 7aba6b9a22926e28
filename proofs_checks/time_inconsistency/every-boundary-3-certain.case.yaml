title: Every boundary-only model with up to 3 states, any rewards from 0, and no chance
family: {states: 3, actions: 2, rewards: nonnegative, denominator: 1, shape: [boundary_only]}
claims:
  - claim: horizon(s0, 0) < len(states())
    source: Appendix A.1, a deterministic model has a finite horizon
    discount: hyperbolic(1)
