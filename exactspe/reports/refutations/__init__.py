"""The account of one refutation: what is false, why, and how to see it again."""
