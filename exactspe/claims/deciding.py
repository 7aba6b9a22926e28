"""Deciding one claim about one model, for every value of its ranges.

A refutation is always found again at plain values of the parameters, and is reported from there.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from flint import fmpq

from exactspe.checkers.findings import HOLDS, Fact, Finding, Witness
from exactspe.claims.case import Claim
from exactspe.claims.evaluator import Evaluator
from exactspe.claims.kinds import Value, as_fact, members_of, shown
from exactspe.claims.ranges import Range
from exactspe.claims.statement import Statement, statement_of
from exactspe.claims.world import World
from exactspe.errors import InputError, Undecided, located, unless_undecided
from exactspe.model.discount import UNDISCOUNTED, Discount, Finite, Formula, exponential, hyperbolic
from exactspe.numbers.cells import Cell, cover
from exactspe.numbers.printing import describe
from exactspe.numbers.rationals import rational_between, rational_hull
from exactspe.numbers.real import ONE, Infinity, Real
from exactspe.numbers.sums import anywhere
from exactspe.numbers.weights import Region, explore

_MAX_ENCLOSURES = 128
_MAX_SAMPLES = 16


@dataclass(frozen=True)
class Refutation:
    """The world in which the claim fails, with its ranges' names bound, and the reason."""

    world: World
    explain: Callable[[], Witness]


def refute(claim: Claim, world: World) -> Refutation | None:
    """None if the claim is proved. Raises `Undecided`, or `InputError` for a bad claim.

    The claim's `assume` is read as a condition: where it is false, the claim holds.
    """
    with located(file=world.case.file, line=claim.line):
        statement = statement_of(claim, world)
        return _for_all(statement, statement.ranges, world.under(claim.discount))


def _for_all(claim: Statement, ranges: Sequence[Range], world: World) -> Refutation | None:
    if not ranges:
        return _for_every_phi(claim, world) if claim.is_for_every_phi else _once(claim, world)
    first = ranges[0]

    def at(value: Value) -> Refutation | None:
        with located(file=world.case.file, line=first.source.line):
            bound = world.bind(first.name, value)
        found = _for_all(claim, ranges[1:], bound)
        return found and Refutation(found.world, partial(_at_value, first.name, value, found))

    if first.members is not None:
        members = members_of(Evaluator(world).value(first.members), "what follows `in`")
        outcomes: Iterator[Refutation | Undecided | None]
        outcomes = (unless_undecided(partial(at, member)) for member in members)
        is_empty = next(iter(members), None) is None
    else:
        interval = first.interval(Evaluator(world))
        outcomes = (_on_cell(cell, at) for cell in _fractions_first(cover(interval, at)))
        is_empty = interval.is_empty()
    if is_empty and first.is_written_out:
        raise InputError(f"the range `{first.source.text}` is empty", line=first.source.line)
    return None if is_empty else _first_refutation(outcomes)


def _first_refutation(outcomes: Iterator[Refutation | Undecided | None]) -> Refutation | None:
    doubt = None
    for outcome in outcomes:
        if isinstance(outcome, Refutation):
            return outcome
        doubt = doubt or outcome
    if doubt is not None:
        raise doubt
    return None


def _once(claim: Statement, world: World) -> Refutation | None:
    applies: Finding | Undecided = HOLDS
    if claim.assume is not None:
        applies = unless_undecided(partial(Evaluator(world).truth, claim.assume))
    if not isinstance(applies, Undecided) and not applies:
        return None
    finding = Evaluator(world).truth(claim.body)
    if isinstance(applies, Undecided) and not finding:
        raise applies
    return None if finding else Refutation(world, finding.explain)


def _at_value(name: str, value: Value, found: Refutation) -> Witness:
    model = found.world.model if found.world.has_model else None
    facts: dict[str, Fact] = {"parameters": {name: as_fact(value, model)}}
    return found.explain().within(f"at {name} = {shown(value, model)}", facts)


