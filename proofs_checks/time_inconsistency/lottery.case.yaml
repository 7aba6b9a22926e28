title: Two equilibria of different values
model:
  states:
    s:
      take: sure
      wait: {to: {s: 1/2, won: 1/2}}
    sure: {stop: {reward: 10}}
    won: {stop: {reward: 13}}
discount: hyperbolic(1)
claims:
  - claim: "{V(p) for p in equilibria()} == {5, 26*log(2) - 13}"
    source: Definition 3.1, its value need not be unique
