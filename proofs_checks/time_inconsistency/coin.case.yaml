title: One toss of a coin, on which the clipped target of Algorithm 1 is biased
# With true tables, line 14 moves r(s) by the rate `alpha` towards φ(1) times the sampled reward.
# Equation 22 then gives the target V(u) - max(0, r(u) - r(s)), for each outcome u.
model:
  states:
    s: {toss: {to: {heads: 1/2, tails: 1/2}}}
    heads: {stop: {reward: 1}}
    tails: {stop: {reward: 0}}
discount: hyperbolic(1)
policies:
  p: {}
claims:
  - claim: >-
      Q(p, s, toss) - sum(V(p, u) - max(0, r_function(p, u, stop, 1, 1)*(1 - alpha*phi(1))
      - (1 - alpha)*r_function(p, s, toss, 0, 1)) for u in [heads, tails])/2 == (1 - alpha)/8
    for: 0 < alpha <= 1
    source: Appendix C.2, clipping, the mean target is too low unless the rate is 1
  - claim: >-
      Q(p, s, toss) == sum(V(p, u) - (r_function(p, u, stop, 1, 1)*(1 - alpha*phi(1))
      - (1 - alpha)*r_function(p, s, toss, 0, 1)) for u in [heads, tails])/2
    for: 0 < alpha <= 1
    source: Appendix C.2, clipping, without it the mean target is exact
