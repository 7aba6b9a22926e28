"""Exact reals: rational, algebraic, transcendental, infinite, or dependent on a parameter."""
