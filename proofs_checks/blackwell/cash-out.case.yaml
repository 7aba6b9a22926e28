title: Take 2 and stop, or earn 1 for ever
model:
  states:
    s:
      earn: {reward: 1, to: s}
      cash: {reward: 2, to: done}
    done: {rest: done}
discount: exponential(g)
policies:
  beta: {s: earn}
  rival: {s: cash}
claims:
  - claim: blackwell_policies() == {beta} and gamma_star() == 1/2 and policies() == {beta, rival}
    source: Theorem 6, inequalities, its conditions hold
  - claim: V(rival) < V(rival, under=exponential(gamma_star()))
    for: 0 < g < gamma_star()
    expect: refuted
    source: Theorem 6, inequalities, the second
  - claim: V(beta) < V(rival) <= V(rival, under=exponential(gamma_star())) <= V(beta, under=exponential(gamma_star()))
    for: 0 <= g < gamma_star()
    source: Theorem 6, inequalities, the second made weak
