"""Answers for a user who has a model and no claims yet: `solve` and `sweep`."""
