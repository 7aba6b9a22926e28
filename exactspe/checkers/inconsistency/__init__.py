"""The concepts of time inconsistency."""
