"""Certificates.

The re-checker is run on each claim, and the engines answer the questions that it asks. So a
certificate holds just the evidence that is needed, and all of it has been verified once.
"""
