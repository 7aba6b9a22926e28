"""Rigorous bounds. A verdict trusts the floats here, whose rounding errors are bounded."""
