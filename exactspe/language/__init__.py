"""The claim language: its syntax, its typed terms, and what each name stands for."""
