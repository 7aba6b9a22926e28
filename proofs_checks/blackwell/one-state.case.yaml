title: One state, with a loop that pays and one that does not
model:
  states:
    s:
      earn: {reward: 1, to: s}
      idle: s
discount: exponential(g)
policies:
  beta: {s: earn}
claims:
  - claim: blackwell_policies() == policies() or gamma_star() > 0
    expect: refuted
    source: Section 5.1, non-trivial problems, that γ* > 0
  - claim: blackwell(beta) and policy_gap(beta, s) >= 1
    for: 0 <= g < 1
    source: Section 5.1, non-trivial problems, there is no pivot either
