title: An equilibrium exists, and policy iteration cycles around it
model: {file: ../time_inconsistency/cycling.case.yaml}
discount: hyperbolic(1)
claims:
  - any(spe(p) for p in policies())
  - any(not pi_converges(p) for p in policies())
