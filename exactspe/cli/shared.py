"""The options and the progress display that the commands share."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from exactspe.budget import DEFAULT_MAX_WORK, Progress
from exactspe.checkers.context import Engine
from exactspe.checking import open_case
from exactspe.claims.world import World
from exactspe.errors import InputError, located
from exactspe.language.resolution import discount_of
from exactspe.language.syntax import parse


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
discount_option = click.option(
    "--discount", metavar="TEXT", help="Use this discount, such as 'hyperbolic(1)', not the file's."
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


def open_model(path: Path, engine: Engine, discount: str | None) -> World:
    """The one model of a file, with the discount of the command line in place of the file's."""
    world = open_case(path, engine)
    if not world.has_model:
        raise InputError("this file has a family, and the command needs one model", file=str(path))
    with located(about="--discount"):
        expression = None if discount is None else parse(discount)
        if expression is not None:
            discount_of(expression, world.strict_names)
    return world.under(expression)


def echo_heading(world: World, subject: str) -> None:
    case = world.case
    click.secho(f"{case.file}: {case.title}" if case.title else case.file, bold=True)
    for note in case.notes:
        click.echo(f"note: {note}")
    click.echo(subject)
