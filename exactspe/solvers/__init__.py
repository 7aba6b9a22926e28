"""The engines, which find values, optima, plans and equilibria."""
