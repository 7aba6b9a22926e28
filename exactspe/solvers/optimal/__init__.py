"""Optimal stationary policies."""
