"""`sweep`: what an agent does for every value of one parameter.

Under an exponential discount the equilibria are the optimal policies. Where values are rational in
the parameter, the breakpoints are exact. Elsewhere each stretch is certified by enclosures, and
halved until it is; a breakpoint then lies in a narrow stretch that stays undecided.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cmp_to_key
from itertools import pairwise

from flint import fmpq

from exactspe.analysis.behaviour import Observer
from exactspe.analysis.enclosing import TooNarrow, by_enclosures
from exactspe.analysis.sweep_range import SweepRange
from exactspe.budget import STEPS_PER_UNIT, Limits, limited, timed
from exactspe.checkers.long_run.partition import Piece, joined
from exactspe.claims.instance import Instance
from exactspe.errors import LimitReached, Undecided, located
from exactspe.model.graphs import states_on_cycles
from exactspe.model.mdp import Model
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import Real, order
from exactspe.regions.line.cells import Cell, Interval, cover

DEFAULT_WIDTH = fmpq(1, 1000)


@dataclass(frozen=True)
class Breakpoint:
    """Where the policies change. If that is only enclosed, `lower` is not `upper`, `policies` is
    None, and there may be more than one change between them.
    """

    lower: Real
    upper: Real
    policies: PolicySet | None


@dataclass(frozen=True)
class Sweep:
    """`pieces` partition the range, in order. Neighbours have different policies."""

    instance: Instance
    range: SweepRange
    observer: Observer
    pieces: Sequence[Piece[PolicySet]]

    @property
    def model(self) -> Model:
        return self.observer.model

    @property
    def nouns(self) -> tuple[str, str]:
        return self.observer.nouns(is_exponential=self.range.is_exponential)

    def instance_at(self, value: Real) -> Instance:
        return self.instance.under(self.range.discount).bind(self.range.parameter, value)

    @property
    def breakpoints(self) -> list[Breakpoint]:
        found: list[Breakpoint] = []
        for index, (left, right) in enumerate(pairwise(self.pieces)):
            point = right.interval.lower
            if self.encloses_a_change(index + 1):
                found.append(Breakpoint(point, right.interval.upper, None))
            elif isinstance(left.result, PolicySet) and isinstance(right.result, PolicySet):
                is_inside = self.range.interval.lower < point < self.range.interval.upper
                if is_inside and not (found and found[-1].lower == point):
                    there = right.result if right.interval.lower_closed else left.result
                    found.append(Breakpoint(point, point, there))
        return found

    def encloses_a_change(self, index: int) -> bool:
        """Whether the piece is an undecided one, between two whose policies differ."""
        if not 0 < index < len(self.pieces) - 1:
            return False
        before, own, after = (piece.result for piece in self.pieces[index - 1 : index + 2])
        return (
            isinstance(own, (TooNarrow, LimitReached))
            and isinstance(before, PolicySet)
            and isinstance(after, PolicySet)
            and not self.observer.same(before, after)
        )

    @property
    def is_decided(self) -> bool:
        return all(
            isinstance(piece.result, PolicySet)
            or (isinstance(piece.result, TooNarrow) and self.encloses_a_change(index))
            for index, piece in enumerate(self.pieces)
        )


def sweep(
    instance: Instance,
    over: SweepRange,
    observer: Observer,
    limits: Limits,
    width: fmpq = DEFAULT_WIDTH,
) -> Sweep:
    """`width` is the size, relative to its place, at which an undecided stretch is left."""

    def instance_at(value: Real) -> Instance:
        return instance.under(over.discount).bind(over.parameter, value)

    def compute(value: Real) -> PolicySet:
        return observer(instance_at(value))

    max_work, progress = limits.max_work, limits.progress
    interval, model = over.interval, instance.model
    cells: list[Cell[PolicySet]] = []
    with located(file=instance.case.file, line=over.discount.line), timed(limits.timeout):
        is_geometric = instance_at(interval.sample()).discount.delta is not None
        should_be_exact = is_geometric or model.is_deterministic or not states_on_cycles(model)
        try:
            with limited(max_work if should_be_exact else max_work / 100, progress):
                cells.extend(cover(interval, compute))
        except LimitReached as limit:
            if should_be_exact:
                cells += _gaps(cells[:], interval, limit)
                return Sweep(instance, over, observer, _pieces(cells, observer))
            cells = []
        is_rational = cells and all(isinstance(c.result, PolicySet) or c.is_point for c in cells)
        if not (is_geometric or is_rational):
            with limited(max_work, progress):
                cells = by_enclosures(interval, compute, width, max_work * STEPS_PER_UNIT / 30)
    return Sweep(instance, over, observer, _pieces(cells, observer))


def _pieces(cells: list[Cell[PolicySet]], observer: Observer) -> list[Piece[PolicySet]]:
    """Join the cells. A sliver between two undecided stretches would only split one enclosure."""
    pieces = joined(cells, observer.same)
    index = 1
    while index < len(pieces) - 1:
        before, own, after = pieces[index - 1 : index + 2]
        is_between = all(isinstance(p.result, (TooNarrow, LimitReached)) for p in (before, after))
        if is_between and _size(own) <= _size(before) + _size(after) < abs(own.interval.upper) / 10:
            span = replace(
                before.interval,
                upper=after.interval.upper,
                upper_closed=after.interval.upper_closed,
            )
            pieces[index - 1 : index + 2] = [Piece(span, before.result)]
            index = max(1, index - 2)
        else:
            index += 1
    return pieces


def _size(piece: Piece[PolicySet]) -> Real:
    return piece.interval.upper - piece.interval.lower


def _gaps(
    cells: list[Cell[PolicySet]], interval: Interval, reason: Undecided
) -> Iterator[Cell[PolicySet]]:
    """Undecided cells for whatever of the interval the others leave out."""
    by_size = cmp_to_key(order)
    spans = sorted((c for c in cells if not c.is_point), key=lambda cell: by_size(cell.lower))
    marks = [cell.lower for cell in cells if cell.is_point]
    inner = [
        end for c in spans for end in (c.lower, c.upper) if interval.lower < end < interval.upper
    ]
    for point in [*interval.closed_ends(), *inner]:
        if point not in marks:
            marks.append(point)
            yield Cell(point, point, point, reason)
    for lower, upper in pairwise(sorted([interval.lower, *marks, interval.upper], key=by_size)):
        if lower < upper and not any(span.lower == lower for span in spans):
            yield Cell(lower, upper, lower, reason)
