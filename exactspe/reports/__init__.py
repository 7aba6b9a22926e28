"""Reports in HTML, Markdown or LaTeX. Importing this is cheap: the rest is loaded when needed."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from exactspe.reports.destination import check_destination

if TYPE_CHECKING:
    from exactspe.analysis.phases import PhaseDiagram
    from exactspe.analysis.solution import Solution
    from exactspe.analysis.sweeping import Sweep
    from exactspe.claims.results import CaseResult

__all__ = ["check_destination", "write_check_report", "write_solve_report", "write_sweep_report"]


def write_check_report(path: Path, results: Sequence[CaseResult]) -> None:
    from exactspe.reports.verdicts import check_document
    from exactspe.reports.writing import write_document

    write_document(path, check_document(results), [file for one in results for file in one.files])


def write_solve_report(path: Path, solution: Solution) -> None:
    from exactspe.reports.solutions import solve_document
    from exactspe.reports.writing import write_document

    write_document(path, solve_document(solution), solution.instance.case.files)


def write_sweep_report(path: Path, sweep: Sweep | PhaseDiagram) -> None:
    from exactspe.reports.sweeps import sweep_document
    from exactspe.reports.writing import write_document

    write_document(path, sweep_document(sweep), sweep.instance.case.files)
