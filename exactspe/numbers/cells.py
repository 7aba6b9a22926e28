"""Deciding a question for every real in an interval, by cutting it into cells.

A cell is a point, or an open interval on which a computation runs the same way throughout (see
`parametric`). Finitely many runs cover the whole interval, and nothing is left to sampling.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import Undecided, unless_undecided
from exactspe.numbers.algebraic import real_roots
from exactspe.numbers.parametric import OnBoundary, Parametric, RationalFunction, Trace
from exactspe.numbers.polynomials import evaluate
from exactspe.numbers.rationals import rational_between, rational_hull
from exactspe.numbers.real import INF, ZERO, Infinity, Real, sign

T = TypeVar("T")


@dataclass(frozen=True)
class Interval:
    """The reals between two ends, which may be infinite."""

    lower: Real
    upper: Real
    lower_closed: bool = False
    upper_closed: bool = False

    def is_empty(self) -> bool:
        if self.lower_closed and self.upper_closed and not isinstance(self.lower, Infinity):
            return bool(self.lower > self.upper)
        return bool(self.lower >= self.upper)

    def closed_ends(self) -> list[Real]:
        ends = [(self.lower, self.lower_closed), (self.upper, self.upper_closed)]
        points = [end for end, closed in ends if closed and not isinstance(end, Infinity)]
        return points[:1] if self.lower == self.upper else points


@dataclass(frozen=True)
class Cell(Generic[T]):
    """A point, or an open interval and a `sample` inside it, with the result that holds there."""

    lower: Real
    upper: Real
    sample: Real
    result: T | Undecided

    @property
    def is_point(self) -> bool:
        return self.lower is self.upper


def cover(interval: Interval, compute: Callable[[Real], T]) -> Iterator[Cell[T]]:
    """Yield cells that partition the non-empty interval, closed ends first."""

    def point(value: Real) -> Cell[T]:
        return Cell(value, value, value, _attempt(compute, value))

    yield from map(point, interval.closed_ends())
    pending = [(interval.lower, interval.upper)] if interval.lower < interval.upper else []
    while pending:
        lower, upper = pending.pop()
        sample = rational_between(lower, upper)
        cell = _cell_around(sample, lower, upper, compute)
        if cell is None:
            yield point(sample)
            pending += [(sample, upper), (lower, sample)]
            continue
        yield cell
        if cell.upper is not upper:
            yield point(cell.upper)
            pending.append((cell.upper, upper))
        if cell.lower is not lower:
            yield point(cell.lower)
            pending.append((lower, cell.lower))


def beside(point: Real, side: int, compute: Callable[[Real], T]) -> T:
    """The result for all values just above (`side` 1) or just below (-1) the point."""
    far: Real = INF * side if isinstance(point, Infinity) else point + side
    while True:
        lower, upper = (point, far) if side > 0 else (far, point)
        sample = rational_between(lower, upper)
        cell = _cell_around(sample, lower, upper, compute)
        if cell is None:
            far = sample
        elif (far := cell.lower if side > 0 else cell.upper) is point:
            if isinstance(cell.result, Undecided):
                raise cell.result
            return cell.result


def limit_of(value: Real, point: Real, side: int) -> Real:
    """The one-sided limit of a value that `beside` returned."""
    if isinstance(value, Infinity):
        return value
    if not isinstance(value, RationalFunction):
        if isinstance(value, Parametric):
            raise Undecided("limits are taken only of rational functions of the parameter")
        return value
    top, bottom = value.numerator, value.denominator
    if isinstance(point, Infinity):
        excess = top.degree() - bottom.degree()
        leading = top.leading_coefficient() / bottom.leading_coefficient()
        if excess > 0:
            return Infinity(sign(leading) * (point.direction if excess % 2 else 1))
        return leading if excess == 0 else ZERO
    numerator = evaluate(top.coeffs(), point)
    pole_order = 0
    while (denominator := evaluate(bottom.coeffs(), point)) == 0:
        bottom, pole_order = bottom.derivative(), pole_order + 1
    if pole_order == 0:
        return numerator / denominator
    return Infinity(sign(numerator) * sign(denominator) * (side if pole_order % 2 else 1))


def _attempt(compute: Callable[[Real], T], value: Real) -> T | Undecided:
    spend(200, "covering a continuous range")
    return unless_undecided(lambda: compute(value))


def _cell_around(
    sample: fmpq, lower: Real, upper: Real, compute: Callable[[Real], T]
) -> Cell[T] | None:
    """The cell within the ends that holds the sample, or None if the sample is a boundary."""
    trace = Trace(sample)
    try:
        result = _attempt(compute, trace.parameter())
    except OnBoundary as boundary:
        if boundary.trace is not trace:
            raise
        return None
    for guard in sorted(trace.guards.values(), key=lambda guard: guard.degree()):
        floor = None if isinstance(lower, Infinity) else rational_hull(lower)[0]
        ceiling = None if isinstance(upper, Infinity) else rational_hull(upper)[1]
        for root, _ in real_roots(guard, floor, ceiling):
            if root < sample:
                lower = root if root > lower else lower
            elif root < upper:
                upper = root
    return Cell(lower, upper, sample, result)
