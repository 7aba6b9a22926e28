title: Small stochastic models of finite diameter
family: {states: 3, actions: 2, denominator: 2, max_reward: 9, shape: [communicating], tries: 150}
discount: exponential(3/4)
claims:
  - claim: all(max_action_gap(p) <= (1 - (3/4)^(diameter() + 1))*max(V(p, s) for s in states()) for p in policies() if optimal(p))
    source: The bound on MAG, with D + 1
  - claim: >-
      max(optimum(s) for s in states()) >= max(stream(p, s, 1)[0] for p in policies() for s in states())
      / (1 - (3/4)^(diameter() + 1))
    source: Proposition 7, proof, with a round trip of D + 1 steps
