title: The gridworld (S), with noise at state 9
model:
  gridworld:
    map: ["..B.", "..#.", "A.#.", "..#.", "..#.", ".S.."]
    goals: {A: 10, B: 19}
    slip: {9: 1/10}
discount: hyperbolic(1)
policies:
  sophisticated: {0: right, 1: right, 3: left, 4: down, 5: up, 7: up, 9: left, 11: up, 12: up,
                  13: left, 15: up, 16: up, 17: up, 19: up, 20: up, 21: right, 22: right, 23: up}
claims:
  - claim: values_converge()
    source: Assumption 3.2
  - claim: reaches_all(21)
    source: Assumption 3.3
  - claim: tails_negligible()
    source: Assumption 3.4
  - claim: >-
      r_function(sophisticated, 9, left, 3, m) == phi(m - 3)/phi(m - 4) * (
      9/10*r_function(sophisticated, 8, stop, 4, m) + 1/30*sum(
      r_function(sophisticated, u, sophisticated[u], 4, m) for u in [5, 9, 13]))
    for: m in range(4, 12)
    source: Equation 11
  - claim: all(Q(sophisticated, 9, a) == adjusted_Q(sophisticated, 9, a, 3, inf) for a in actions(9))
    source: Theorem 4.3, summed to infinity
  - claim: equilibria() == {sophisticated, switch(sophisticated, 17, left)}
    source: Section 6.1, policies, (S) has two, and 13 goes left in both
  - claim: Q(sophisticated, 13, up) < Q(sophisticated, 13, left) == 10/3
    source: Section 6.1, slips, together they lower the value
  - claim: all(best_actions(p, 21) == {right} and best_actions(p, 9) == {left} for p in equilibria())
    source: Table 1, the actions whose overtaking it times
  - claim: all(V(p) == 19/9 for p in equilibria())
    source: Figure 4, the true value
  - claim: boundary_only()
    source: Definition A.1
  - claim: horizon(21, 0) == inf
    source: Lemma A.3, (S) is outside its conditions
  - claim: >-
      sum(r_function(sophisticated, 13, left, 4, m) - r_function(sophisticated, 9, left, 3, m)
      for m in range(4, 7)) >= 0
    expect: refuted
    source: Appendix C.2, clipping, that an episode which slips from 9 to 13 has Δr ≥ 0
