title: Every boundary-only model with up to 2 states, any rewards from 0, and no chance
family: {states: 2, actions: 2, rewards: nonnegative, denominator: 1, shape: [boundary_only]}
claims:
  - claim: >-
      equilibria() == {p for p in policies() if all(Q(p, s, p[s]) >= Q(p, s, a) for s in states()
      for a in actions(s))}
    source: Definition 3.1
    discount: hyperbolic(1)
  - claim: all(spe(p) for p in policies() if pi_step(p) == p)
    source: Proposition 4.1
    discount: hyperbolic(1)
  - claim: >-
      all(Q(p, s, stop) == stream(p, s, 1)[0] for p in policies() for s in states() if stream(p, s,
      1)[0] > 0)
    source: Equation 13
    discount: hyperbolic(1)
  - claim: all(Q(p, s0, a) == adjusted_Q(p, s0, a, 0, inf) for p in policies() for a in actions(s0))
    source: Theorem 4.3, summed to infinity
    discount: hyperbolic(1)
  - claim: >-
      all(0 <= adjusted_Q(p, s0, a, 0, 3) - Q(p, s0, a) <= sum(chance(switch(p, s0, a), s0, u, 1) *
      (V(p, u) - sum(r_function(p, u, p[u], 1, m) for m in range(1, 4))) for u in states()) for p in
      policies() for a in actions(s0))
    source: Equations 41 to 48, the error is at most one tail
    discount: hyperbolic(1)
  - claim: >-
      all(spe(p) for p in policies() if all(p[s] in best_actions(then(p, reach_time() - n, p), s)
      for n in range(reach_time() + 1) for s in layer(n)))
    source: Proposition 5.3, as conditions that hold at once
    discount: hyperbolic(1)
  - claim: all(horizon(s, 1) < inf for s in states())
    discount: undiscounted
    source: Lemma A.2, where φ does not tend to 0
  - claim: tails_negligible()
    assume: horizon(s0, 0) < inf
    source: Lemma A.3
    discount: hyperbolic(1)
  - claim: >-
      all((V(p, s) - sum(r_function(p, s, p[s], n, m) for m in range(n, T + 1))) * chance(p, s0, s,
      n)*phi(T + 1) <= 1/4 for T in [max(reach_time() + 1, horizon(s0, 1/4))] for p in policies()
      for n in range(T + 1) for s in layer(n))
    source: Equations 26 to 31, the κ of equation 28 serves
    discount: hyperbolic(1)
  - claim: >-
      all(any(chance(switch(p, s0, a), s0, s, n) > 0 and switch(p, s0, a)[s] == p[s] for a in
      actions(s0)) for p in policies() if all(relevant(switch(p, s0, a), s0, a, 0) for a in
      actions(s0) if relevant(p, s0, a, 0)) for n in range(1, 5) for s in states() if relevant(p, s,
      p[s], n))
    assume: any(relevant(p, s0, p[s0], 0) for p in policies())
    source: Lemma B.2, where the first action never leads back
    discount: hyperbolic(1)
  - claim: >-
      all(Q(p, s0, a) == adjusted_Q(p, s0, a, 0, T) for T in [max(reach_time() + 1, horizon(s0, 0))]
      for p in policies() for a in actions(s0) if relevant(switch(p, s0, a), s0, a, 0))
    source: Theorem 4.3, where the first action never leads back
    discount: hyperbolic(1)
  - claim: >-
      all(V(p, u) == sum(r_function(p, u, p[u], 1, m) for m in range(1, T + 1)) for T in
      [max(reach_time() + 1, horizon(s0, 0))] for p in policies() for a in actions(s0) if
      relevant(switch(p, s0, a), s0, a, 0) for u in states() if chance(switch(p, s0, a), s0, u, 1) >
      0)
    source: Lemma B.3, where the first action never leads back
    discount: hyperbolic(1)
  - claim: all(pi_converges(p) for p in policies())
    source: Remark 5.5, convergence in deterministic models
    discount: hyperbolic(1)
