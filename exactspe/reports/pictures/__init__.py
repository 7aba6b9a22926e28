"""The pictures of a report. Floats enter here, to place things, and decide nothing."""
