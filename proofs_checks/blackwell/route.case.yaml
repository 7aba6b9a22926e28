title: A distracting problem with a sure route and a gamble
parameters: {q: 2/5}
model:
  states:
    sd:
      stay: {reward: 1/100, to: sd}
      walk: x
      gamble: {to: {sH: q, sd: 1 - q}}
    x: {go: sH}
    sH: {stay: {reward: 1, to: sH}, back: sd}
discount: exponential(g)
policies:
  walker: {sd: walk, sH: stay}
  gambler: {sd: gamble, sH: stay}
claims:
  - claim: distracting() and all(hitting_time(s, sH, walker) == hitting_time(s, sH) for s in states())
    for: q in [1/2]
    source: Proposition 2, right to left, the walker is as quick as any
  - claim: blackwell(walker)
    for: q in [1/2]
    expect: refuted
    source: Proposition 2, right to left, for a policy that arrives and stays
  - claim: bias_optimal(walker) and blackwell_policies() == {gambler}
    for: q in [1/2]
    source: Proposition 2, right to left, it is bias optimal
  - claim: gamma_star() <= (r_d()/R_max())^(1/diameter())
    expect: refuted
    source: Corollary 3, by the formula of its proof
  - claim: distracting() and [diameter(), r_d(), R_max()] == [2, 1/100, 1] and gamma_star() == q/(1 - q)
    for: 1/10 <= q < 1/2
    source: Corollary 3, no other formula serves, since γ* tends to 1
  - claim: gamma_gain() <= (r_d()/R_max())^(1/diameter())
    for: q in [1/100, 1/10, 2/5, 49/100]
    source: Corollary 3, for gain optimality
  - claim: optimal(gambler) and gain_optimal(gambler) and not blackwell(gambler)
    discount: exponential(1/2)
    source: Section 7, a quick gamble can beat a sure route
