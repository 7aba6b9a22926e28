title: Every boundary-only acyclic model with up to 2 states, any rewards from 0, and any chances
family: {states: 2, actions: 2, rewards: nonnegative, probabilities: real, shape: [boundary_only, acyclic]}
claims:
  - claim: all(relevant(p, s, a, 0, s) for p in policies() for s in states() for a in actions(s))
    source: Assumption B.1, equation 33 holds under a priority ordering
    discount: hyperbolic(1)
