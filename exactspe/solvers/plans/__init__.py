"""Best plans, which may depend on the delay."""
