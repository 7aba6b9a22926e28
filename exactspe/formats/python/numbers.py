"""Python's numbers, made exact. A float becomes the simplest fraction within rounding error.

Rounding error is two units in the float's last place. Below 1 it may be as much as one unit in the
last place of 1, as in `1 - 0.998`, but only a very simple fraction is looked for that far away.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from math import isfinite, log10
from numbers import Rational
from numbers import Real as PythonReal
from typing import Any, NamedTuple

from flint import fmpq

from exactspe.errors import InputError, shortened
from exactspe.formats.case.amounts import constant
from exactspe.formats.decimals import simplest_near
from exactspe.numbers.functions import power
from exactspe.numbers.printing import approximately
from exactspe.numbers.rationals import simplest_between
from exactspe.numbers.real import ZERO

_ROUNDINGS = 2


class _Float(NamedTuple):
    """`epsilon` is the spacing of its type at 1, which keeps `precision` decimal digits."""

    text: str
    binary: fmpq
    epsilon: fmpq
    precision: int


class PythonNumbers:
    """Converts numbers, and keeps a note of each float that it changed.

    >>> numbers = PythonNumbers()
    >>> numbers.exact(1 - 0.998), numbers.exact(0.5), numbers.notes
    (1/500, 1/2, ('the float 0.0020000000000000018 became 1/500',))
    """

    def __init__(self, tolerance: object = None, *, normalize: bool = False) -> None:
        self._changes: dict[str, None] = {}
        self._normalize = normalize
        self._tolerance = ZERO if tolerance is None else PythonNumbers().exact(tolerance)
        if not 0 <= self._tolerance < 1:
            raise InputError("a tolerance must be 0 or more, and less than 1")

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self._changes)

    def exact(self, value: object) -> fmpq:
        given = _read(value)
        return self._noted(given, self._simplest(given, is_chance=False))

    def chances(self, values: Sequence[object], about: str) -> list[fmpq]:
        """A row of probabilities, in the first of the ways to read its floats that sums to 1."""
        try:
            row = [_read(value) for value in values]
        except InputError as error:
            raise InputError(f"{about}: {error.cause}") from None
        readings: list[Callable[[_Float], fmpq]] = [
            lambda one: self._simplest(one, is_chance=True),
            lambda one: constant(one.text),
            _as_complement,
            lambda one: one.binary,
        ]
        for reading in readings:
            exact = [one if isinstance(one, fmpq) else reading(one) for one in row]
            if sum(exact, ZERO) == 1:
                break
        else:
            exact = self._unbalanced(row, about)
        return [self._noted(one, value) for one, value in zip(row, exact, strict=True)]

    def _unbalanced(self, row: list[fmpq | _Float], about: str) -> list[fmpq]:
        """A row that is plainly wrong is left for the model's builder to refuse."""
        exact = [exact_binary(one) for one in row]
        floats = [place for place, one in enumerate(row) if isinstance(one, _Float)]
        slack = sum(
            (
                max(_ROUNDINGS * one.epsilon, self._tolerance)
                for one in row
                if isinstance(one, _Float)
            ),
            ZERO,
        )
        excess = sum(exact, ZERO) - 1
        if abs(excess) > slack:
            return [self._simplest(one, is_chance=True) for one in row]
        size = approximately(abs(excess), 3)
        if not self._normalize:
            raise InputError(
                f"{about}: the probabilities {'exceed' if excess > 0 else 'fall short of'} 1 by "
                f"{size}, and no simple fractions near them sum to 1. Give fractions, or pass "
                "normalize=True to let the largest take up the difference"
            )
        largest = max(floats, key=lambda place: exact[place])
        if exact[largest] <= excess:
            return exact
        exact[largest] -= excess
        self._changes[f"{about}: the largest probability was moved by {size} to sum to 1"] = None
        return exact

    def _simplest(self, given: fmpq | _Float, *, is_chance: bool) -> fmpq:
        if isinstance(given, fmpq):
            return given
        simplest = _within_rounding(given)
        if not self._tolerance or simplest.q == 1:
            return simplest
        return simplest_near(simplest, self._tolerance, is_chance=is_chance)

    def _noted(self, given: fmpq | _Float, value: fmpq) -> fmpq:
        if isinstance(given, _Float) and value != given.binary:
            self._changes[f"the float {given.text} became {shortened(str(value))}"] = None
        return value


def exact_binary(value: object) -> fmpq:
    """The number's own value, with no rounding undone."""
    given = value if isinstance(value, _Float) else _read(value)
    return given.binary if isinstance(given, _Float) else given


def _as_complement(given: _Float) -> fmpq:
    """A probability worked out as 1 less the others has their error. A tiny one keeps its size."""
    return simplest_near(given.binary, min(_ROUNDINGS * given.epsilon, abs(given.binary) / 1024))


def _read(value: Any) -> fmpq | _Float:
    if isinstance(value, fmpq):
        return value
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, (str, Decimal)):
        return constant(str(value).strip())
    if isinstance(value, PythonReal):
        with suppress(OverflowError, ValueError):
            if hasattr(value, "_mpf_"):
                return _multiprecision(value)
            return _float(value if hasattr(value, "dtype") else float(value))
    raise InputError(f"{shortened(str(value))} is not a finite rational number")


@lru_cache(maxsize=4096, typed=True)
def _float(value: Any) -> _Float:
    epsilon, precision = sys.float_info.epsilon, sys.float_info.dig
    if not isinstance(value, float):
        import numpy as np

        epsilon, precision = float(np.finfo(value).eps), np.finfo(value).precision
    binary = fmpq(*value.as_integer_ratio())
    return _Float(str(value), binary, fmpq(*epsilon.as_integer_ratio()), precision)


def _multiprecision(value: Any) -> _Float:
    """A float of sympy or mpmath, with all its digits."""
    if not isfinite(value):
        raise ValueError
    is_negative, mantissa, exponent, length = value._mpf_
    bits = max(length, getattr(value, "_prec", None) or value.context.prec)
    if bits == sys.float_info.mant_dig and float(value) == value:
        return _float(float(value))
    binary = (-1) ** is_negative * int(mantissa) * power(fmpq(2), fmpq(exponent))
    assert isinstance(binary, fmpq)
    return _Float(str(value), binary, fmpq(2) ** (1 - bits), int((bits - 1) * log10(2)))


@lru_cache(maxsize=4096)
def _within_rounding(given: _Float) -> fmpq:
    text, binary, epsilon, precision = given
    size = abs(binary)
    if binary.q == 1 and size * epsilon <= 1:
        return binary
    if epsilon < size < 1:
        near = simplest_between(binary - epsilon, binary + epsilon)
        if near.q**3 * epsilon <= 1:
            return near
    last_place = epsilon * fmpq(2) ** (binary.p.bit_length() - binary.q.bit_length())
    slack = _ROUNDINGS * last_place
    fraction = binary if binary.q == 1 else simplest_between(binary - slack, binary + slack)
    # What was typed as 1e-20 or 0.123456789 is simpler than a fraction with a smaller denominator.
    digits = len(text.partition("e")[0].replace(".", "").strip("-0"))
    is_typed = digits <= precision and digits < len(str(abs(fraction))) - 1
    return constant(text) if is_typed and abs(constant(text) - binary) <= slack else fraction
