title: Every model with up to 2 states, any rewards from 0, and chances in halves
family: {states: 2, actions: 2, rewards: nonnegative, denominator: 2}
claims:
  - claim: >-
      any(all(bias(p, s) >= bias(q, s) for q in policies() if gain_optimal(q) for s in states()) for
      p in policies() if gain_optimal(p))
    source: Section 2.3.1, a bias-optimal policy exists
    discount: exponential(g)
