title: The slips of the gridworld (S) from state 9, one at a time
parameters: {to5: 0, to9: 0, to13: 0}
model:
  states:
    13: {up: 9, left: 12}
    12: {up: 8}
    9:
      left: {to: {5: to5, 9: to9, 13: to13, 8: 1 - to5 - to9 - to13}}
    5: {up: 1}
    1: {right: 2}
    2: {stop: {reward: 19}}
    8: {stop: {reward: 10}}
discount: hyperbolic(1)
policies:
  p: {13: left}
claims:
  - claim: Q(p, 13, up) < 10/3
    for: to5 in [1/30]
    expect: refuted
    source: Section 6.1, slips, that the one to 5 lowers the value
  - claim: Q(p, 13, up) > 10/3
    for: 0 < to5 <= 1
    source: Section 6.1, slips, the one to 5 raises it
  - claim: Q(p, 13, up) < 10/3
    for: 0 < to13 <= 1
    source: Section 6.1, slips, the one to 13 lowers it
  - claim: Q(p, 13, up) < 10/3
    for: to9 in [1/30]
    source: Section 6.1, slips, so does the one into the wall
  - claim: Q(p, 13, up) < 10/3
    for: ["to5 in [1/30]", "to13 in [1/30]"]
    source: Section 6.1, slips, the two that it names lower it together
