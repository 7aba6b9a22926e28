title: Every model with up to 2 states, any rewards from 0, and any chances
family: {states: 2, actions: 2, rewards: nonnegative, probabilities: real}
claims:
  - claim: >-
      all(Q(p, s, a) == V(then(switch(p, s, a), 1, p), s) for p in policies() for s in states() for
      a in actions(s))
    discount: quasi_hyperbolic(1/2, 3/4)
    source: Definition 3.5, where the first reward is that of a
  - claim: all(any(s in layer(n) for n in range(reach_time() + 1)) for s in states())
    source: Equation 20
    discount: exponential(3/4)
