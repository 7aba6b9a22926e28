title: An equilibrium exists, and both iterations cycle around it
model:
  states:
    s:
      a: {to: {g: 3/4, h: 1/4}}
      b: {to: {x: 1/2, h: 1/2}}
    x:
      a: s
      b: {to: {x: 1/2, g: 1/2}}
    g: {stop: {reward: 4}}
    h: {stop: {reward: 7}}
discount: hyperbolic(1)
claims:
  - claim: boundary_only() and tails_negligible() and len(equilibria()) == 1
    source: Remark 5.5, the paper's assumptions hold
  - claim: all(pi_converges(p) for p in policies())
    expect: refuted
    source: Remark 5.5, convergence of policy iteration
  - claim: all(backward_converges(p, 6, reading=table) for p in policies())
    expect: refuted
    source: Remark 5.5, convergence of backward conditioning with one table
  - claim: all(backward_converges(p, 6, reading=timed) for p in policies())
    expect: refuted
    source: Remark 5.5, convergence of backward conditioning with a table for each time
  - claim: all(backward_converges(p, 6, reading=updated) for p in policies())
    expect: refuted
    source: Remark 5.5, convergence of backward conditioning on the updated policy
