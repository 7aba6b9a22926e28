"""The search for a model that refutes a conjecture about a whole family."""
