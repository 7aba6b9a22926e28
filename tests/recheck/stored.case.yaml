title: A claim for every kind of evidence
parameters: {prize: 13, stay: 1/2}
model:
  states:
    s:
      take: sure
      wait: {to: {s: stay, won: 1 - stay}}
      detour: fork
    fork: {now: {reward: 11}, later: far}
    far: {go: farther, quit: {reward: 1}}
    farther: {stop: {reward: 30}}
    sure: {stop: {reward: 10}}
    won: {stop: {reward: prize}}
discount: hyperbolic(1)
policies:
  hasty: {s: take, fork: now, far: go}
  wait: switch(hasty, s, wait)
  long: {s: detour, fork: later, far: go}
  coin: {s: {take: 1/4, wait: 3/4}, fork: now, far: quit}
claims:
  - V(hasty) == 5 and wait[s] == wait
  - V(wait) == 26*log(2) - 13
  - 5.02 < V(wait) < 5.03
  - V(coin, under=undiscounted) == 59/5 > V(coin, under=exponential(0.9))
  - optimum() == 15/2 and not optimal(long)
  - spe(switch(hasty, s, detour))
  - len(equilibria()) == 1
  - {claim: bpo(), expect: refuted}
  - {claim: optimal(long), discount: undiscounted}
  - {claim: optimum() == 2187/100, discount: exponential(9/10)}
  - blackwell(long) and gamma_star() == sqrt(11/30)
  - {claim: V(wait) > V(hasty), for: "prize in [13, 14]"}
  - {claim: V(hasty) > 5, assume: prize < 10}
  - {claim: V(long) < V(hasty), discount: exponential(g), for: 0 < g < 1, expect: refuted}
  - diameter() == inf
  - {claim: optimum() == 15, discount: "quasi_hyperbolic(1/2, 1)"}
