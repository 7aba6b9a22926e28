title: One decision, whose Blackwell policy is beaten only for 1/2 < γ < 2/3
model:
  states:
    s:
      settle: {reward: 7, to: home}
      press: {reward: 6, to: {s: 1/2, done: 1/2}}
    home: {stay: {reward: 1, to: home}}
    done: {rest: done}
discount: exponential(g)
policies:
  beta: {s: settle}
claims:
  - claim: any(V(beta, u) < optimum(u) for u in states())
    for: 0 < g < gamma_star()
    expect: refuted
    source: Theorem 6, inequalities, the first for every γ < γ*
  - claim: blackwell(beta) and gamma_star() == 2/3 and V(beta) < optimum()
    for: 1/2 < g < gamma_star()
    source: Theorem 6, inequalities, the first just below γ*
