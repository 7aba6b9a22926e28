"""Numbers that are linear in unknown weights 1 = w(0) >= w(1) >= ... >= 0.

Such weights are the mixtures of step functions, the j-th being 1 up to j and 0 after it. A linear
form is then a mixture of its own partial sums. Where its sign is not fixed, `explore` runs the
computation again for each sign that some weights give it, so the runs cover all weights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeVar

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import Undecided, unless_undecided
from exactspe.numbers.feasibility import non_negative_solution
from exactspe.numbers.real import ONE, ZERO, Number, Operand, Real

T = TypeVar("T")


class _Condition(NamedTuple):
    """The form has this sign, or else, if the condition is weak, is 0."""

    form: Mapping[int, fmpq]
    sign: int
    is_weak: bool = False


class Region:
    """The weights on which the linear forms in `conditions` have the signs given there."""

    def __init__(self, conditions: list[_Condition]) -> None:
        self.conditions = conditions
        self.unexplored: list[list[_Condition]] = []

    def weight(self, delay: int) -> Real:
        return LinearForm(self, {delay: ONE}) if delay else ONE

    def example(self) -> list[fmpq]:
        """Weights in the region. They are 0 after the list ends."""
        mixture = _mixture(self.conditions)
        assert mixture is not None
        tails = list(accumulate(reversed(mixture)))[::-1]
        return [tail / tails[0] for tail in tails if tail]

    def sign_of(self, form: Mapping[int, fmpq]) -> int:
        partial_sums = _partial_sums(form, max(form) + 1)
        if min(partial_sums) > 0 or max(partial_sums) < 0:
            return 1 if partial_sums[0] > 0 else -1
        return self._choose([_Condition(form, sign) for sign in (1, -1, 0)]).sign

    def is_negative(self, form: Mapping[int, fmpq]) -> bool:
        """Whether the form is below 0. Unlike its sign, that need not split off where it is 0."""
        if min(_partial_sums(form, max(form) + 1)) >= 0:
            return False
        return not self._choose([_Condition(form, -1), _Condition(form, 1, is_weak=True)]).is_weak

    def _choose(self, cases: list[_Condition]) -> _Condition:
        chosen, *others = (case for case in cases if _mixture([*self.conditions, case]))
        if others:
            self.unexplored += [[*self.conditions, other] for other in reversed(others)]
            self.conditions.append(chosen)
        return chosen


class LinearForm(Number):
    """A rational combination of the weights, by delay, that is not constant."""

    __slots__ = ("coefficients", "region")
    rank = 5

    def __init__(self, region: Region, coefficients: Mapping[int, fmpq]) -> None:
        self.region = region
        self.coefficients = coefficients

    def plus(self, other: Real) -> Real:
        if isinstance(other, fmpq):
            other = LinearForm(self.region, {0: other})
        if not isinstance(other, LinearForm) or other.region is not self.region:
            raise _not_linear()
        spend(len(self.coefficients) + len(other.coefficients), "computing with phi(t)")
        merged = dict(self.coefficients)
        for delay, coefficient in other.coefficients.items():
            merged[delay] = merged.get(delay, ZERO) + coefficient
        merged = {delay: coefficient for delay, coefficient in merged.items() if coefficient}
        return LinearForm(self.region, merged) if any(merged) else merged.get(0, ZERO)

    def times(self, other: Real) -> Real:
        if not isinstance(other, fmpq):
            raise _not_linear()
        scaled = {delay: coefficient * other for delay, coefficient in self.coefficients.items()}
        return LinearForm(self.region, scaled) if other else ZERO

    def reciprocal(self) -> Real:
        raise _not_linear()

    def sign(self) -> int:
        return self.region.sign_of(self.coefficients)

    def __lt__(self, other: Operand) -> bool:
        return _is_negative(self - other)

    def __le__(self, other: Operand) -> bool:
        return not self > other

    def __gt__(self, other: Operand) -> bool:
        return _is_negative(other - self)

    def __ge__(self, other: Operand) -> bool:
        return not self < other


def _is_negative(value: Real) -> bool:
    if isinstance(value, LinearForm):
        return value.region.is_negative(value.coefficients)
    return bool(value < 0)


def explore(compute: Callable[[Region], T]) -> Iterator[tuple[Region, T | Undecided]]:
    """Yield regions that together hold all weights, each with the result that holds on it."""
    pending: list[list[_Condition]] = [[]]
    while pending:
        spend(200, "covering every phi(t)")
        region = Region(pending.pop())
        result = unless_undecided(partial(compute, region))
        pending += region.unexplored
        yield region, result


def _partial_sums(form: Mapping[int, fmpq], length: int) -> list[fmpq]:
    spend(length, "computing with phi(t)")
    return list(accumulate(form.get(delay, ZERO) for delay in range(length)))


def _mixture(conditions: list[_Condition]) -> list[fmpq] | None:
    """Shares of the step functions, up to scale, that meet the conditions; or None."""
    length = 1 + max((max(condition.form) for condition in conditions), default=0)
    # The conditions are homogeneous, so "above 0" may be written "at least 1", with a slack.
    signed = [_Condition({0: ONE}, 1), *conditions]
    rows = [
        [
            *(entry * (sign or 1) for entry in _partial_sums(form, length)),
            *(fmpq(-abs(sign) * (slack == index)) for slack in range(len(signed))),
        ]
        for index, (form, sign, _) in enumerate(signed)
    ]
    solution = non_negative_solution(rows, [fmpq(int(not c.is_weak) * abs(c.sign)) for c in signed])
    return None if solution is None else solution[:length]


def _not_linear() -> Undecided:
    return Undecided("under phi(t), only comparisons that are linear in phi are decided")
