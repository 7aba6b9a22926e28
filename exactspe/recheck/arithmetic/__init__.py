"""Exact real numbers, and ways to cover every value of a variable."""
