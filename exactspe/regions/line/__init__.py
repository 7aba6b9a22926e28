"""One real unknown: `cells.cover`, and the numbers that depend on it."""
