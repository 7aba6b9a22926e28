title: One state, whose actions pay differently
model:
  states:
    s:
      rest: {reward: 0}
      earn: {reward: 1, to: s}
discount: hyperbolic(1)
policies:
  resting: {s: rest}
claims:
  - claim: values_converge()
    expect: refuted
    source: Assumption 3.2, for a loop that pays
  - claim: phi(0)*stream(resting, s, 1)[0] + sum(r_function(resting, s, earn, 0, m) for m in [1, 2]) == V(then(switch(resting, s, earn), 1, resting))
    expect: refuted
    source: Definition 3.5, as printed, where the first reward is that of π
  - claim: Q(resting, s, earn) == V(then(switch(resting, s, earn), 1, resting)) == 1
    source: Definition 3.5, where the first reward is that of a
