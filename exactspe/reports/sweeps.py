"""The report of `sweep`."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from exactspe.analysis import wording
from exactspe.analysis.phases import PhaseDiagram
from exactspe.analysis.sweeping import Breakpoint, Sweep
from exactspe.errors import shortened
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import Infinity, Real
from exactspe.regions.line.cells import Interval
from exactspe.reports.attempts import attempt
from exactspe.reports.document import (
    Aside,
    Block,
    Code,
    Document,
    Facts,
    Paragraph,
    Section,
    Table,
    Text,
)
from exactspe.reports.maths import decimal, number, row, valued
from exactspe.reports.model_views import choices, model_figure, model_table
from exactspe.reports.phases import diagram_document
from exactspe.reports.pictures.marks import Marks
from exactspe.reports.sweep_figure import sweep_figure

_MOST_ROWS, _MOST_LINES = 100, 8
_LETTERS = {"gamma": "γ", "beta": "β", "delta": "δ", "k": "k", "g": "g"}


def sweep_document(sweep: Sweep | PhaseDiagram) -> Document:
    if isinstance(sweep, PhaseDiagram):
        return diagram_document(sweep)
    instance, model = sweep.instance, sweep.instance.model
    nouns = sweep.nouns
    is_drawn = sweep.model is model and not sweep.observer.is_by_path
    facts: list[tuple[str, Text]] = [
        ("File", Code(instance.case.file or "")),
        ("Discount", Code(sweep.range.discount.text)),
        ("Range", _span(sweep, sweep.range.interval)),
    ]
    points = [_breakpoint(point) for point in sweep.breakpoints]
    rows = [[str(index), point] for index, point in enumerate(points[:_MOST_ROWS], 1)]
    listing: Block = Paragraph("There are none." if sweep.is_decided else "None was found.")
    if rows:
        listing = Table(["", _parameter(sweep)], rows, _first_of(len(points)))
    figure = partial(sweep_figure, sweep, _changing(sweep), nouns[0])
    about_model = attempt("The picture", partial(model_figure, model, Marks()))
    return Document(
        shortened(instance.case.title, 200) or f"The {nouns[1]} for every {sweep.range.parameter}",
        [
            Facts(facts),
            *(Paragraph(f"Note: {note}") for note in instance.case.notes),
            Section(
                "Breakpoints",
                [
                    listing,
                    *(attempt("The picture", figure) if is_drawn else ()),
                ],
            ),
            Section(f"The {nouns[1]}", attempt("The table", partial(_stretches, sweep, nouns))),
            Section("The model", about_model + attempt("The table", lambda: [model_table(model)])),
        ],
    )


def _first_of(count: int) -> str:
    return f"The first {_MOST_ROWS} of {count:,}." if count > _MOST_ROWS else ""


def _parameter(sweep: Sweep) -> Text:
    name = sweep.range.parameter
    return row(_LETTERS[name]) if name in _LETTERS else Code(name)


def _breakpoint(point: Breakpoint) -> Text:
    if point.lower is point.upper:
        return valued(point.lower)
    return wording.enclosure_text(point.lower, point.upper, 8)


def _span(sweep: Sweep, interval: Interval) -> Text:
    def end(value: Real) -> Text:
        # Ends that only come from halving are better read as decimals.
        return decimal(value, 8) if isinstance(value, fmpq) and value.q > 10**4 else number(value)

    name = _parameter(sweep)
    if interval.lower == interval.upper:
        return [name, row("="), end(interval.lower)]
    if isinstance(interval.upper, Infinity):
        return [name, row("≥" if interval.lower_closed else ">"), end(interval.lower)]
    lower, upper = (row("≤" if c else "<") for c in (interval.lower_closed, interval.upper_closed))
    return [end(interval.lower), lower, name, upper, end(interval.upper)]


def _changing(sweep: Sweep) -> list[int]:
    return wording.changing_states(sweep.model, (piece.result for piece in sweep.pieces))


def _stretches(sweep: Sweep, nouns: tuple[str, str]) -> Iterator[Block]:
    model, changing = sweep.model, _changing(sweep)
    rows: list[list[Text]] = []
    steady: Text = ""
    for index, piece in enumerate(sweep.pieces[:_MOST_ROWS]):
        found: Text = f"the {nouns[1]} change in here"
        if isinstance(piece.result, PolicySet):
            products = piece.result.products
            lines = [
                Aside(choices(model, on, [s for s in changing if on[s]]))
                for on in products[:_MOST_LINES]
                if changing
            ]
            lines += [Aside("and more")] * (len(products) > _MOST_LINES)
            found = [wording.count_of_policies(piece.result.count(), nouns), lines]
            kept = (s for s in model.deciding_states if s not in changing and products[0][s])
            if products and (same := list(kept)):
                steady = choices(model, products[0], same)
        elif not sweep.encloses_a_change(index):
            found = f"undecided: {piece.result}"
        rows.append([_span(sweep, piece.interval), found])
    yield Table(["Where", "What holds"], rows, _first_of(len(sweep.pieces)))
    if steady:
        yield Paragraph(["Wherever it is decided, each of them also takes ", steady, "."])
