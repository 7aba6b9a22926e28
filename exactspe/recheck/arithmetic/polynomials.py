"""Rationals, and polynomials: tuples of numbers from the constant term up.

A number is a `Fraction`, or one of `reals`. `==` and `if` see only its form: they may miss that two
numbers are equal, or that one is 0. Only `sign` decides.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, zip_longest
from math import gcd, lcm
from typing import Any, TypeAlias

from ..outcomes import require, spend

Number: TypeAlias = Any
Poly = tuple[Number, ...]

ZERO, ONE = Fraction(0), Fraction(1)
UNIT: Poly = (ONE,)
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def spend_on(bits: int, times: int = 1) -> None:
    spend(times * (1 + bits // 300 + bits * bits // 2_000_000))


def paid(x: Number, times: int = 1) -> Number:
    """The number, once the work of making that many of its size is counted."""
    is_plain = type(x) is Fraction
    spend_on(x.numerator.bit_length() + x.denominator.bit_length() if is_plain else 0, times)
    return x


def decimal(text: str) -> Fraction:
    """The exact value. `Decimal` is free of Python's limit on an integer's digits."""
    if len(text) < 10 and text.isdigit():
        return Fraction(int(text))
    require(re.fullmatch(f"-?{DECIMAL}", text), f"{text[:40]!r} is not a number")
    exponent = text.lower().partition("e")[2]
    spend_on(4 * (len(text) + (abs(int(exponent or 0)) if len(exponent) < 20 else 10**20)))
    return Fraction(Decimal(text))


def rational(text: str) -> Fraction:
    require(re.fullmatch("-?[0-9]+(/[1-9][0-9]*)?", text), f"{text[:40]!r} is not a fraction")
    top, _, bottom = text.partition("/")
    return decimal(top) / decimal(bottom or "1")


def text(x: Fraction) -> str:
    return f"{Decimal(paid(x).numerator)}/{Decimal(x.denominator)}".removesuffix("/1")


def are_rational(numbers: Iterable[Number]) -> bool:
    return all(type(x) is Fraction for x in numbers)


def sign(x: Number) -> int:
    found: int = (x.numerator > 0) - (x.numerator < 0) if type(x) is Fraction else x.sign()
    return found


def dot(pairs: Iterable[tuple[Number, Number]]) -> Number:
    result, count = ZERO, 1
    for a, b in pairs:
        if a and b:
            term = b if a is ONE else a * b
            result, count = result + term if result else term, count + 2
    return paid(result, count)


def poly(coefficients: Iterable[Number]) -> Poly:
    listed = list(coefficients)
    while listed and not listed[-1]:
        listed.pop()
    paid(listed[len(listed) // 2] if listed else ZERO, 1 + len(listed))
    return tuple(listed)


def proper(f: Poly) -> Poly:
    """The same polynomial, with a leading coefficient that is shown not to be 0."""
    while f and not sign(f[-1]):
        f = f[:-1]
    return f


def plus(f: Poly, g: Poly, factor: Number = ONE) -> Poly:
    """f + factor * g."""
    scaled = g if factor is ONE else (b and factor * b for b in g)
    return poly(a + b if a and b else a or b for a, b in zip_longest(f, scaled, fillvalue=ZERO))


def times(f: Poly, g: Poly) -> Poly:
    if f is UNIT or g is UNIT:
        return g if f is UNIT else f
    result: Poly = ()
    for power, coefficient in enumerate(f):
        if coefficient:
            result = plus(result, (ZERO,) * power + g, coefficient)
    return result


def divided(f: Poly, g: Poly) -> tuple[Poly, Poly]:
    """The quotient and the remainder, for a proper g."""
    quotient = [ZERO] * len(f)
    while (power := len(f) - len(g)) >= 0:
        quotient[power] = f[-1] / g[-1]
        f = plus(f[:-1], (ZERO,) * power + g[:-1], -quotient[power])
    return poly(quotient), f


def remainders(f: Poly, g: Poly) -> list[Poly]:
    """Sturm's sequence of negated remainders. The last is a greatest common divisor."""
    sequence = [f]
    while g := proper(g):
        sequence.append(plus((), g, sign(g[-1]) / g[-1]))
        g = plus((), divided(sequence[-2], sequence[-1])[1], -ONE)
    return sequence


def cancelled(f: Poly, g: Poly) -> tuple[Poly, Poly]:
    """Rational f and g over a common factor, which is guessed from their values at an integer."""
    scale = lcm(*(c.denominator for c in f + g))
    whole = [[c.numerator * (scale // c.denominator) for c in h] for h in (f, g)]
    bits = 2 * max(abs(c) for h in whole for c in h).bit_length() + 32
    common = gcd(*(sum(c << bits * n for n, c in enumerate(h)) for h in whole))
    spend_on(bits * len(f + g))
    digits, half = [], 1 << bits - 1
    while common:
        common, digit = divmod(common + half, 2 * half)
        digits.append(Fraction(digit - half))
    if len(digits) == 1:
        return f, g
    (top, over), (bottom, under) = divided(f, tuple(digits)), divided(g, tuple(digits))
    return (f, g) if over or under else (top, bottom)


def derivative(f: Poly) -> Poly:
    return poly(power * coefficient for power, coefficient in enumerate(f))[1:]


def at(f: Poly, x: Number) -> Number:
    result, last = ZERO, len(f)
    for power in reversed(range(len(f))):
        if f[power] or not power:
            result = result and result * (x if last == power + 1 else x ** (last - power))
            result, last = paid(result + f[power], 2), power
    return result


def composed(f: Poly, g: Poly) -> Poly:
    result: Poly = ()
    for coefficient in reversed(f):
        result = plus(times(g, result), (coefficient,))
    return result


def sign_changes(values: Iterable[Number]) -> int:
    return sum(a != b for a, b in pairwise(filter(None, map(sign, values))))


def sturm_count(sequence: list[Poly], low: Number, high: Number) -> int:
    """For `remainders(f, f'g)`: the sum of g's signs at f's roots between two points not roots."""
    before, after = (sign_changes(at(f, x) for f in sequence) for x in (low, high))
    return before - after
