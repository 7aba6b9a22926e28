# Change what you like. Then:
#   exactspe solve FILE    what each kind of agent does
#   exactspe sweep FILE    how that changes with the discount
#   exactspe check FILE    a verdict on each claim (pytest gives them too)
title: A small reward soon, or a large one a step later

# Numbers are exact: 0.1 is one tenth. A parameter can stand wherever a number can.
parameters: {large: 7}

model:
  start: today
  states:
    # A state lists its actions. `action: state` moves there for sure, and pays nothing.
    today:
      wait: tomorrow
    tomorrow:
      take: {reward: 4}             # with no `to`, the process ends
      wait: {to: {later: 0.9, lost: 0.1}}
    later:
      take: {reward: large}
    lost:                           # a state with no actions ends the process too

# Or exponential(0.9), quasi_hyperbolic(1/2, 1), undiscounted, or a formula such as 1/(1 + t)^2.
discount: hyperbolic(1)

# A policy names an action at each state that has a choice.
policies:
  patient: {tomorrow: wait}
  hasty: {tomorrow: take}

claims:
  - V(patient) > V(hasty)           # today, waiting looks best
  - equilibria() == {hasty}         # but tomorrow's self will not wait
  - claim: bpo()                    # so Bellman's principle fails
    expect: refuted
  - claim: spe(patient)             # for every real k in a range, not for samples
    discount: hyperbolic(k)
    for: 0 <= k <= 23/40
