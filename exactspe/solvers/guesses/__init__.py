"""Floats that only guess. No verdict trusts them."""
