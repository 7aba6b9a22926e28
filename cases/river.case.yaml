title: A swimmer in a river, with a scrap at the mouth and a feast at the source
model:
  states:
    mouth:
      drift: {reward: 0.005, to: mouth}
      swim: {to: {mouth: 0.4, r1: 0.6}}
    r1: {drift: mouth, swim: {to: {mouth: 0.05, r1: 0.6, r2: 0.35}}}
    r2: {drift: r1, swim: {to: {r1: 0.05, r2: 0.6, r3: 0.35}}}
    r3: {drift: r2, swim: {to: {r2: 0.05, r3: 0.6, r4: 0.35}}}
    r4: {drift: r3, swim: {to: {r3: 0.05, r4: 0.6, source: 0.35}}}
    source:
      drift: r4
      swim: {reward: {source: 1}, to: {r4: 0.4, source: 0.6}}
discount: exponential(0.6)
policies:
  upstream: {mouth: swim, r1: swim, r2: swim, r3: swim, r4: swim, source: swim}
claims:
  - blackwell_policies() == {upstream}
  - claim: optimal(upstream)
    expect: refuted
  - claim: optimal(upstream)
    discount: exponential(g)
    for: 0.66 <= g < 1
