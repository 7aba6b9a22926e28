"""Python's numbers, made exact. A float becomes the simplest fraction within rounding error."""

from decimal import Decimal
from fractions import Fraction
from math import isfinite, ulp
from numbers import Rational
from numbers import Real as PythonReal

from flint import fmpq

from exactspe.claims.case import Case
from exactspe.claims.syntax import parse
from exactspe.claims.world import World
from exactspe.errors import InputError, shortened
from exactspe.numbers.rationals import simplest_between
from exactspe.numbers.real import Real

_ROUNDINGS = 2


class PythonNumbers:
    """Converts numbers, and keeps a note of each float that it changed."""

    def __init__(self) -> None:
        self._changes: dict[float, fmpq] = {}

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"the float {old!r} became {new}" for old, new in self._changes.items())

    def exact(self, value: object) -> Real:
        if isinstance(value, fmpq):
            return value
        if isinstance(value, Rational):
            return fmpq(int(value.numerator), int(value.denominator))
        if isinstance(value, (str, Decimal)):
            return World(Case()).constant(parse(str(value)))
        if not isinstance(value, PythonReal) or not isfinite(value):
            raise InputError(f"{shortened(repr(value))} is not a finite rational number")
        binary = float(value)
        given, slack = (fmpq(*Fraction(x).as_integer_ratio()) for x in (binary, ulp(binary)))
        if given.q == 1:
            return given
        simplest = simplest_between(given - _ROUNDINGS * slack, given + _ROUNDINGS * slack)
        if simplest != given:
            self._changes[binary] = simplest
        return simplest
