"""Writing a model as a table that a spreadsheet can open."""

import csv
import io
import re
from collections.abc import Iterator

from flint import fmpq

from exactspe.errors import InputError
from exactspe.formats.csv.headings import COLUMNS
from exactspe.formats.decimals import number_text
from exactspe.model.mdp import Model, certainly
from exactspe.numbers.real import ZERO, Real

_FORMULA = re.compile(r"'*+\s*+(?!-[0-9]+$)[-+=@＋－＝＠]")


def guarded(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula.

    >>> [guarded(name) for name in ("=1+1", "'=1+1", "-1", "it's")]
    ["'=1+1", "''=1+1", '-1', "it's"]
    """
    return f"'{name}" if _FORMULA.match(name) else name


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def csv_text(model: Model) -> str:
    """The table, which holds all of the model but its labels."""
    entered = {target for targets in model.neighbours for target in targets}
    lone = [s for s, offered in enumerate(model.actions) if not offered and s not in entered]
    is_implied = model.start == certainly(0) and not lone
    start = {} if is_implied else {**dict.fromkeys(lone, ZERO), **dict(model.start)}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*list(COLUMNS)[:5], *["start"] * bool(start)])
    for state, name in enumerate(model.states):
        for place, cells in enumerate(_outcome_cells(model, state)):
            chance = _text(start[state]) if state in start and not place else ""
            writer.writerow([guarded(name), *cells, *([chance] if start else [])])
    return text.getvalue()


def _outcome_cells(model: Model, state: int) -> Iterator[list[str]]:
    if not model.actions[state]:
        yield ["", "", "", ""]
    for action in model.actions[state]:
        if not action.successors:
            yield [guarded(action.name), "", "1", _text(action.reward)]
        for target, chance, payoff in action.outcomes():
            yield [
                guarded(action.name),
                guarded(model.states[target]),
                _text(chance),
                _text(payoff),
            ]


def _text(value: Real) -> str:
    if not isinstance(value, fmpq):
        raise InputError("a table holds only rational numbers; convert to .case.yaml")
    return number_text(value)
