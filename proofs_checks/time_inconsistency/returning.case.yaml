title: A first action that leads back to the start, where the policy then leaves
# The state y makes this a counterexample even if the absorbing state counts among those that the
# start must reach, which lengthens the horizon of returning-sooner.case.yaml by one.
model:
  states:
    s: {around: x, leave: goal}
    x: {go: y}
    y: {go: s}
    goal: {stop: {reward: 1}}
discount: hyperbolic(1)
policies:
  p: {s: leave}
claims:
  - claim: boundary_only() and tails_negligible() and relevant(p, s, around, 0)
    source: Theorem 4.3, its conditions hold
  - claim: max(reach_time() + 1, horizon(s, eps)) == 3
    for: eps >= 0
    source: Theorem 4.3, its horizon is 3 whatever ε is
  - claim: Q(p, s, around) == adjusted_Q(p, s, around, 0, 3)
    expect: refuted
    source: Theorem 4.3, as stated
  - claim: Q(p, s, around) == adjusted_Q(p, s, around, 0, inf) == 1/5
    source: Theorem 4.3, summed to infinity
  - claim: adjusted_Q(p, s, around, 0, max(reach_time() + 1, horizon(s, eps))) - Q(p, s, around) == 1/20
    for: eps > 0
    source: Remark 4.4, a smaller ε does not help
  - claim: adjusted_Q(p, s, around, 0, T) == Q(p, s, around)
    for: T in range(4, 12)
    source: Remark 4.4, a longer horizon does
  - claim: max(reach_time(), horizon(s, 0)) == max(reach_time() + 1, horizon(s, 0))
    expect: refuted
    source: Equation 32, that it agrees with Section 3.2
  - claim: relevant(p, goal, stop, 4)
    source: Lemma B.2, its condition holds
  - claim: any(chance(switch(p, u, a), u, goal, 4) > 0 for u in states() for a in actions(u))
    expect: refuted
    source: Lemma B.2, as stated, from any first pair
  - claim: chance(then(switch(p, s, around), 1, p), s, goal, 4) > 0
    source: Lemma B.2, with the first action taken once
  - claim: V(p, x) - sum(r_function(p, x, go, 1, m) for m in range(1, 3 + 1)) == 0
    expect: refuted
    source: Lemma B.3, that what is cut off tends to 0 with ε
