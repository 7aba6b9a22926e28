"""Models, the values of their policies, and their optima."""
