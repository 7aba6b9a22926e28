"""Proving that a formula in t never rises and is never negative, which bounds the tail of a sum."""

from collections.abc import Callable
from typing import NamedTuple

from exactspe.budget import limited
from exactspe.errors import InputError, Undecided
from exactspe.language import terms
from exactspe.language.terms import Term, mentions_delay
from exactspe.numbers.real import INF, ZERO, Real, sign
from exactspe.regions.line.cells import Interval, cover

_Evaluate = Callable[[Term, Real], Real]


class _Trend(NamedTuple):
    """What is proved of a function on t >= 0."""

    never_rises: bool = False
    never_falls: bool = False
    non_negative: bool = False

    def flipped(self) -> "_Trend":
        return _Trend(self.never_falls, self.never_rises)

    def shared_with(self, other: "_Trend") -> "_Trend":
        return _Trend(*(mine and theirs for mine, theirs in zip(self, other, strict=True)))


def never_rises(term: Term, evaluate: _Evaluate) -> bool:
    """True only if that is proved: by the formula's structure, or by real roots."""

    def steps_down(t: Real) -> bool:
        return bool(evaluate(term, t) >= evaluate(term, t + 1) >= 0)

    try:
        trend = _trend(term, evaluate)
        if trend.never_rises and trend.non_negative:
            return True
        with limited(1):
            cells = cover(Interval(ZERO, INF, lower_closed=True), steps_down)
            return all(cell.result is True for cell in cells)
    except (InputError, Undecided):
        return False


def _trend(term: Term, evaluate: _Evaluate) -> _Trend:
    trend = _Trend(True, True) if not mentions_delay(term) else _varying(term, evaluate)
    if trend.never_falls and not trend.non_negative and evaluate(term, ZERO) >= 0:
        return trend._replace(non_negative=True)
    return trend


def _varying(term: Term, evaluate: _Evaluate) -> _Trend:
    if isinstance(term, terms.Delay):
        return _Trend(never_falls=True)
    if isinstance(term, terms.Unary) and term.operator == "-":
        return _trend(term.operand, evaluate).flipped()
    if isinstance(term, terms.Operation):
        return _of_operation(term, evaluate)
    name = term.function if isinstance(term, terms.Call) else None
    if not isinstance(term, terms.Call) or name not in ("exp", "sqrt", "log", "atan", "min", "max"):
        return _Trend()
    trends = [_trend(argument, evaluate) for argument in term.arguments]
    trend = _Trend(*map(all, zip(*trends, strict=True)))
    if name == "max":
        return trend._replace(non_negative=any(part.non_negative for part in trends))
    return trend._replace(non_negative=name == "exp" or (name != "log" and trend.non_negative))


def _of_operation(term: terms.Operation, evaluate: _Evaluate) -> _Trend:
    left, right = _trend(term.left, evaluate), _trend(term.right, evaluate)

    def inverse(operand: Term, trend: _Trend) -> _Trend:
        if trend.never_falls and evaluate(operand, ZERO) > 0:
            return _Trend(True, trend.never_rises, True)
        return _Trend()

    if term.operator in "+-":
        return left.shared_with(right if term.operator == "+" else right.flipped())
    if term.operator == "^" and not mentions_delay(term.right):
        if sign(evaluate(term.right, ZERO)) < 0:
            return inverse(term.left, left)
        return left if left.non_negative else _Trend()
    if term.operator == "^" and not mentions_delay(term.left):
        if (base := evaluate(term.left, ZERO)) > 0:
            return (right if base >= 1 else right.flipped())._replace(non_negative=True)
        return _Trend()
    if term.operator not in "*/":
        return _Trend()
    if term.operator == "/" and mentions_delay(term.right):
        right = inverse(term.right, right)
    for constant, factor, other in ((term.left, left, right), (term.right, right, left)):
        if not mentions_delay(constant):
            return other if factor.non_negative else other.flipped()
    return left.shared_with(right) if left.non_negative and right.non_negative else _Trend()
