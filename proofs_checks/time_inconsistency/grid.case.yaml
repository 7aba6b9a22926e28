title: The gridworld (D) of Figure 1
model:
  gridworld:
    map: ["..B.", "..#.", "A.#.", "..#.", "..#.", ".S.."]
    goals: {A: 10, B: 19}
discount: hyperbolic(1)
policies:
  sophisticated: {0: right, 1: right, 3: left, 4: down, 5: up, 7: up, 9: left, 11: up, 12: up,
                  13: up, 15: up, 16: up, 17: up, 19: up, 20: up, 21: right, 22: right, 23: up}
  delusional: switch(sophisticated, 21, up)
  precommitted: switch(delusional, 9, up)
  # After a step left from 21, this comes back to 21 by 20, 16 and 17.
  roundabout: switch(switch(sophisticated, 16, right), 17, down)
claims:
  - claim: bpo()
    expect: refuted
    source: Equation 1, under the hyperbolic discount
  - claim: spe(sophisticated) and not spe(precommitted) and not spe(delusional)
    source: Definition 3.1
  - claim: values_converge()
    source: Assumption 3.2
  - claim: reaches_all(21)
    source: Assumption 3.3
  - claim: tails_negligible()
    source: Assumption 3.4
  - claim: phi(0) < 1
    expect: refuted
    source: Equation 5, the range as printed
  - claim: phi(0) == 1 and all(0 < phi(n) < 1 for n in range(1, 100))
    source: Equation 5, corrected
  - claim: path(precommitted)[3] == 9 and V(precommitted) == optimum(21)
    source: Example 3.6
  - claim: optimum(9) == V(delusional, 9) == 10/(1 + 1) > 19/(1 + 3) == V(precommitted, 9)
    source: Example 3.6
  - claim: all(V(precommitted, path(precommitted)[n]) == optimum(path(precommitted)[n]) for n in range(3))
    source: Example 3.6, no violation comes sooner
  - claim: path(precommitted) == [21, 17, 13, 9, 5, 1, 2] and optimum() == 19/(1 + 6)
    source: Figure 1, (b)
  - claim: path(sophisticated) == [21, 22, 23, 19, 15, 11, 7, 3, 2] and V(sophisticated) == 19/(1 + 8)
    source: Figure 1, (c)
  - claim: V(then(precommitted, 3, delusional)) == 10/(1 + 4) < V(sophisticated) < optimum()
    source: Figure 1, (d)
  - claim: relevant(roundabout, 21, left, 0) and max(reach_time() + 1, horizon(21, 0)) == 10
    source: Theorem 4.3, its conditions hold
  - claim: Q(roundabout, 21, left) == adjusted_Q(roundabout, 21, left, 0, 10)
    expect: refuted
    source: Theorem 4.3, as stated
  - claim: Q(roundabout, 21, left) == adjusted_Q(roundabout, 21, left, 0, inf) == 19/13
    source: Theorem 4.3, summed to infinity
  - claim: ordered()
    expect: refuted
    source: Remark 5.2, that the grid of the experiments has a priority ordering
  - claim: spe(backward_step(precommitted, 10))
    source: Example 5.4, one sweep is enough on the full grid too
  - claim: >-
      {[p[13], p[17]] for p in equilibria()} == {[up, up], [up, left], [left, left], [left, up]}
      and len(equilibria()) == 4
    source: Section 6.1, policies, (D) has the three that were learned and one more
  - claim: all(best_actions(p, 21) == {right} and best_actions(p, 9) == {left} for p in equilibria())
    source: Table 1, the actions whose overtaking it times
  - claim: all(V(p) == 19/9 for p in equilibria())
    source: Figure 4, the true value
  - claim: Q(precommitted, 21, up) == 19/7 > Q(sophisticated, 21, right) > Q(sophisticated, 21, up) == 2
    source: Figures 5 to 9, the inflated value and the one near 2.0
  - claim: boundary_only()
    source: Definition A.1
  - claim: reach_time() == 7 and horizon(21, 0) == 10
    source: Appendix A.1, the horizons of the full grid are finite
  - claim: all(relevant(sophisticated, 21, a, 0) for a in actions(21))
    expect: refuted
    source: Assumption B.1, equation 33 for every first move
  - claim: best_actions(sophisticated, 9, under=undiscounted) == {left}
    expect: refuted
    source: Algorithm 3, with a goal worth φ(0)R at every delay
  - claim: best_actions(sophisticated, 9) == {left}
    source: Algorithm 3, with a goal worth φ(d)R
  - claim: all(p[21] != precommitted[21] and V(p) < optimum() for p in equilibria())
    source: Appendix D.1, aim (ii)
