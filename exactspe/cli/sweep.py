"""`exactspe sweep`."""

from collections.abc import Iterator
from pathlib import Path

import click
from flint import fmpq

from exactspe.analysis import sweeping, wording
from exactspe.analysis.documents import sweep_to_json
from exactspe.analysis.sweep_range import sweep_range
from exactspe.analysis.sweeping import Sweep
from exactspe.budget import limited
from exactspe.checkers.context import Engine
from exactspe.cli import shared
from exactspe.errors import InputError, Undecided, located
from exactspe.language.syntax import parse
from exactspe.model.policy_set import PolicySet

_MOST_LINES = 20


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--over",
    metavar="NAME",
    help="gamma, k, beta, delta, or a name in the discount. By default, its first parameter.",
)
@click.option("--from", "lower", metavar="NUMBER", help="The least value.")
@click.option("--to", "upper", metavar="NUMBER", help="The greatest value.")
@click.option(
    "--width",
    default=str(sweeping.DEFAULT_WIDTH),
    show_default=True,
    metavar="NUMBER",
    help="How narrowly, relative to its size, a breakpoint that is not algebraic is enclosed.",
)
@shared.discount_option
@shared.json_option
@shared.engine_option
@shared.max_work_option
@shared.report_option
def sweep(
    file: Path,
    over: str | None,
    lower: str | None,
    upper: str | None,
    width: str,
    discount: str | None,
    as_json: bool,
    engine: Engine,
    max_work: float,
    report: Path | None,
) -> None:
    """Show the equilibria for every value of one parameter of the discount.

    Over gamma, they are the optimal policies. Exits 2 if the input is bad, 3 if a stretch is
    undecided, and else 0.
    """
    instance = shared.open_model(file, engine, discount)
    with located(file=str(file)), limited(max_work):
        chosen = sweep_range(instance, over, lower, upper)
    narrowest = instance.constant(parse(width))
    if not (isinstance(narrowest, fmpq) and narrowest > 0):
        raise InputError("--width must be above 0")
    with shared.progress_bar() as progress:
        result = sweeping.sweep(instance, chosen, max_work, progress, narrowest)
    if as_json:
        shared.echo_json(sweep_to_json(result))
    else:
        span = wording.interval_text(chosen.interval, chosen.parameter)
        shared.echo_heading(instance, f"Under {chosen.discount.text}, for {span}:\n")
        click.echo("\n".join(_lines(result)))
    if report is not None:
        from exactspe.reports import write_sweep_report

        write_sweep_report(report, result)
    raise SystemExit(0 if result.is_decided else 3)


def _lines(result: Sweep) -> Iterator[str]:
    model, name = result.instance.model, result.range.parameter
    nouns = (
        ("optimal policy", "optimal policies")
        if result.range.is_exponential
        else ("equilibrium", "equilibria")
    )
    points = [wording.enclosure_text(point.lower, point.upper, 8) for point in result.breakpoints]
    yield f"Breakpoints: {', '.join(points) or ('none' if result.is_decided else 'none found')}"
    sets = [piece.result for piece in result.pieces if isinstance(piece.result, PolicySet)]
    products = [allowed for policies in sets for allowed in policies.products]
    states = model.deciding_states
    changing = [state for state in states if len({allowed[state] for allowed in products}) > 1]
    if products and (steady := [state for state in states if state not in changing]):
        where = "Throughout" if len(sets) == len(result.pieces) else "Wherever decided"
        yield f"{where}, {wording.choices_text(model, products[0], steady)}"
    for index, piece in enumerate(result.pieces):
        span = wording.interval_text(piece.interval, name, is_exact=len(sets) == len(result.pieces))
        yield ""
        if result.encloses_a_change(index):
            yield f"{span}: the {nouns[1]} change in here"
        elif isinstance(piece.result, Undecided):
            yield f"{span}: undecided: {piece.result}"
        else:
            yield f"{span}: {wording.count_of_policies(piece.result.count(), nouns)}"
            shown = piece.result.products if changing else ()
            yield from (
                f"  {wording.choices_text(model, on, changing)}" for on in shown[:_MOST_LINES]
            )
            if len(shown) > _MOST_LINES:
                yield f"  and {len(shown) - _MOST_LINES} more lines, which --json lists"
