"""Proving that a formula in t never rises and is never negative, which bounds the tail of a sum."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from exactspe.budget import limited
from exactspe.errors import InputError, Undecided
from exactspe.numbers.cells import Interval, cover
from exactspe.numbers.real import INF, ZERO, Real, sign

_Evaluate = Callable[[ast.expr, Real], Real]


class _Trend(NamedTuple):
    """What is proved of a function on t >= 0."""

    never_rises: bool = False
    never_falls: bool = False
    non_negative: bool = False

    def flipped(self) -> "_Trend":
        return _Trend(self.never_falls, self.never_rises)

    def shared_with(self, other: "_Trend") -> "_Trend":
        return _Trend(*(mine and theirs for mine, theirs in zip(self, other, strict=True)))


def mentions_delay(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) and part.id == "t" for part in ast.walk(node))


def never_rises(node: ast.expr, evaluate: _Evaluate) -> bool:
    """True only if that is proved: by the formula's structure, or by real roots."""

    def steps_down(t: Real) -> bool:
        return bool(evaluate(node, t) >= evaluate(node, t + 1) >= 0)

    try:
        trend = _trend(node, evaluate)
        if trend.never_rises and trend.non_negative:
            return True
        with limited(1):
            cells = cover(Interval(ZERO, INF, lower_closed=True), steps_down)
            return all(cell.result is True for cell in cells)
    except (InputError, Undecided):
        return False


def _trend(node: ast.expr, evaluate: _Evaluate) -> _Trend:
    trend = _Trend(True, True) if not mentions_delay(node) else _varying(node, evaluate)
    if trend.never_falls and not trend.non_negative and evaluate(node, ZERO) >= 0:
        return trend._replace(non_negative=True)
    return trend


def _varying(node: ast.expr, evaluate: _Evaluate) -> _Trend:
    if isinstance(node, ast.Name):
        return _Trend(never_falls=True)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return _trend(node.operand, evaluate).flipped()
    if isinstance(node, ast.BinOp):
        return _of_operation(node, evaluate)
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else None
    if not isinstance(node, ast.Call) or name not in ("exp", "sqrt", "log", "atan", "min", "max"):
        return _Trend()
    trends = [_trend(argument, evaluate) for argument in node.args]
    trend = _Trend(*map(all, zip(*trends, strict=True)))
    if name == "max":
        return trend._replace(non_negative=any(part.non_negative for part in trends))
    return trend._replace(non_negative=name == "exp" or (name != "log" and trend.non_negative))


def _of_operation(node: ast.BinOp, evaluate: _Evaluate) -> _Trend:
    left, right = _trend(node.left, evaluate), _trend(node.right, evaluate)

    def inverse(operand: ast.expr, trend: _Trend) -> _Trend:
        if trend.never_falls and evaluate(operand, ZERO) > 0:
            return _Trend(True, trend.never_rises, True)
        return _Trend()

    if isinstance(node.op, (ast.Add, ast.Sub)):
        return left.shared_with(right if isinstance(node.op, ast.Add) else right.flipped())
    if isinstance(node.op, ast.Pow) and not mentions_delay(node.right):
        if sign(evaluate(node.right, ZERO)) < 0:
            return inverse(node.left, left)
        return left if left.non_negative else _Trend()
    if isinstance(node.op, ast.Pow) and not mentions_delay(node.left):
        if (base := evaluate(node.left, ZERO)) > 0:
            return (right if base >= 1 else right.flipped())._replace(non_negative=True)
        return _Trend()
    if not isinstance(node.op, (ast.Mult, ast.Div)):
        return _Trend()
    if isinstance(node.op, ast.Div) and mentions_delay(node.right):
        right = inverse(node.right, right)
    for constant, factor, other in ((node.left, left, right), (node.right, right, left)):
        if not mentions_delay(constant):
            return other if factor.non_negative else other.flipped()
    return left.shared_with(right) if left.non_negative and right.non_negative else _Trend()
