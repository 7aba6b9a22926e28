"""Deciding one claim about one model, for every value of its ranges.

A list is gone through. One real unknown is covered by stretches of the line, an unknown phi by
regions of weights, and more than one by `several`. A refutation is always found again at plain
values of the parameters, and is reported from there.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeAlias

from flint import fmpq

from exactspe.checkers.findings import Fact, Witness
from exactspe.claims.evaluation.evaluator import Evaluator
from exactspe.claims.evaluation.values import Value, as_fact, shown
from exactspe.claims.instance import Instance
from exactspe.claims.ranges import Range
from exactspe.claims.several import parts_of
from exactspe.claims.statement import Statement, statement_of
from exactspe.errors import Undecided, located, unless_undecided
from exactspe.model.discount import UNDISCOUNTED, Discount, Finite, Unknown, exponential, hyperbolic
from exactspe.numbers.printing import describe
from exactspe.numbers.real import ONE, Real
from exactspe.regions.boxes import Box
from exactspe.regions.line.cells import Cell, cover
from exactspe.regions.region import explore
from exactspe.regions.weights import Weights
from exactspe.specs.case import Claim

_MAX_ENCLOSURES = 128
_MAX_SAMPLES = 16


@dataclass(frozen=True)
class Refutation:
    """The instance in which the claim fails, with its ranges' names bound, and the reason."""

    instance: Instance
    explain: Callable[[], Witness]


@dataclass
class Proof:
    """`rests_on_z3` says that z3 alone showed some part of the ranges to be empty."""

    rests_on_z3: bool = False


_Found: TypeAlias = Refutation | None
_At: TypeAlias = Callable[[Value], _Found]


def decide(claim: Claim, instance: Instance) -> Proof | Refutation:
    """Raises `Undecided`, or `InputError` for a bad claim.

    The claim's `assume` is read as a condition: where it is false, the claim holds.
    """
    with located(file=instance.case.file, line=claim.line):
        statement, proof = statement_of(claim, instance), Proof()
        found = _Decision(statement, proof).for_all(statement.ranges, instance.of_claim(claim))
        return found or proof


def refute(claim: Claim, instance: Instance) -> _Found:
    """None if the claim is proved."""
    return found if isinstance(found := decide(claim, instance), Refutation) else None


