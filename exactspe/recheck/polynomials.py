"""Rationals, and polynomials over them: tuples from the constant term up, with no final zero."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

from .outcomes import require, spend

Poly = tuple[Fraction, ...]

ZERO, ONE = Fraction(0), Fraction(1)
X: Poly = (ZERO, ONE)
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def size(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def spend_on(bits: int) -> None:
    spend(1 + bits * bits // 1_000_000)


def paid(x: Fraction) -> Fraction:
    spend_on(size(x))
    return x


def decimal(text: str) -> Fraction:
    """The exact value. `Decimal` is free of Python's limit on an integer's digits."""
    exponent = text.lower().partition("e")[2]
    spend_on(4 * (len(text) + (abs(int(exponent or 0)) if len(exponent) < 20 else 10**20)))
    return Fraction(Decimal(text))


def rational(text: str) -> Fraction:
    require(re.fullmatch("-?[0-9]+(/[1-9][0-9]*)?", text), f"{text[:40]!r} is not a fraction")
    top, _, bottom = text.partition("/")
    return decimal(top) / decimal(bottom or "1")


def rational_text(x: Fraction) -> str:
    return f"{Decimal(paid(x).numerator)}/{Decimal(x.denominator)}".removesuffix("/1")


def signum(x: Fraction) -> int:
    return (x > 0) - (x < 0)


def dot(pairs: Iterable[tuple[Fraction, Fraction]]) -> Fraction:
    result = ZERO
    for a, b in pairs:
        result = paid(result + a * b if a and b else result)
    return result


def poly(coefficients: Iterable[Fraction]) -> Poly:
    listed = list(map(paid, coefficients))
    while listed and not listed[-1]:
        listed.pop()
    return tuple(listed)


def plus(f: Poly, g: Poly, factor: Fraction = ONE) -> Poly:
    """f + factor * g."""
    return poly(a + factor * b if b else a for a, b in zip_longest(f, g, fillvalue=ZERO))


def times(f: Poly, g: Poly) -> Poly:
    result: Poly = ()
    for power, coefficient in enumerate(f):
        if coefficient:
            result = plus(result, (ZERO,) * power + g, coefficient)
    return result


def divided(f: Poly, g: Poly) -> tuple[Poly, Poly]:
    """The quotient and the remainder."""
    quotient = [ZERO] * len(f)
    while (power := len(f) - len(g)) >= 0:
        quotient[power] = f[-1] / g[-1]
        f = plus(f, (ZERO,) * power + g, -quotient[power])
    return poly(quotient), f


def remainders(f: Poly, g: Poly) -> list[Poly]:
    """Sturm's sequence of negated remainders. The last is a greatest common divisor."""
    sequence = [f]
    while g:
        sequence.append(plus((), g, 1 / abs(g[-1])))
        g = plus((), divided(sequence[-2], sequence[-1])[1], -ONE)
    return sequence


def derivative(f: Poly) -> Poly:
    return poly(power * coefficient for power, coefficient in enumerate(f))[1:]


def slope(top: Poly, bottom: Poly) -> Poly:
    """The derivative of top/bottom, times the square of the bottom."""
    return plus(times(derivative(top), bottom), times(top, derivative(bottom)), -ONE)


def at(f: Poly, x: Fraction) -> Fraction:
    result = ZERO
    for coefficient in reversed(f):
        result = paid(result * x + coefficient)
    return result


def composed(f: Poly, g: Poly) -> Poly:
    result: Poly = ()
    for coefficient in reversed(f):
        result = plus(times(g, result), (coefficient,))
    return result


def may_vanish(f: Poly, low: Fraction, high: Fraction) -> bool:
    """False only if f has no root strictly between the ends, by Descartes' rule of signs."""
    on_unit = composed(f, (low, high - low))
    signs = set(map(signum, composed(on_unit[::-1], (ONE, ONE)))) - {0}
    return len(signs) != 1
