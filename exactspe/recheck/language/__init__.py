"""The claim language: its text, its values, its primitives, and the evaluation of a term."""
