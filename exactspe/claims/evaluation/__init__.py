"""The value of a term: `evaluator`, and what it calls."""
