"""The two papers' learning algorithms, run in floats and judged in exact arithmetic."""
