title: A policy for each level of n-discount optimality
# Against `best`, whose rewards are 3, 3, 3, 3, the others lose 1, (1 - γ), (1 - γ)² and (1 - γ)³.
model:
  states:
    s:
      best: {reward: 3, to: a1}
      bias: {reward: 2, to: a1}
      first: {reward: 2, to: b1}
      second: {reward: 2, to: c1}
      third: {reward: 2, to: d1}
      gain: idle
    a1: {go: {reward: 3, to: a2}}
    a2: {go: {reward: 3, to: a3}}
    a3: {go: {reward: 3, to: home}}
    b1: {go: {reward: 4, to: a2}}
    c1: {go: {reward: 5, to: c2}}
    c2: {go: {reward: 2, to: a3}}
    d1: {go: {reward: 6, to: d2}}
    d2: {go: {reward: 0, to: d3}}
    d3: {go: {reward: 4, to: home}}
    home: {stay: {reward: 1, to: home}}
    idle: {stay: idle}
claims:
  - claim: "[len({p for p in policies() if discount_optimal(p, n)}) for n in range(-1, 5)] == [5, 4, 3, 2, 1, 1]"
    source: Section 2.3.2, each level can be smaller than the last
