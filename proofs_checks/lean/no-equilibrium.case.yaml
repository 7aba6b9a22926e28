title: One decision, and no pure stationary equilibrium
model: {file: ../time_inconsistency/no-equilibrium.case.yaml}
discount: hyperbolic(1)
claims:
  - claim: any(spe(p) for p in policies())
    expect: refuted
