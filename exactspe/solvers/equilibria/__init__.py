"""The search for equilibria."""
