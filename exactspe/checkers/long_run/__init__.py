"""The concepts of the long run, as gamma tends to 1."""
