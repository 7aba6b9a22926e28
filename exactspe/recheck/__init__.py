"""The certificate checker. It uses the standard library alone, and nothing else of exactspe.

Copy this folder anywhere, and run `python -I -S recheck FILE`. It evaluates each claim from its own
text. Whatever would take a search is looked up in the certificate, and verified before it is used.

Each module imports only those before it: outcomes, polynomials, reals, model, values, optima,
language, claims, document.
"""
