"""The prover's rules, each of which applies lemmas of the library. Importing them enters them."""

from exactspe.certificates.lean.rules import choices, data, logic, long_run, numbers, plans, values

__all__ = ["choices", "data", "logic", "long_run", "numbers", "plans", "values"]
