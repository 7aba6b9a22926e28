title: The distracting chain of Figure 1, of length 3
parameters: {eps: 1/8, top: 1}
model:
  distracting_chain: {length: 3, r_d: eps, R_max: top}
discount: exponential(g)
policies:
  beta: {s0: right, s1: right, s2: right, s3: stay}
  lazy: switch(beta, s0, stay)
  leaver: switch(beta, s3, left)
claims:
  - claim: all(0 <= V(p, s) <= 1/(1 - g) for p in policies() for s in states()) and V(beta, s3) == 1/(1 - g)
    for: 0 <= g < 1
    source: Section 2.3, the greatest value
  - claim: V(beta, s0, under=exponential(gamma_star())) >= V(beta, s0)
    for: gamma_star() <= g < 1
    expect: refuted
    source: Section 2.3.3, as printed, with γ* on the left
  - claim: all(V(beta, s) >= V(p, s) for p in policies() for s in states())
    for: gamma_star() <= g < 1
    source: Section 2.3.3, with γ on both sides
  - claim: (V(lazy) > V(beta)) == (eps > g^3)
    for: 0 <= g < 1
    source: Section 3
  - claim: myopic(g) == (not optimal(beta)) == (g < eps^(1/3))
    for: 0 <= g < 1
    source: Section 4, myopic γ
  - claim: all(blackwell_regret(p, g) > 0 for p in policies() if optimal(p))
    for: g in [1/4]
    expect: refuted
    source: Section 4, positive regret, as stated
  - claim: all(blackwell_regret(p, g) == 0 and not gain_optimal(p) for p in policies() if optimal(p))
    for: 0 <= g < gamma_star()
    source: Section 4, positive regret, every myopic optimum has none
  - claim: blackwell_regret(lazy, g) > 0
    for: gamma_star() < g < 1
    source: Section 4, positive regret, judged above γ*
  - claim: V(leaver, s0, under=exponential(1/4)) < V(leaver, s0, under=exponential(1/2))
    expect: refuted
    source: Section 4, V rises with γ, strictly
  - claim: blackwell_regret(leaver, 1/4) == 0
    expect: refuted
    source: Lemma 1, with the regret as printed, which is 0 at γ* for every policy
  - claim: >-
      all(blackwell_regret(p, g) == optimum(under=exponential(gamma_star()))
      - V(p, under=exponential(gamma_star())) for p in policies())
    for: 0 <= g < gamma_star()
    source: Lemma 1, with the regret corrected
  - claim: distracting() and diameter() == hitting_time(s0, s3) == 3
    source: Section 5, the class
  - claim: blackwell_policies() == {beta} and all(hitting_time(s, s3, beta) == hitting_time(s, s3) for s in states())
    source: Proposition 2, left to right
  - claim: all(blackwell(p) for p in policies() if all(hitting_time(s, s3, p) == hitting_time(s, s3) for s in states()))
    expect: refuted
    source: Proposition 2, right to left, for a policy that arrives and leaves
  - claim: gamma_star() == (eps/top)^(1/3)
    for: 0 < eps < 1
    source: The threshold formula
  - claim: optimal(lazy) and not gain_optimal(lazy) and gamma_star() == gamma_strict() == g
    for: ["0 < g < 1", "eps in [g^3]"]
    source: Corollary 4, statement, where r_d is unknown
  - claim: optimal(lazy) and not gain_optimal(lazy) and gamma_star() == gamma_strict() == g
    for: ["0 < g < 1", "top in [eps/g^3]"]
    source: Corollary 4, statement, where R_max is unknown
  - claim: optimal(lazy) and not optimal(beta)
    discount: exponential(0)
    for: 0 < eps < 1
    source: Corollary 4, statement, at γ = 0 the distraction lasts past γ
  - claim: not gain_optimal(lazy) and all(V(beta, s) == V(lazy, s) for s in states())
    discount: exponential(gamma_star())
    for: 0 < eps < 1
    source: Corollary 5, the distance at γ* is 0
  - claim: pivots() == {s0} and limit(policy_gap(beta, s0), g, gamma_star()) == 0
    source: Theorem 6, the policy gap
  - claim: V(beta, s0) < V(lazy, s0) < V(lazy, s0, under=exponential(gamma_star())) <= V(beta, s0, under=exponential(gamma_star()))
    for: 0 <= g < gamma_star()
    source: Theorem 6, inequalities
  - claim: V(beta, s1, under=exponential(1/10)) < optimum(s1, under=exponential(1/10)) and limit(policy_gap(beta, s1), g, gamma_star()) > 0
    source: Theorem 6, the policy gap, not at every state that the proof may pick
  - claim: limit(optimum(s0), g, 1) == inf and V(beta, under=undiscounted) == inf
    source: Proposition 7, statement
