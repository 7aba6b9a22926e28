"""Exact real numbers. A sign is proved, or else `Uncertified` is raised.

A number is a rational, an infinity, or a rational plus rational multiples of atoms.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from itertools import permutations
from math import gcd
from typing import Protocol, cast

from . import polynomials as p
from .outcomes import Uncertified, require, spend
from .polynomials import ONE, ZERO, Poly, paid, signum


@dataclass(frozen=True)
class Infinity:
    direction: int
    diverges: bool = False


class Atom(Protocol):
    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        """Bounds that close in on the value as `terms` grows."""

    def simplified(self, whole: Sum) -> Real:
        """The value of `whole` in a form in which atoms of this kind may cancel; or `whole`."""


@dataclass(frozen=True, eq=False)
class Sum:
    constant: Fraction
    terms: dict[Atom, Fraction]


Real = Fraction | Infinity | Sum


@dataclass(frozen=True)
class Root:
    """The only root of f between the ends, at which the signs of f are opposite."""

    f: Poly
    low: Fraction
    high: Fraction

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        low, high, side = self.low, self.high, p.at(self.f, self.low)
        for _ in range(terms):
            middle = (low + high) / 2
            low, high = (middle, high) if p.at(self.f, middle) * side > 0 else (low, middle)
        return low, high

    def simplified(self, whole: Sum) -> Real:
        """0, if this root is a rational, or an affine image of another, that makes it so."""
        offset = -whole.constant / whole.terms[self]
        match [(atom, c) for atom, c in whole.terms.items() if atom != self]:
            case [] if self.low < offset < self.high and not p.at(self.f, offset):
                return ZERO
            case [(Root() as other, c)]:
                slope = -c / whole.terms[self]
                common = p.remainders(other.f, p.composed(self.f, (offset, slope)))[-1]
                low, high = sorted((end - offset) / slope for end in (self.low, self.high))
                if p.count_roots(common, max(low, other.low), min(high, other.high)):
                    return ZERO
        return whole


@dataclass(frozen=True)
class Log:
    of: int

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        p.spend_on(200 * terms + self.of.bit_length())
        digits = Context(prec=terms)
        nearest = digits.ln(Decimal(self.of))  # Correctly rounded, as `decimal` promises.
        return Fraction(digits.next_minus(nearest)), Fraction(digits.next_plus(nearest))

    def simplified(self, whole: Sum) -> Real:
        """Split logarithms by log(ab) = log(a) + log(b), until their arguments are coprime."""
        for a, b in permutations((atom for atom in whole.terms if isinstance(atom, Log)), 2):
            p.spend_on(a.of.bit_length() + b.of.bit_length())
            if 1 < (common := gcd(a.of, b.of)) < a.of:
                parts = [log(Fraction(common)), log(Fraction(a.of // common)), Sum(ZERO, {a: -ONE})]
                return add(whole, multiply(whole.terms[a], total(parts)))
        return whole


def fraction(x: Real) -> Fraction:
    if not isinstance(x, Fraction):
        raise Uncertified("a number here must be a plain rational")
    return x


def add(a: Real, b: Real) -> Real:
    if isinstance(a, Infinity) and isinstance(b, Infinity):
        raise Uncertified("two infinite values are neither added nor compared")
    if isinstance(a, Infinity) or isinstance(b, Infinity):
        return a if isinstance(a, Infinity) else b
    a, b = (x if isinstance(x, Sum) else Sum(x, {}) for x in (a, b))
    merged = {x: paid(a.terms.get(x, ZERO) + b.terms.get(x, ZERO)) for x in a.terms | b.terms}
    constant = paid(a.constant + b.constant)
    return Sum(constant, terms) if (terms := {x: c for x, c in merged.items() if c}) else constant


def total(values: Iterable[Real]) -> Real:
    return reduce(add, values, cast(Real, ZERO))


def multiply(a: Real, b: Real) -> Real:
    factor, x = (a, b) if isinstance(a, Fraction) else (fraction(b), a)
    if isinstance(x, Infinity):
        require(factor, "0 times an infinity has no value")
        return Infinity(x.direction * signum(factor), x.diverges)
    if isinstance(x, Fraction) or not factor:
        return paid(factor * x) if isinstance(x, Fraction) else ZERO
    return Sum(paid(factor * x.constant), {atom: paid(factor * c) for atom, c in x.terms.items()})


def power(base: Fraction, exponent: Fraction) -> Real:
    require(base or exponent >= 0, "division by zero")
    p.spend_on(abs(exponent.numerator) * (base.numerator * base.denominator).bit_length())
    raised: Fraction = base**exponent.numerator
    if (index := exponent.denominator) == 1 or not raised:
        return raised
    require(index % 2 or base > 0, "a negative number has no such real power")
    spend(100 * index)
    f = (-raised, *[ZERO] * (index - 1), ONE)
    return Sum(ZERO, {Root(f, *sorted([ZERO, raised + signum(raised)])): ONE})


def log(x: Fraction) -> Real:
    require(x > 0, "only a positive number has a logarithm")
    parts = ((x.numerator, ONE), (x.denominator, -ONE))
    return total(Sum(ZERO, {Log(n): share}) for n, share in parts if n > 1)


def root(f: Poly, low: Fraction, high: Fraction) -> Real:
    """The one distinct root in the closed interval."""
    ends = [x for x in {low, high} if not p.at(f, x)]
    is_alone = f and low <= high and len(ends) + p.count_roots(f, low, high) == 1
    require(is_alone, "root needs exactly one root between its ends")
    return ends[0] if ends else Sum(ZERO, {Root(p.with_each_root_once(f), low, high): ONE})


def sign(x: Real) -> int:
    if not isinstance(x, Sum):
        return x.direction if isinstance(x, Infinity) else signum(x)
    for terms in (8, 32, 64, 128, 256, 512, 1024):
        bounds = [(c, *atom.enclose(terms)[:: signum(c)]) for atom, c in x.terms.items()]
        if x.constant + p.dot((c, low) for c, low, _ in bounds) > 0:
            return 1
        if x.constant + p.dot((c, high) for c, _, high in bounds) < 0:
            return -1
        # Enclosures never show a tie, so exact forms are tried early.
        for atom in x.terms if terms == 32 else ():
            if (simpler := atom.simplified(x)) is not x:
                return sign(simpler)
    raise Uncertified("two irrational values are not shown to be equal, nor to differ")


def compare(a: Real, b: Real) -> int:
    """A divergent value equals the literal `inf`, but two that diverge alike do not compare."""
    if isinstance(a, Infinity) and isinstance(b, Infinity):
        differ = a.direction != b.direction
        if differ or not (a.diverges and b.diverges):
            return a.direction * differ
    return sign(add(a, multiply(-ONE, b)))
