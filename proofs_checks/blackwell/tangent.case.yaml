title: A rival that only touches the Blackwell policy
model:
  states:
    s:
      a: {reward: 1, to: x}
      b: y
    x: {go: y}
    y: {go: {reward: 4, to: done}}
    done: {rest: done}
discount: exponential(g)
policies:
  beta: {s: a}
  rival: {s: b}
claims:
  - claim: gamma_star() == 0 and policy_gap(beta, s) == (1 - 2*g)^2
    for: 0 <= g < 1
    source: Section 5.1, non-trivial problems, a gap can vanish though γ* = 0
  - claim: all(blackwell(p) for p in policies() if optimal(p))
    for: gamma_star() < g < 1
    expect: refuted
    source: Section 4, myopic γ, that a realizable one gives only Blackwell policies
  - claim: all(blackwell(p) for p in policies() if optimal(p))
    for: gamma_strict() < g < 1
    source: Section 4, myopic γ, above the last tie it does
