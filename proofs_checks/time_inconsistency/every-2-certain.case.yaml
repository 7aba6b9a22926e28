title: Every model with up to 2 states, any rewards from 0, and no chance
family: {states: 2, actions: 2, rewards: nonnegative, denominator: 1}
claims:
  - claim: all(V(pi_step(p), s) >= V(p, s) for p in policies() for s in states())
    source: Equation 15
    discount: exponential(3/4)
