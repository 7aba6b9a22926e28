title: The shortest way back to the start that Assumption B.1 allows
model:
  states:
    s: {around: x, leave: goal}
    x: {go: s}
    goal: {stop: {reward: 1}}
discount: hyperbolic(1)
policies:
  p: {s: leave}
claims:
  - claim: boundary_only() and tails_negligible() and relevant(p, s, around, 0)
    source: Theorem 4.3, its conditions hold
  - claim: Q(p, s, around) == adjusted_Q(p, s, around, 0, max(reach_time() + 1, horizon(s, 0)))
    expect: refuted
    source: Theorem 4.3, as stated
  - claim: relevant(p, goal, stop, 3)
    source: Lemma B.2, its condition holds
  - claim: any(chance(switch(p, u, a), u, goal, 3) > 0 for u in states() for a in actions(u))
    expect: refuted
    source: Lemma B.2, as stated, from any first pair
  - claim: V(p, x) == sum(r_function(p, x, go, 1, m) for m in range(1, max(reach_time() + 1, horizon(s, 0)) + 1))
    expect: refuted
    source: Lemma B.3, that what is cut off tends to 0 with ε
