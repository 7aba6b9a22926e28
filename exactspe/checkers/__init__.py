"""One concept a module. Importing the package declares every claim function."""

from exactspe.checkers import (
    assumptions,
    distraction,
    equilibrium,
    evaluation,
    gaps,
    hierarchy,
    hitting_times,
    horizons,
    iteration,
    optimality,
    plans,
    precommitment,
    priority,
    recursion,
    threshold,
)

__all__ = [
    "assumptions",
    "distraction",
    "equilibrium",
    "evaluation",
    "gaps",
    "hierarchy",
    "hitting_times",
    "horizons",
    "iteration",
    "optimality",
    "plans",
    "precommitment",
    "priority",
    "recursion",
    "threshold",
]
