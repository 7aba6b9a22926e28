"""Streams of expected rewards, and their values."""
