"""A model as a table, with one row for each outcome of each action."""

import csv
import io
from collections.abc import Iterator

from flint import fmpq

from exactspe.errors import InputError, located, shortened
from exactspe.formats.csv.cells import COLUMNS, CellNumbers, Row, read_rows
from exactspe.formats.decimals import Decimals, number_text
from exactspe.formats.files import decoded
from exactspe.formats.outcomes import Imported, ImportOptions, Outcome, OutcomeBuilder
from exactspe.model.mdp import Model, certainly, listed
from exactspe.numbers.real import ONE, ZERO, Real


def read_csv(data: bytes, options: ImportOptions) -> Imported:
    rows, delimiter = read_rows(decoded(data))
    numbers, decimals = CellNumbers(rows, delimiter), Decimals(options.tolerance)
    actions = _by_action(rows)
    declared = dict.fromkeys(row.state for row in rows)
    implied = _implied_states(rows, declared)
    builder = OutcomeBuilder([*declared, *implied])

    def number(row: Row, column: str, blank: fmpq) -> fmpq:
        try:
            return numbers.read(cell, column) if (cell := getattr(row, column)) else blank
        except InputError as error:
            raise InputError(error.cause, line=row.line) from None

    for (state, action), own in actions.items():
        written = [number(row, "probability", ONE) for row in own]
        chances = decimals.row([row.probability for row in own], written)
        outcomes = [
            Outcome(
                row.next_state or None, p, decimals.one(row.reward, number(row, "reward", ZERO))
            )
            for row, p in zip(own, chances, strict=True)
        ]
        with located(line=own[0].line):
            builder.add_outcomes(state, action, outcomes)
    starts: dict[str, Row] = {}
    for row in rows:
        if row.start and starts.setdefault(row.state, row).start != row.start:
            raise InputError(f"state {row.state} has two values of `start`", line=row.line)
    written = [number(row, "start", ZERO) for row in starts.values()]
    chances = decimals.row([row.start for row in starts.values()], written)
    with located(line=min((row.line for row in starts.values()), default=None)):
        model = builder.build(dict(zip(starts, chances, strict=True)) or None)
    ends = [f"the process ends at {listed(implied)}, for want of any row"] if implied else []
    return Imported(model, (*ends, *decimals.notes, *builder.notes))


def _by_action(rows: list[Row]) -> dict[tuple[str, str], list[Row]]:
    """A row with only a state declares it, unless it seems to be a footnote."""
    known = {row.next_state for row in rows} | {
        row.state for row in rows if row.action or row.start
    }
    actions: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if not row.state:
            raise InputError("the row has no state; give it on every row", line=row.line)
        if "\n" in row.state + row.action + row.next_state:
            raise InputError("a name runs over two lines; is a quote left open?", line=row.line)
        if row.action:
            actions.setdefault((row.state, row.action), []).append(row)
        elif row.next_state or row.probability or row.reward:
            raise InputError("the row has no action; give it on every row", line=row.line)
        elif row.state not in known:
            raise InputError(
                f"`{shortened(row.state)}` has no action, and nothing leads to it; "
                "remove the row or, if it is a state, give it 0 in a column `start`",
                line=row.line,
            )
    return actions


def _implied_states(rows: list[Row], declared: dict[str, None]) -> list[str]:
    """The next states that have no row, unless one seems to be another spelling of one that has."""

    def loosely(name: str) -> str:
        return name.casefold().removesuffix(".0")

    spellings = {loosely(name): name for name in declared}
    implied: dict[str, None] = {}
    for row in rows:
        if (name := row.next_state) and name not in declared:
            if loosely(name) in spellings:
                raise InputError(
                    f"state {shortened(name)} has no row; did you mean "
                    f"{spellings[loosely(name)]!r}? If not, give it a row of its own",
                    line=row.line,
                )
            implied[name] = None
    return list(implied)


def csv_text(model: Model) -> str:
    """The table, which holds the whole model."""
    entered = {target for targets in model.neighbours for target in targets}
    lone = [s for s, offered in enumerate(model.actions) if not offered and s not in entered]
    is_implied = model.start == certainly(0) and not lone
    start = {} if is_implied else {**dict.fromkeys(lone, ZERO), **dict(model.start)}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(list(COLUMNS)[: 6 if start else 5])
    for state, name in enumerate(model.states):
        for place, cells in enumerate(_outcome_cells(model, state)):
            chance = _text(start[state]) if state in start and not place else ""
            writer.writerow([name, *cells, *([chance] if start else [])])
    return text.getvalue()


def _outcome_cells(model: Model, state: int) -> Iterator[list[str]]:
    if not model.actions[state]:
        yield ["", "", "", ""]
    for action in model.actions[state]:
        if not action.successors:
            yield [action.name, "", "1", _text(action.reward)]
        for target, chance, payoff in action.outcomes():
            yield [action.name, model.states[target], _text(chance), _text(payoff)]


def _text(value: Real) -> str:
    assert isinstance(value, fmpq)
    return number_text(value)
