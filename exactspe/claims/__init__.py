"""The claim language: its syntax, its evaluation, and the verdicts on claims."""
