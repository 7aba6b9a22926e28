# Three months of ordering, with room for three units. Demand is 0, 1 or 2.
title: The inventory problem of Puterman's "Markov Decision Processes", Section 3.2
model:
  rules:
    variables: {stock: range(4)}
    start: {stock: 0}
    actions:
      order:
        for: n in range(4 - stock)
        cost: (4 + 2*n if n > 0 else 0) + stock + n
        to:
          for: demand in range(3)
          chance: 1/2 if demand == 1 else 1/4
          reward: 8*min(demand, stock + n)
          set: {stock: "max(0, stock + n - demand)"}
  horizon: 3
discount: undiscounted
policies:
  restock:
    - if: stock == 0 and time < 2
      do: order(3 - time)
    - do: order(0)
claims:
  - optimum() == 67/16
  - all(p["stock=0@0"] == "order(3)" for p in equilibria())
  - optimal(restock)
  - all(restock[s] == "order(0)" for s in states() if variable(s, stock) > 0 and variable(s, time) < 3)
