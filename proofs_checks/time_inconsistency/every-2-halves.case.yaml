title: Every model with up to 2 states, any rewards from 0, and chances in halves
family: {states: 2, actions: 2, rewards: nonnegative, denominator: 2}
claims:
  - claim: >-
      all(V(p, u) == optimum(u) for p in policies() if V(p) == optimum() for u in states() if
      any(chance(p, s0, u, n) > 0 for n in range(3)))
    source: Equation 1, under an exponential discount
    discount: exponential(3/4)
  - claim: >-
      all(Q(p, s, a) == stream(switch(p, s, a), s, 1)[0] + 3/4*sum(chance(switch(p, s, a), s, u,
      1)*V(p, u) for u in states()) for p in policies() for s in states() for a in actions(s))
    source: Equation 8
    discount: exponential(3/4)
  - claim: >-
      all(r_function(p, s, a, 2, 2) == phi(0)*stream(switch(p, s, a), s, 1)[0] for p in policies()
      for s in states() for a in actions(s))
    discount: 1/(2 + t)
    source: Equation 10
  - claim: >-
      all(r_function(p, s, a, 1, m) == phi(m - 1)/phi(m - 2) * sum(chance(switch(p, s, a), s, u,
      1)*r_function(p, u, p[u], 2, m) for u in states()) for p in policies() for s in states() for a
      in actions(s) for m in [2, 4])
    discount: hyperbolic(1)
    source: Equation 11
  - claim: all(V(p, s) < inf for p in policies() for s in states())
    assume: all(horizon(s, 5) < inf for s in states())
    discount: hyperbolic(1)
    source: Lemma A.4
  - claim: all(adjustment(p, s, a, 0, 4) >= 0 for p in policies() for s in states() for a in actions(s))
    discount: hyperbolic(1)
    source: Appendix C.2, sign
