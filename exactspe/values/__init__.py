"""Reward streams, their generating functions, and what they are worth."""
