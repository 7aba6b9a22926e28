title: Two cycles whose rewards are permutations of each other
model:
  states:
    a0: {go: {reward: 1, to: a1}}
    a1: {go: a0}
    b0: {go: {reward: 1, to: b1}}
    b1: {go: b2}
    b2: {go: b0}
discount: exponential(g)
policies:
  p: {}
claims:
  # The places 2j, 4j + 1 and 4j + 3 take each natural number once. The streams have periods 2
  # and 3, so what holds for j = 0 holds for every j.
  - claim: >-
      all(stream(p, b0, 3*j + 3)[3*j + i] == stream(p, a0, 4*j + 4)[[2*j, 4*j + 1, 4*j + 3][i]]
      for j in range(12) for i in range(3))
    source: Section 2.3, permutations, one stream is a permutation of the other
  - claim: gain(p, a0) == gain(p, b0)
    expect: refuted
    source: Section 2.3, permutations, as stated
  - claim: gain(p, a0) == gain(p, a1) == 1/2 and V(p, a0) > V(p, a1)
    for: 0 <= g < 1
    source: Section 2.3, permutations, swapping neighbours keeps the gain and not the value
  - claim: sum(stream(p, b0, 3*n))/(3*n) == gain(p, b0)
    for: n in range(1, 9)
    source: Section 2.3, gain
  - claim: sum(stream(p, a0, 2*n)) - 2*n*gain(p, a0) == 0 and sum(stream(p, a0, 2*n + 1)) - (2*n + 1)*gain(p, a0) == 1/2
    for: n in range(1, 9)
    source: Section 2.3.1, the partial sums alternate
  - claim: bias(p, a0) == sum(sum(stream(p, a0, n)) - n*gain(p, a0) for n in [1, 2])/2 == 1/4
    source: Section 2.3.1, their mean is the bias
