"""Deciding a question for every real in an interval, by cutting it into cells.

A cell is a point, or an open interval on which a computation runs the same way throughout (see
`stretch`). Finitely many runs cover the whole interval, and nothing is left to sampling.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from exactspe.budget import spend
from exactspe.errors import InputError, Undecided, unless_undecided
from exactspe.numbers.polynomials import evaluate
from exactspe.numbers.rationals import rational_between
from exactspe.numbers.real import INF, ZERO, Infinity, Real, sign
from exactspe.regions.line.functions import Parametric, RationalFunction, unknown_of
from exactspe.regions.line.stretch import OnBoundary, Stretch
from exactspe.regions.region import explore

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

    def holds(self, value: Real) -> bool:
        return bool(value >= self.lower if self.lower_closed else value > self.lower) and bool(
            value <= self.upper if self.upper_closed else value < self.upper
        )

    def sample(self) -> Real:
        """A simple number of the interval, which is not empty."""
        return rational_between(self.lower, self.upper) if self.lower < self.upper else self.lower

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
    stretches = [Stretch(end, end) for end in interval.closed_ends()]
    if interval.lower < interval.upper:
        stretches.append(Stretch(interval.lower, interval.upper))
    for stretch in stretches:
        for part, result in explore(stretch, lambda part: _run(part, compute)):
            yield Cell(part.lower, part.upper, part.sample()[0], result)


def limit_along(compute: Callable[[Real], Real], point: Real, side: int) -> Real:
    """The limit of a value, as its argument tends to the point from above (1) or below (-1)."""

    def attempt(parameter: Real) -> Real | InputError:
        # Bad input further from the point, which is where the search begins, does not count.
        try:
            return compute(parameter)
        except InputError as error:
            return error

    far: Real = INF * side if isinstance(point, Infinity) else point + side
    while far is not point:
        spend(200, "taking a limit")
        stretch = Stretch(point, far) if side > 0 else Stretch(far, point)
        value = _run(stretch, attempt)
        far = stretch.lower if side > 0 else stretch.upper
    if isinstance(value, Exception):
        raise value
    if not isinstance(value, Parametric) or value.stretch is not stretch:
        return value
    if not isinstance(value, RationalFunction):
        raise Undecided("limits are taken only of rational functions of the parameter")
    return _limit_of(value, point, side)


def _limit_of(value: RationalFunction, point: Real, side: int) -> Real:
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


def _run(stretch: Stretch, compute: Callable[[Real], T]) -> T | Undecided:
    """The result on the stretch, which is narrowed to where that holds."""
    if not stretch.is_point:
        try:
            result = unless_undecided(lambda: compute(unknown_of(stretch)))
        except OnBoundary as boundary:
            if boundary.stretch is not stretch:
                raise
        else:
            stretch.narrow()
            return result
    return unless_undecided(lambda: compute(stretch.lower))
