"""Rationals, and polynomials over them: tuples from the constant term up, with no final zero."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, zip_longest

from .outcomes import require, spend

Poly = tuple[Fraction, ...]

ZERO, ONE = Fraction(0), Fraction(1)
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def spend_on(bits: int) -> None:
    spend(1 + bits * bits // 1_000_000)


def paid(x: Fraction) -> Fraction:
    spend_on(x.numerator.bit_length() + x.denominator.bit_length())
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


def text(x: Fraction) -> str:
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


def read(coefficients: list[str]) -> Poly:
    return poly(map(rational, coefficients))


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


def with_each_root_once(f: Poly, *, odd: bool = False) -> Poly:
    """A polynomial with simple roots: those of f, or those at which f changes sign."""
    repeated = remainders(f, derivative(f))[-1]  # Each root of f, with an order less by one.
    once = divided(f, repeated)[0]
    return (
        divided(once, with_each_root_once(repeated, odd=True))[0] if odd and repeated[1:] else once
    )


def count_roots(f: Poly, low: Fraction, high: Fraction, *, odd: bool = False) -> int:
    """The distinct roots strictly between the ends, by Descartes' rule or else Sturm's theorem."""
    on_positives = composed(composed(f, (low, high - low))[::-1], (ONE, ONE))
    if low >= high or not _sign_changes(on_positives):
        return 0
    f = with_each_root_once(f, odd=odd)
    sequence = remainders(f, derivative(f))
    before, after = (_sign_changes(at(g, x) for g in sequence) for x in (low, high))
    return before - after - (not at(f, high))


def _sign_changes(values: Iterable[Fraction]) -> int:
    return sum(a != b for a, b in pairwise(x > 0 for x in values if x))


def near_one(f: Poly) -> tuple[int, int]:
    """The order of the root at 1 of a polynomial that is not 0, and its sign just below 1."""
    return next((n, signum(c)) for n, c in enumerate(composed(f, (ONE, -ONE))) if c)
