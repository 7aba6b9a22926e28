title: A distracting problem whose Blackwell policy is optimal, then not, then optimal again
model:
  states:
    sd:
      stay: {reward: 1/100, to: sd}
      A: {to: {sH: 1/10, y: 9/10}}
      B: {to: {x: 1/2, sd: 1/2}}
    y: {go: x, back: sd}
    x: {go: sH}
    sH: {stay: {reward: 1, to: sH}, back: sd, toy: y}
discount: exponential(g)
policies:
  beta: {sd: A, y: go, sH: stay}
claims:
  - claim: distracting() and blackwell(beta) and gamma_star() == 2/3
    source: Theorem 6, inequalities, the model is in the paper's class
  - claim: any(V(beta, s) < optimum(s) for s in states())
    for: 0 < g < gamma_star()
    expect: refuted
    source: Theorem 6, inequalities, the first for every γ < γ*
  - claim: V(beta, sd) < optimum(sd)
    for: 1/3 < g < gamma_star()
    source: Theorem 6, inequalities, the first just below γ*
  - claim: myopic(g) and optimal(beta)
    for: 1/10 <= g <= 1/3
    source: Section 4, myopic γ, one can give the Blackwell policy
  - claim: optimal(beta, under=exponential(1/4)) and not optimal(beta, under=exponential(1/2)) and optimal(beta, under=exponential(3/4))
    source: Section 7, searching for γ*, bisection is unsound
