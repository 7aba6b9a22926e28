title: How the equilibria of the gridworld (D) depend on k
model: {file: grid.case.yaml}
discount: hyperbolic(k)
claims:
  - claim: equilibria() == equilibria(under=hyperbolic(1))
    for: 9/11 < k < 9/4
    source: Appendix D.1, the equilibria of k = 1 last for 9/11 < k < 9/4
  - claim: equilibria() == equilibria(under=hyperbolic(1))
    for: k in [9/11, 9/4]
    expect: refuted
    source: Appendix D.1, and at its ends
  - claim: >-
      equilibria() == equilibria(under=hyperbolic(
      1/4 if k < 9/31 else 1/3 if k < 9/22 else 1/2 if k < 9/13 else 3/4 if k < 9/11 else 3))
      or 9/11 <= k <= 9/4 or k in [9/31, 9/22, 9/13]
    for: k > 0
    source: Appendix D.1, the set changes only at five values
  - claim: equilibria() != equilibria(under=hyperbolic(k + 1/1000))
    for: k in [9/31, 9/22, 9/13, 9/11, 9/4]
    source: Appendix D.1, and it does change at each
