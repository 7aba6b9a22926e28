"""Reading rationals from text, and finding simple ones."""

import re

from flint import fmpq, fmpz

from exactspe.budget import spend
from exactspe.errors import InputError, shortened
from exactspe.numbers.real import Infinity, Real, ball, ends

MAX_DIGITS = 100_000
"""The most digits that a written number may have, its exponent included."""

DECIMAL = r"(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_PLAIN = re.compile(rf"([-+]?)({DECIMAL})(?:/([1-9][0-9]*))?")


def read_decimal(text: str) -> fmpq:
    """The exact value of an unsigned decimal.

    >>> read_decimal("1.25e-1")
    1/8
    """
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    if len(exponent) > 20 or len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise InputError(f"the number {shortened(text)} passes the limit of {MAX_DIGITS} digits")
    return fmpz(whole + fraction) * fmpq(10) ** (int(exponent or 0) - len(fraction))


def read_plain(text: str) -> fmpq | None:
    """The value of a signed decimal or fraction, or None if the text is anything else."""
    match = _PLAIN.fullmatch(text)
    if match is None:
        return None
    minus, decimal, denominator = match.groups()
    value = (
        read_decimal(decimal) / read_decimal(denominator) if denominator else read_decimal(decimal)
    )
    return -value if minus == "-" else value


def simplest_between(lower: fmpq, upper: fmpq) -> fmpq:
    """The rational with the least denominator in the closed interval, and of those the smallest.

    >>> simplest_between(fmpq(33, 100), fmpq(34, 100))
    1/3
    """
    if lower <= 0 <= upper:
        return fmpq(0)
    if upper < 0:
        return -simplest_between(-upper, -lower)
    # The ends are a/b and c/d, and p/q is the last convergent of what their expansions share.
    a, b, c, d = int(lower.p), int(lower.q), int(upper.p), int(upper.q)
    p, q, p_before, q_before = 1, 0, 0, 1
    while True:
        whole, rest = divmod(a, b)
        if not rest or whole < c // d:
            whole += bool(rest)
            return fmpq(whole * p + p_before, whole * q + q_before)
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        a, b, c, d = d, c - whole * d, b, rest


def rational_between(lower: Real, upper: Real) -> fmpq:
    """A simple rational well inside a non-empty open interval, whose ends may be infinite."""
    if isinstance(lower, Infinity):
        return fmpq(0) if isinstance(upper, Infinity) else -rational_between(-upper, -lower)
    bits = 64
    while True:
        low = rational_hull(lower, bits)[1]
        high = low + 4 + abs(low) if isinstance(upper, Infinity) else rational_hull(upper, bits)[0]
        if low < high:
            margin = (high - low) / 4
            return simplest_between(low + margin, high - margin)
        bits *= 2
        spend(bits, "separating two values")


def rational_hull(value: Real, bits: int = 64) -> tuple[fmpq, fmpq]:
    """Rational bounds on a finite value."""
    if isinstance(value, fmpq):
        return value, value
    while not (enclosure := ball(value, bits)).is_finite():
        bits *= 2
        spend(bits * bits // 1000, "enclosing a value")
    return ends(enclosure)
