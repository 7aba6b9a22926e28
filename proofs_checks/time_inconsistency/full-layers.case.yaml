title: The model with no equilibrium, started everywhere, so that each layer holds every state
model:
  start: {s: 1/4, x: 1/4, big: 1/4, small: 1/4}
  states:
    s:
      a: x
      b: {to: {s: 1/2, small: 1/2}}
    x: {go: big}
    big: {stop: {reward: 7}}
    small: {stop: {reward: 6}}
discount: hyperbolic(1)
claims:
  - claim: layer(0) == layer(1) == states()
    source: Remark 5.2, its worst case
  - claim: all(backward_step(p, 2, reading=table) == pi_step(pi_step(p)) for p in policies())
    expect: refuted
    source: Remark 5.2, with one table
  - claim: all(backward_step(p, 2, reading=timed) == pi_step(pi_step(p)) for p in policies())
    expect: refuted
    source: Remark 5.2, with a table for each time
  - claim: >-
      all(backward_step(p, 2, reading=updated) == pi_step(pi_step(p))
      and backward_step(p, 3, reading=updated) == pi_step(pi_step(pi_step(p))) for p in policies())
    source: Remark 5.2, on the updated policy
