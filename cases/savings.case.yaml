# Consumption is 1 plus the return on what was kept, less what is kept now. Its utility is -1/c.
title: Saving under present bias, with assets from 0 to 4 on a grid of n points
parameters: {n: 8, R: 21/20}
model:
  rules:
    variables: {i: range(n)}
    actions:
      keep:
        for: j in range(n)
        if: 1 + 4*(R*i - j)/(n - 1) > 0
        reward: -1/(1 + 4*(R*i - j)/(n - 1))
        to: {set: {i: j}}
discount: quasi_hyperbolic(7/10, 24/25)
claims:
  - len(equilibria()) == 116
