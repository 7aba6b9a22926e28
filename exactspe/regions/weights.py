"""Numbers that are linear in unknown weights 1 = w(0) >= w(1) >= ... >= 0.

Such weights are the mixtures of step functions, the j-th being 1 up to j and 0 after it. A linear
form is then a mixture of its own partial sums. Where its sign is not fixed, the region is split.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import Undecided
from exactspe.numbers.real import ONE, ZERO, Real
from exactspe.regions.feasibility import non_negative_solution
from exactspe.regions.region import Region, Splitting


class _Condition(NamedTuple):
    """The form has this sign, or else, if the condition is weak, is 0."""

    form: Mapping[int, fmpq]
    sign: int
    is_weak: bool = False


class Weights(Region):
    """The weights on which the linear forms in `conditions` have the signs given there."""

    def __init__(self, conditions: list[_Condition] | None = None) -> None:
        self.conditions = conditions or []
        self._rest: list[Weights] = []

    def weight(self, delay: int) -> Real:
        return LinearForm(self, {delay: ONE}) if delay else ONE

    def rest(self) -> list[Weights]:
        return self._rest

    def sample(self) -> list[fmpq]:
        """Weights in the region. They are 0 after the list ends."""
        mixture = _mixture(self.conditions)
        assert mixture is not None
        tails = list(accumulate(reversed(mixture)))[::-1]
        return [tail / tails[0] for tail in tails if tail]

    def sign_of(self, form: Mapping[int, fmpq], lean: int) -> int:
        """The form's sign, except that `lean` may stand for 0."""
        partial_sums = _partial_sums(form, max(form) + 1)
        if min(partial_sums) > 0 or max(partial_sums) < 0:
            return 1 if partial_sums[0] > 0 else -1
        if not lean:
            return self._choose([_Condition(form, sign) for sign in (1, -1, 0)]).sign
        if min(total * lean for total in partial_sums) >= 0:
            return lean
        return self._choose([_Condition(form, -lean), _Condition(form, lean, is_weak=True)]).sign

    def _choose(self, cases: list[_Condition]) -> _Condition:
        chosen, *others = (case for case in cases if _mixture([*self.conditions, case]))
        if others:
            self._rest += [Weights([*self.conditions, other]) for other in reversed(others)]
            self.conditions.append(chosen)
        return chosen


class LinearForm(Splitting):
    """A rational combination of the weights, by delay, that is not constant."""

    __slots__ = ("coefficients", "region")
    rank = 5

    def __init__(self, region: Weights, coefficients: Mapping[int, fmpq]) -> None:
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

    def leaning_sign(self, lean: int) -> int:
        return self.region.sign_of(self.coefficients, lean)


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
