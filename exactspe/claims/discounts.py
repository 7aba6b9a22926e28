"""Reading a discount from its expression."""

import ast
from collections.abc import Callable
from typing import TypeAlias

from flint import fmpq

from exactspe.claims.monotonicity import mentions_delay, never_rises
from exactspe.errors import InputError
from exactspe.language.syntax import source_of
from exactspe.model.discount import (
    UNDISCOUNTED,
    Discount,
    Finite,
    Formula,
    OutsideDomain,
    exponential,
    hyperbolic,
    quasi_hyperbolic,
)
from exactspe.numbers.real import ONE, ZERO, Infinity, Real, sign

Evaluate: TypeAlias = Callable[[ast.expr, Real], Real]
"""The value of a node at a given delay t."""

NAMED_DISCOUNTS: dict[str, tuple[Callable[..., Discount], str]] = {
    "exponential": (exponential, "gamma"),
    "hyperbolic": (hyperbolic, "k"),
    "quasi_hyperbolic": (quasi_hyperbolic, "beta, delta"),
}
_WEIGHTS_CHECKED_AT_ONCE = 64


def is_unknown_phi(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node) in ("phi(t)", "φ(t)")


def discount_parts(node: ast.expr) -> list[ast.expr] | None:
    """The expressions inside a named discount or a list of weights; None for a formula in t."""
    if is_unknown_phi(node) or (isinstance(node, ast.Name) and node.id == "undiscounted"):
        return []
    if isinstance(node, ast.List):
        return node.elts
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else None
    if not isinstance(node, ast.Call) or name not in NAMED_DISCOUNTS:
        return None
    parameters = NAMED_DISCOUNTS[name][1]
    if node.keywords or len(node.args) != len(parameters.split(",")):
        raise InputError(f"the discount is written {name}({parameters})")
    return node.args


def read_discount(node: ast.expr, evaluate: Evaluate) -> Discount:
    """Any discount but the unknown phi(t)."""
    parts = discount_parts(node)
    if parts is None:
        return _named_form(node, evaluate) or _formula(node, evaluate)
    values = [evaluate(part, ZERO) for part in parts]
    if isinstance(node, ast.Call):
        return NAMED_DISCOUNTS[ast.unparse(node.func)][0](*values)
    return Finite(values) if isinstance(node, ast.List) else UNDISCOUNTED


def _named_form(node: ast.expr, evaluate: Evaluate) -> Discount | None:
    """The named discount that a formula such as `1/(1 + k*t)` or `g^t` spells out."""
    if not isinstance(node, ast.BinOp) or mentions_delay(node.left):
        return None
    if not isinstance(node.op, (ast.Div, ast.Pow)) or not _is_affine(node.right):
        return None
    constant, at_zero = evaluate(node.left, ZERO), evaluate(node.right, ZERO)
    slope = evaluate(node.right, ONE) - at_zero
    if isinstance(node.op, ast.Pow):
        is_power = at_zero == 0 and slope == 1 and constant >= 0 and constant <= 1
        return quasi_hyperbolic(ONE, constant) if is_power else None
    is_hyperbola = sign(at_zero) > 0 and constant == at_zero and sign(slope) >= 0
    return hyperbolic(slope / at_zero) if is_hyperbola else None


def _is_affine(node: ast.expr) -> bool:
    if isinstance(node, ast.Name) or not mentions_delay(node):
        return True
    if not (isinstance(node, ast.BinOp) and _is_affine(node.left) and _is_affine(node.right)):
        return False
    if isinstance(node.op, ast.Mult):
        return not (mentions_delay(node.left) and mentions_delay(node.right))
    is_scaled = isinstance(node.op, ast.Div) and not mentions_delay(node.right)
    return is_scaled or isinstance(node.op, (ast.Add, ast.Sub))


def _formula(node: ast.expr, evaluate: Evaluate) -> Discount:
    def weight(delay: int) -> Real:
        value = evaluate(node, fmpq(delay))
        if isinstance(value, Infinity) or sign(value) < 0:
            fault = "infinite" if sign(value) > 0 else "negative"
            raise OutsideDomain(f"the discount {source_of(node)} is {fault} at t = {delay}")
        return value

    discount = Formula(weight, never_rises=never_rises(node, evaluate))
    if not discount.never_rises and isinstance(discount.weight(1), fmpq):
        for delay in range(_WEIGHTS_CHECKED_AT_ONCE):
            discount.weight(delay)
    return discount
