title: One reward, at a random time
model:
  states:
    s:
      try: {reward: {done: 1}, to: {s: 1/2, done: 1/2}}
      quit: done
    done: {rest: done}
discount: exponential(g)
policies:
  trying: {s: try}
claims:
  - claim: limit(optimum(s), g, 1) == 1 and all(V(p, under=undiscounted) < inf for p in policies())
    source: Proposition 7, statement
  - claim: limit(max_action_gap(trying), g, 1) == 0
    expect: refuted
    source: The bound on MAG, that bounded values close the gap where an action leaves the set
  - claim: horizon(s, 0, under=undiscounted) < inf
    expect: refuted
    source: Appendix, finitely many steps matter
  - claim: horizon(s, 1/2^n, under=undiscounted) < n
    for: n in range(1, 9)
    source: Appendix, finitely many steps matter, up to any ε
