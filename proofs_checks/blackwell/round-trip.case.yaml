title: A reward on one step of a cycle of two
model:
  states:
    s: {go: {reward: 1, to: u}}
    u: {go: s}
discount: exponential(g)
claims:
  - claim: max(optimum(s), optimum(u)) >= g^diameter()/(1 - g^diameter())
    for: 0 <= g < 1
    expect: refuted
    source: Proposition 7, proof, its lower bound
  - claim: max(optimum(s), optimum(u)) == 1/(1 - g^(diameter() + 1))
    for: 0 <= g < 1
    source: Proposition 7, proof, with a round trip of D + 1 steps
