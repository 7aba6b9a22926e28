"""Reading a discount from its expression."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from flint import fmpq

from exactspe.claims.monotonicity import never_rises
from exactspe.language import terms
from exactspe.language.terms import Term, mentions_delay
from exactspe.language.writing import source_of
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

Evaluate: TypeAlias = Callable[[Term, Mapping[str, Real]], Real]
"""The value of a term, with a formula's delay bound if it is given."""

_AtDelay: TypeAlias = Callable[[Term, Real], Real]
_NAMED: dict[str, Callable[..., Discount]] = {
    "exponential": exponential,
    "hyperbolic": hyperbolic,
    "quasi_hyperbolic": quasi_hyperbolic,
    "undiscounted": lambda: UNDISCOUNTED,
}
_WEIGHTS_CHECKED_AT_ONCE = 64
_WEIGHTS_CHECKED_NEAR_A_LIMIT = 8
_INSIDE_EVERY_DOMAIN = terms.Numeral("0.5", fmpq(1, 2))


def read_discount(term: Term, evaluate: Evaluate) -> Discount:
    """Any discount but the unknown phi(t)."""
    if isinstance(term, terms.DelayFormula):

        def at_delay(part: Term, delay: Real) -> Real:
            return evaluate(part, {"t": delay})

        return _named_form(term.formula, at_delay) or _formula(term.formula, at_delay)
    values = [evaluate(part, {}) for part in term.parts]
    return _NAMED[term.name](*values) if isinstance(term, terms.NamedDiscount) else Finite(values)


def check_domain(term: Term, is_known: Callable[[Term], bool], evaluate: Evaluate) -> None:
    """Raise `OutsideDomain` if the known parts put the discount outside its domain."""
    if not any(map(is_known, term.parts)):
        return
    if isinstance(term, terms.DelayFormula):
        discount = read_discount(term, evaluate)
        for delay in range(_WEIGHTS_CHECKED_NEAR_A_LIMIT):
            discount.weight(delay)
    else:
        read_discount(term, lambda p, t: evaluate(p if is_known(p) else _INSIDE_EVERY_DOMAIN, t))


def _named_form(term: Term, evaluate: _AtDelay) -> Discount | None:
    """The named discount that a formula such as `1/(1 + k*t)` or `g^t` spells out."""
    if not isinstance(term, terms.Operation) or mentions_delay(term.left):
        return None
    if term.operator not in "/^" or not _is_affine(term.right):
        return None
    constant, at_zero = evaluate(term.left, ZERO), evaluate(term.right, ZERO)
    slope = evaluate(term.right, ONE) - at_zero
    if term.operator == "^":
        is_power = at_zero == 0 and slope == 1 and constant >= 0 and constant <= 1
        return quasi_hyperbolic(ONE, constant) if is_power else None
    is_hyperbola = sign(at_zero) > 0 and constant == at_zero
    # A slope just below 0 is outside the domain too, though no early weight shows it.
    is_hyperbola = is_hyperbola and not (isinstance(slope, fmpq) and slope < 0)
    return hyperbolic(slope / at_zero) if is_hyperbola else None


def _is_affine(term: Term) -> bool:
    if isinstance(term, terms.Delay) or not mentions_delay(term):
        return True
    if not (isinstance(term, terms.Operation) and _is_affine(term.left) and _is_affine(term.right)):
        return False
    if term.operator == "*":
        return not (mentions_delay(term.left) and mentions_delay(term.right))
    is_scaled = term.operator == "/" and not mentions_delay(term.right)
    return is_scaled or term.operator in "+-"


def _formula(term: Term, evaluate: _AtDelay) -> Discount:
    def weight(delay: int) -> Real:
        value = evaluate(term, fmpq(delay))
        if isinstance(value, Infinity) or sign(value) < 0:
            fault = "infinite" if sign(value) > 0 else "negative"
            raise OutsideDomain(f"the discount {source_of(term)} is {fault} at t = {delay}")
        return value

    discount = Formula(weight, never_rises=never_rises(term, evaluate))
    if not discount.never_rises and isinstance(discount.weight(1), fmpq):
        for delay in range(_WEIGHTS_CHECKED_AT_ONCE):
            discount.weight(delay)
    return discount
