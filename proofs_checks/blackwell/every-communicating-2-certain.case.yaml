title: Every communicating model with up to 2 states, any rewards from 0, and no chance
family: {states: 2, actions: 2, rewards: nonnegative, denominator: 1, shape: [communicating]}
claims:
  - claim: >-
      all(max_action_gap(p) <= (1 - (3/4)^(diameter() + 1))*max(V(p, s) for s in states()) for p in
      policies() if optimal(p))
    source: The bound on MAG, with D + 1
    discount: exponential(3/4)
  - claim: >-
      max(optimum(s) for s in states()) >= max(stream(p, s, 1)[0] for p in policies() for s in
      states()) / (1 - (3/4)^(diameter() + 1))
    source: Proposition 7, proof, with a round trip of D + 1 steps
    discount: exponential(3/4)
