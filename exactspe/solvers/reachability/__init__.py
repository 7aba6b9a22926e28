"""The chance of meeting a set of states, and the reward until then, on a model's arrays."""
