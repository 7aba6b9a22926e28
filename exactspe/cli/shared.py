"""The options and the progress display that the commands share."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from exactspe.budget import DEFAULT_MAX_WORK, Progress


def _check_report_format(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a report that could not be written, before any work is done."""
    if path is not None:
        from exactspe.reports import check_destination

        check_destination(path)
    return path


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
engine_option = click.option(
    "--engine",
    type=click.Choice(["flint", "sympy"]),
    default="flint",
    show_default=True,
    help="The fast engine, or the reference that tries every policy in sympy.",
)
max_work_option = click.option(
    "--max-work",
    type=click.FloatRange(min=0, min_open=True),
    default=DEFAULT_MAX_WORK,
    show_default=True,
    metavar="MILLIONS",
    help="The steps that one question may take before it is undecided.",
)
report_option = click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_report_format,
    metavar="FILE",
    help="Write a report: .html, .md, or .tex for a LaTeX fragment.",
)


def echo_json(document: Mapping[str, Any]) -> None:
    click.echo(json.dumps(document, indent=2))


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal, which vanishes when the block ends."""
    if not sys.stderr.isatty():
        yield None
        return
    import rich.console
    import rich.progress

    columns = (
        rich.progress.SpinnerColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TimeElapsedColumn(),
    )
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda doing, share: bar.update(
            task, description=doing, completed=share, visible=True
        )
