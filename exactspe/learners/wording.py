"""Phrases that the command line and the report share."""

from collections.abc import Sequence

from exactspe.learners.learning import Learning
from exactspe.learners.runs import Run
from exactspe.model.mdp import listed


def settings_text(learning: Learning) -> str:
    """The options that would repeat the run."""
    return " ".join(
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in learning.settings.in_use().items()
        if value is not False
    )


def seeds_text(runs: Sequence[Run]) -> str:
    return f"seed{'s' * (len(runs) > 1)} {listed([str(run.seed) for run in runs])}"


def tally_text(learning: Learning, question: str) -> str:
    tally = sorted(learning.tally(question).items())
    return ", ".join(f"{verdict} for {seeds}" for verdict, seeds in tally)