@dataclass(frozen=True)
class _Decision:
    """With `pinned`, those intervals are tried at one point, and other unknowns one at a time."""

    claim: Statement
    proof: Proof
    pinned: Mapping[str, Real] | None = None

    def for_all(self, ranges: Sequence[Range], instance: Instance) -> _Found:
        begins_with_a_list = bool(ranges) and ranges[0].members is not None
        if self.pinned is None and not begins_with_a_list and self.claim.unknowns(ranges) > 1:
            return self._together(ranges, instance)
        if not ranges:
            is_for_all = self.claim.is_for_every_phi
            return self._for_every_phi(instance) if is_for_all else self._once(instance)
        first, evaluator = ranges[0], Evaluator(instance)

        def at(value: Value) -> _Found:
            found = self.for_all(ranges[1:], first.bound(instance, value))
            return found and Refutation(
                found.instance, partial(_at_value, first.name, value, found)
            )

        if first.members is not None:
            members = first.listed(evaluator)
            return _first_refutation(unless_undecided(partial(at, one)) for one in members)
        if (interval := first.interval(evaluator)).is_empty():
            return None
        if self.pinned and first.name in self.pinned:
            return at(value) if interval.holds(value := self.pinned[first.name]) else None
        cells = _fractions_first(cover(interval, at))
        return _first_refutation(_on_cell(cell, at) for cell in cells)

    def _together(self, ranges: Sequence[Range], instance: Instance) -> _Found:
        def at(point: Mapping[str, Real]) -> _Found:
            return _Decision(self.claim, self.proof, point).for_all(ranges, instance)

        doubt, tried, rests_on_z3 = None, 0, False
        for part in parts_of(self.claim, ranges, instance, stops_early=True):
            rests_on_z3 = part.region.space.rests_on_z3
            if part.result is True or part.result is None:
                continue
            found = unless_undecided(lambda: at(part.point()))  # noqa: B023
            if isinstance(found, Refutation):
                return found
            doubt = doubt or (part.result if isinstance(part.result, Undecided) else found)
            doubt = doubt or Undecided("a refutation did not hold when it was evaluated again")
            if (tried := tried + 1) == _MAX_SAMPLES:
                break
        if doubt is None:
            self.proof.rests_on_z3 |= rests_on_z3
            return None
        # Values that are not algebraic may still be enclosed, one unknown inside another.
        if isinstance(found := unless_undecided(lambda: at({})), Undecided):
            raise doubt
        return found

    def _once(self, instance: Instance) -> _Found:
        failure = self.claim.failure(Evaluator(instance))
        return None if failure is None else Refutation(instance, failure.explain)

    def _for_every_phi(self, instance: Instance) -> _Found:
        def under(discount: Discount, text: str, **facts: Fact) -> _Found:
            found = self._once(instance.under(None, discount))
            preamble = f"under the discount {text}" + ", and 0 after that" * bool(facts)
            return found and Refutation(
                found.instance,
                lambda: found.explain().within(preamble, {"discount": text, **facts}),
            )

        def listed(weights: list[fmpq]) -> _Found:
            return under(Finite(weights), f"[{', '.join(map(str, weights))}]", phi=weights)

        def on_region(region: Weights) -> _Found:
            return self._once(instance.under(None, Unknown(region.weight)))

        steps = [partial(listed, [ONE] * length) for length in range(1, _MAX_SAMPLES)]
        named = [
            partial(under, hyperbolic(ONE), "hyperbolic(1)"),
            partial(under, exponential(ONE / 2), "exponential(1/2)"),
            partial(under, UNDISCOUNTED, "undiscounted"),
        ]

        def outcomes() -> Iterator[_Found | Undecided]:
            is_in_doubt = False
            for region, result in explore(Weights(), on_region):
                is_in_doubt |= isinstance(result, Undecided)
                if isinstance(result, Refutation):
                    # A step function, if one will do, is the easiest witness to check by hand.
                    yield from map(unless_undecided, steps)
                    result = listed(region.sample()) or Undecided("a refutation did not hold again")
                yield result
            # What is not linear in phi cannot be proved here, but one discount may still refute it.
            if is_in_doubt:
                yield from map(unless_undecided, steps + named)

        return _first_refutation(outcomes())


def _first_refutation(outcomes: Iterable[_Found | Undecided]) -> _Found:
    doubt = None
    for outcome in outcomes:
        if isinstance(outcome, Refutation):
            return outcome
        doubt = doubt or outcome
    if doubt is not None:
        raise doubt
    return None


def _at_value(name: str, value: Value, found: Refutation) -> Witness:
    model = found.instance.model if found.instance.has_model else None
    facts: dict[str, Fact] = {"parameters": {name: as_fact(value, model)}}
    return found.explain().within(f"at {name} = {shown(value, model)}", facts)


def _fractions_first(cells: Iterator[Cell[_Found]]) -> Iterator[Cell[_Found]]:
    """Look a little past a failure at an irrational point: a fraction is easier to check."""
    for cell in cells:
        if isinstance(cell.result, Refutation) and not isinstance(cell.sample, fmpq):
            with suppress(Undecided):
                for later in islice(cells, _MAX_SAMPLES):
                    if isinstance(later.result, Refutation) and isinstance(later.sample, fmpq):
                        yield later
        yield cell


def _on_cell(cell: Cell[_Found], at: _At) -> _Found | Undecided:
    if cell.is_point or cell.result is None:
        return cell.result
    if isinstance(cell.result, Refutation):
        confirmed = unless_undecided(partial(at, cell.sample))
        return confirmed or Undecided("a refutation did not hold when it was evaluated again")
    return _by_enclosures(Box(cell.lower, cell.upper), cell.result, at)


def _by_enclosures(whole: Box, reason: Undecided, at: _At) -> _Found | Undecided:
    """Where values are not algebraic in the parameter: halve the cell until enclosures decide."""
    pending = deque([whole])
    for _ in range(_MAX_ENCLOSURES if whole.is_bounded else _MAX_SAMPLES):
        box = pending.popleft()
        if (outcome := unless_undecided(partial(at, *box.sample()))) is not None:
            return outcome
        if not whole.is_bounded or unless_undecided(partial(at, box.unknown())) is not None:
            pending += box.rest()
        if not pending:
            return None
    lower, upper = pending[0].lower, pending[0].upper
    return Undecided(f"between {describe(lower)} and {describe(upper)}, {reason}")
