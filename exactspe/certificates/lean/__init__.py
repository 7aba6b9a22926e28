"""Theorems for Lean: each claim is stated in the library's definitions, and proved from data.

Lean is never run here. So a proof is written only when every check in it is known to pass.
"""
