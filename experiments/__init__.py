"""The two papers' experiments, repeated. Run each module with `python -m` from the checkout."""
