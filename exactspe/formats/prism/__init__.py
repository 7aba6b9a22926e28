"""PRISM and JANI files, whose states Storm explores."""
