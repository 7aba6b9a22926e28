title: One decision, and no pure stationary equilibrium
model:
  states:
    s:
      a: x
      b: {to: {s: 1/2, small: 1/2}}
    x: {go: big}
    big: {stop: {reward: 7}}
    small: {stop: {reward: 6}}
discount: hyperbolic(1)
claims:
  - claim: boundary_only() and tails_negligible() and len(equilibria()) == 0
    source: Definition 3.1, none need exist under the paper's assumptions
  - claim: max(reach_time() + 1, horizon(s, 1/8)) == 4
    source: Proposition 5.3, 4 is the horizon of an ε
  - claim: all(spe(p) for p in policies() if backward_step(p, 4, reading=table) == p)
    expect: refuted
    source: Proposition 5.3, as an algorithm with one table
  - claim: all(spe(p) for p in policies() if backward_step(p, 4, reading=timed) == p)
    expect: refuted
    source: Proposition 5.3, as an algorithm with a table for each time
  - claim: all(spe(p) for p in policies() if backward_step(p, 4, reading=updated) == p)
    expect: refuted
    source: Proposition 5.3, as an algorithm on the updated policy
  - claim: any(pi_converges(p) for p in policies())
    expect: refuted
    source: Remark 5.5, convergence of policy iteration
  - claim: any(p[s] in best_actions(p, s) for p in policies())
    expect: refuted
    source: Remark 5.6, that some policy is greedy for its own Q
