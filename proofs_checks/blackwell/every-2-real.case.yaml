title: Every model with up to 2 states, any rewards from 0, and any chances
family: {states: 2, actions: 2, rewards: nonnegative, probabilities: real}
claims:
  - claim: all(gain(p) == limit((1 - g)*V(p), g, 1) for p in policies())
    source: Section 2.3, gain
    discount: exponential(g)
  - claim: >-
      all(V(p, s, under=exponential(1/4)) <= V(p, s, under=exponential(1/2)) for p in policies() for
      s in states())
    source: Section 4, V rises with γ, weakly
    discount: exponential(g)
