title: A communicating set that cannot reach the lasting rewards
# The set is {trap}.
model:
  states:
    s:
      earn: {reward: 1, to: s}
      fall: trap
    trap: {stay: trap}
discount: exponential(g)
claims:
  - claim: (limit(optimum(trap), g, 1) < inf) == all(V(p, u, under=undiscounted) < inf for p in policies() for u in states())
    expect: refuted
    source: Proposition 7, statement, for the rewards of the whole model
  - claim: (limit(optimum(trap), g, 1) < inf) == all(V(p, trap, under=undiscounted) < inf for p in policies())
    source: Proposition 7, statement, for the rewards that the set can reach
