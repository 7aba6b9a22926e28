"""Models and numbers from Python's own objects."""
