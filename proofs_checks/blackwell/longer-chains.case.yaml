title: The chain of Figure 1, as it grows
parameters: {H: 1}
model:
  distracting_chain: {length: H, r_d: 1/100}
discount: exponential(g)
claims:
  - claim: all((V(switch(p, s0, stay)) > V(p)) == (1/100 > g^H) for p in blackwell_policies())
    for: ["H in range(1, 9)", "0 <= g < 1"]
    source: Section 3
  - claim: 0 < 1 - gamma_star() < log(100)/H
    for: H in [1, 2, 4, 8, 16, 32]
    source: Section 5, few γ are realizable
  - claim: gamma_star() == (r_d()/R_max())^(1/diameter())
    for: H in range(1, 13)
    source: The threshold formula
  - claim: log(1/100) - log(9/10) > 0
    expect: refuted
    source: Corollary 4, proof, that the printed bound on D is positive
  - claim: myopic(g) == (H > log(1/100)/log(g))
    for: ["H in range(1, 9)", "g in [1/20, 1/4, 1/2]"]
    source: Corollary 4, proof, D must exceed a quotient of logarithms
  - claim: all(max_action_gap(p) <= (1 - g^diameter())*max(V(p, s) for s in states()) for p in policies() if optimal(p))
    for: ["H in [1]", "g in [1/2]"]
    expect: refuted
    source: The bound on MAG, as quoted
  - claim: all(max_action_gap(p) <= (1 - g^(diameter() + 1))*max(V(p, s) for s in states()) for p in policies() if optimal(p))
    for: ["H in range(1, 4)", "0 <= g < 1"]
    source: The bound on MAG, with D + 1