def _fractions_first(
    cells: Iterator[Cell[Refutation | None]],
) -> Iterator[Cell[Refutation | None]]:
    """Look a little past a failure at an irrational point: a fraction is easier to check."""
    for cell in cells:
        if isinstance(cell.result, Refutation) and not isinstance(cell.sample, fmpq):
            with suppress(Undecided):
                for later in islice(cells, _MAX_SAMPLES):
                    if isinstance(later.result, Refutation) and isinstance(later.sample, fmpq):
                        yield later
        yield cell


def _on_cell(
    cell: Cell[Refutation | None], at: Callable[[Real], Refutation | None]
) -> Refutation | Undecided | None:
    if cell.is_point or cell.result is None:
        return cell.result
    if isinstance(cell.result, Refutation):
        confirmed = unless_undecided(partial(at, cell.sample))
        return confirmed or Undecided("a refutation did not hold when it was evaluated again")
    return _by_enclosures(cell, cell.result, at)


def _by_enclosures(
    cell: Cell[Refutation | None], reason: Undecided, at: Callable[[Real], Refutation | None]
) -> Refutation | Undecided | None:
    """Where values are not algebraic in the parameter: halve the cell until enclosures decide."""
    pending = [(cell.lower, cell.upper)]
    is_bounded = not isinstance(cell.lower, Infinity) and not isinstance(cell.upper, Infinity)
    for _ in range(_MAX_ENCLOSURES if is_bounded else _MAX_SAMPLES):
        lower, upper = pending.pop(0)
        middle = rational_between(lower, upper)
        if isinstance(outcome := unless_undecided(partial(at, middle)), Refutation):
            return outcome
        if isinstance(outcome, Undecided):
            return outcome
        if is_bounded:
            with anywhere(rational_hull(lower)[0], rational_hull(upper)[1]) as value:
                outcome = unless_undecided(partial(at, value))
        if outcome is not None or not is_bounded:
            pending += [(lower, middle), (middle, upper)]
        if not pending:
            return None
    lower, upper = pending[0]
    return Undecided(f"between {describe(lower)} and {describe(upper)}, {reason}")


def _for_every_phi(claim: Statement, world: World) -> Refutation | None:
    def under(discount: Discount, text: str) -> Refutation | None:
        found = _once(claim, world.under(None, discount))
        facts: dict[str, Fact] = {"discount": text}
        if isinstance(discount, Finite):
            facts["phi"] = discount.weights
        preamble = f"under the discount {text}" + ", and 0 after that" * isinstance(
            discount, Finite
        )
        return found and Refutation(found.world, lambda: found.explain().within(preamble, facts))

    def listed(weights: list[fmpq]) -> Refutation | None:
        return under(Finite(weights), f"[{', '.join(map(str, weights))}]")

    def on_region(region: Region) -> Refutation | None:
        return _once(claim, world.under(None, Formula(region.weight, never_rises=True)))

    steps = [partial(listed, [ONE] * length) for length in range(1, _MAX_SAMPLES)]
    named = [
        partial(under, hyperbolic(ONE), "hyperbolic(1)"),
        partial(under, exponential(ONE / 2), "exponential(1/2)"),
        partial(under, UNDISCOUNTED, "undiscounted"),
    ]

    def outcomes() -> Iterator[Refutation | Undecided | None]:
        is_in_doubt = False
        for region, result in explore(on_region):
            is_in_doubt |= isinstance(result, Undecided)
            if isinstance(result, Refutation):
                # A step function, if one will do, is the easiest witness to check by hand.
                yield from map(unless_undecided, steps)
                result = listed(region.example()) or Undecided("a refutation did not hold again")
            yield result
        # What is not linear in phi cannot be proved here, but one discount may still refute it.
        if is_in_doubt:
            yield from map(unless_undecided, steps + named)

    return _first_refutation(outcomes())
