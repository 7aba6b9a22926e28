"""Exact real numbers. A sign is proved, or else `Uncertified` is raised.

A number is a rational; an infinity; a `Ratio` of polynomials in a point that is an algebraic `Root`
or ranges over a `Cell`; or a `Sum` of rational multiples of atoms, which can be enclosed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import gcd

from . import polynomials as p
from .outcomes import Uncertified, require, spend
from .polynomials import ONE, ZERO, Poly, X, paid, signum


@dataclass(frozen=True)
class Infinity:
    direction: int
    diverges: bool = False


INF = Infinity(1)


class Root:
    """The one root, a simple one, of a polynomial whose signs at `low` and `high` are opposite."""

    def __init__(self, f: Poly, low: Fraction, high: Fraction) -> None:
        self.f, self.low, self.high = f, low, high
        self.name = f"root({text(f[::-1])}, {text(low)}, {text(high)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Root) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def narrow(self) -> None:
        quarter = (self.high - self.low) / 4
        for x in (self.low + quarter, self.high - quarter):
            side = signum(p.at(self.f, x)) * signum(p.at(self.f, self.low))
            if side and x < self.high:
                self.low, self.high = (x, self.high) if side > 0 else (self.low, x)

    def sign(self, g: Poly) -> int:
        if p.may_vanish(g, self.low, self.high):
            common = p.remainders(self.f, g)[-1]
            if p.at(common, self.low) * p.at(common, self.high) < 0:
                return 0
            while p.may_vanish(g, self.low, self.high):
                self.narrow()
        return signum(p.at(g, (self.low + self.high) / 2))


class Cell:
    """A variable that stands for every point of a non-empty open interval at once."""

    def __init__(self, variable: str, low: Real, high: Real) -> None:
        self.variable, self.low, self.high = variable, low, high
        self.name = f"({text(low)} < {variable} < {text(high)})"

    def sign(self, g: Poly) -> int:
        if g and count_roots(g, self.low, self.high):
            raise SignChanges(self, g)
        return sign_beside(g, self.low, 1)


class SignChanges(Uncertified):
    def __init__(self, cell: Cell, g: Poly) -> None:
        super().__init__("a sign changes between two cuts of the range")
        self.cell, self.polynomial = cell, g


@dataclass(frozen=True)
class Ratio:
    """The value of top/bottom at a point where the bottom is not 0."""

    top: Poly
    bottom: Poly
    point: Root | Cell


class Atom:
    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        """Bounds that close in on the value as `terms` grows."""
        raise NotImplementedError

    def simplified(self, whole: Sum) -> Real:
        """The same value as `whole`, in a form in which atoms of this kind may have cancelled."""
        return whole


@dataclass(frozen=True, eq=False)
class Sum:
    constant: Fraction
    terms: dict[Atom, Fraction]


Real = Fraction | Infinity | Ratio | Sum


@dataclass(frozen=True)
class Algebraic(Atom):
    value: Ratio
    root: Root

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        top, bottom, root = self.value.top, self.value.bottom, self.root
        # Where neither of these vanishes, the ratio lies between its values at the ends.
        guards = (p.slope(top, bottom), bottom)
        while (root.high - root.low) * 2**terms > 1 or any(
            p.may_vanish(g, root.low, root.high) or not p.at(g, root.low) * p.at(g, root.high)
            for g in guards
        ):
            root.narrow()
        low, high = sorted(p.at(top, x) / p.at(bottom, x) for x in (root.low, root.high))
        return low, high


@dataclass(frozen=True)
class Log(Atom):
    of: int

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        spend(terms * terms // 20)
        p.spend_on(self.of.bit_length())
        digits = Context(prec=terms)
        nearest = digits.ln(Decimal(self.of))  # Correctly rounded, as `decimal` promises.
        return Fraction(digits.next_minus(nearest)), Fraction(digits.next_plus(nearest))

    def simplified(self, whole: Sum) -> Real:
        """Split logarithms by log(ab) = log(a) + log(b), until their arguments are coprime."""
        logs = [atom for atom in whole.terms if isinstance(atom, Log)]
        for a, b in ((a, b) for a in logs for b in logs if a != b):
            p.spend_on(a.of.bit_length() + b.of.bit_length())
            if 1 < (common := gcd(a.of, b.of)) < a.of:
                parts = add(log(Fraction(common)), log(Fraction(a.of // common)))
                change = subtract(parts, Sum(ZERO, {a: ONE}))
                return add(whole, multiply(whole.terms[a], change))
        return whole


def text(x: Real | Poly) -> str:
    if isinstance(x, tuple):
        return f"[{', '.join(map(text, x))}]"
    if isinstance(x, Ratio):
        return f"{text(x.top)}/{text(x.bottom)} at {x.point.name}"
    if isinstance(x, Sum):
        raise Uncertified("a number here must be algebraic")
    return "-inf"[x.direction > 0 :] if isinstance(x, Infinity) else p.rational_text(x)


def ratio(top: Poly, bottom: Poly, point: Root | Cell) -> Real:
    if isinstance(point, Root):
        top, bottom = p.divided(top, point.f)[1], p.divided(bottom, point.f)[1]
    common = p.remainders(bottom, top)[-1]
    common = p.plus((), common, bottom[-1] / common[-1])
    top, bottom = p.divided(top, common)[0], p.divided(bottom, common)[0]
    return Ratio(top, bottom, point) if len(top) > 1 or len(bottom) > 1 else p.at(top, ZERO)


def _as_ratios(a: Real, b: Real) -> tuple[Ratio, Ratio] | None:
    points = {x.point for x in (a, b) if isinstance(x, Ratio)}
    if len(points) != 1:
        return None
    a, b = (Ratio(p.poly([x]), (ONE,), *points) if isinstance(x, Fraction) else x for x in (a, b))
    return (a, b) if isinstance(a, Ratio) and isinstance(b, Ratio) else None


def _as_sum(x: Fraction | Ratio | Sum) -> Sum:
    if not isinstance(x, Ratio):
        return x if isinstance(x, Sum) else Sum(x, {})
    if isinstance(x.point, Cell):
        raise Uncertified("over a range, values must be rational functions of its one variable")
    return Sum(ZERO, {Algebraic(x, x.point): ONE})


def add(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return paid(a + b)
    if isinstance(a, Infinity) and isinstance(b, Infinity):
        if a.direction != b.direction:
            raise Uncertified("the difference of two infinities has no value")
        return Infinity(a.direction, a.diverges or b.diverges)
    if isinstance(a, Infinity) or isinstance(b, Infinity):
        return a if isinstance(a, Infinity) else b
    if pair := _as_ratios(a, b):
        f, g = pair
        top = p.plus(p.times(f.top, g.bottom), p.times(g.top, f.bottom))
        return ratio(top, p.times(f.bottom, g.bottom), f.point)
    a, b = _as_sum(a), _as_sum(b)
    merged = {x: paid(a.terms.get(x, ZERO) + b.terms.get(x, ZERO)) for x in a.terms | b.terms}
    constant = paid(a.constant + b.constant)
    return Sum(constant, terms) if (terms := {x: c for x, c in merged.items() if c}) else constant


def multiply(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return paid(a * b)
    if pair := _as_ratios(a, b):
        f, g = pair
        return ratio(p.times(f.top, g.top), p.times(f.bottom, g.bottom), f.point)
    for x, y in ((a, b), (b, a)):
        if isinstance(x, Infinity) and sign(y):
            return Infinity(x.direction * sign(y), x.diverges or getattr(y, "diverges", False))
        if isinstance(x, Sum) and isinstance(y, Fraction):
            terms = {atom: paid(c * y) for atom, c in x.terms.items()}
            return Sum(paid(x.constant * y), terms) if y else ZERO
    raise Uncertified("a product of two unrelated irrational numbers, or of 0 and an infinity")


def subtract(a: Real, b: Real) -> Real:
    return add(a, multiply(-ONE, b))


def divide(a: Real, b: Real) -> Real:
    require(sign(b), "division by zero")
    if isinstance(b, Sum | Infinity):
        raise Uncertified("division by a number that is not algebraic")
    return multiply(a, 1 / b if isinstance(b, Fraction) else ratio(b.bottom, b.top, b.point))


def total(values: Iterable[Real]) -> Real:
    zero: Real = ZERO
    return reduce(add, values, zero)


def power(base: Real, exponent: Real) -> Real:
    if not isinstance(exponent, Fraction) or isinstance(base, Infinity):
        raise Uncertified("a power needs a finite base and a rational exponent")
    if (index := exponent.denominator) > 1 and sign(base):
        require(index % 2 or sign(base) > 0, "a negative number has no such real power")
        if not isinstance(base, Fraction):
            raise Uncertified("a root of an irrational number")
        spend(100 * index)
        low, high = sorted([ZERO, base + signum(base)])
        base = Ratio(X, (ONE,), Root((-base, *[ZERO] * (index - 1), ONE), low, high))
    result: Real = ONE
    for bit in f"{abs(exponent.numerator):b}":
        result = multiply(multiply(result, result), base if bit == "1" else ONE)
    return divide(ONE, result) if exponent < 0 else result


def log(x: Real) -> Real:
    require(sign(x) > 0, "only a positive number has a logarithm")
    if not isinstance(x, Fraction):
        raise Uncertified("the logarithm of an irrational number")
    parts = ((x.numerator, ONE), (x.denominator, -ONE))
    return total(Sum(ZERO, {Log(n): share}) for n, share in parts if n > 1)


def root(f: Poly, low: Fraction, high: Fraction) -> Real:
    """The one distinct root in the closed interval."""
    require(f and low <= high, "root needs a polynomial that is not 0, and its ends in order")
    ends = [x for x in {low, high} if not p.at(f, x)]
    inside = count_roots(f, low, high) if low < high else 0
    require(len(ends) + inside == 1, "root needs exactly one root between its ends")
    simple = p.divided(f, p.remainders(f, p.derivative(f))[-1])[0]
    return ends[0] if ends else ratio(X, (ONE,), Root(simple, low, high))


def value_at(f: Poly, x: Real) -> Real:
    if isinstance(x, Ratio) and x.bottom == (ONE,):
        return ratio(p.composed(f, x.top), x.bottom, x.point)
    result: Real = ZERO
    for coefficient in reversed(f):
        result = add(multiply(result, x), coefficient)
    return result


def sign(x: Real) -> int:
    if isinstance(x, Ratio):
        return x.point.sign(x.top) * x.point.sign(x.bottom)
    if not isinstance(x, Sum):
        return x.direction if isinstance(x, Infinity) else signum(x)
    for terms in (8, 32, 64, 128, 256, 512, 1024):
        bounds = [(c, *atom.enclose(terms)[:: signum(c)]) for atom, c in x.terms.items()]
        if x.constant + p.dot((c, low) for c, low, _ in bounds) > 0:
            return 1
        if x.constant + p.dot((c, high) for c, _, high in bounds) < 0:
            return -1
        if terms == 32 and not isinstance(x := _simplest(x), Sum):
            return sign(x)
    raise Uncertified("two irrational values are not shown to be equal, nor to differ")


def _simplest(x: Real) -> Real:
    while isinstance(whole := x, Sum):
        forms = (atom.simplified(whole) for atom in whole.terms)
        if (x := next((form for form in forms if form is not whole), whole)) is whole:
            break
    return x


def compare(a: Real, b: Real) -> int:
    if isinstance(a, Infinity) and isinstance(b, Infinity) and a.direction == b.direction:
        if a.diverges and b.diverges:
            raise Uncertified("two values that diverge the same way do not compare")
        return 0
    for x, y, order in ((a, b, 1), (b, a, -1)):
        is_bare = isinstance(y, Ratio) and (y.top, y.bottom) == (X, (ONE,))
        if is_bare and isinstance(point := getattr(y, "point", None), Root):
            if isinstance(x, Sum | Infinity) or getattr(x, "point", None) == point:
                continue
            # Between its ends, a root's polynomial tells on which side of it any number lies.
            f, low, high = point.f, point.low, point.high
            if compare(x, low) <= 0 or compare(x, high) >= 0:
                return order if compare(x, low) > 0 else -order
            return order * sign(value_at(f, x)) * signum(p.at(f, high))
    return sign(subtract(a, b))


def greatest(values: Sequence[Real], direction: int = 1) -> Real:
    """The greatest; or the least, for the direction -1. Of nothing, it is the opposite infinity."""
    infinite = [x for x in values if isinstance(x, Infinity)]
    contenders = [x for x in values if not isinstance(x, Infinity)]
    infinite.sort(key=lambda x: (x.direction != direction, not x.diverges))
    if not contenders or (infinite and infinite[0].direction == direction):
        return infinite[0] if infinite else Infinity(-direction)
    return reduce(lambda a, b: b if compare(b, a) == direction else a, contenders)


def sign_beside(f: Poly, x: Real, side: int) -> int:
    """The sign just to the right of x, for the side 1, or just to its left, for -1."""
    if f and isinstance(x, Infinity):
        return signum(f[-1]) * (x.direction if len(f) % 2 == 0 else 1)
    turn = 1
    while f and not (found := sign(value_at(f, x))):
        f, turn = p.derivative(f), turn * side
    return turn * found if f else 0


def count_roots(f: Poly, low: Real, high: Real, *, odd: bool = False) -> int:
    """By Sturm's theorem, the distinct roots strictly between the ends, or those of odd order."""
    if isinstance(low, Fraction) and isinstance(high, Fraction) and not p.may_vanish(f, low, high):
        return 0
    sequence = p.remainders(f, p.derivative(f))
    before, after = (
        sum(a != b for a, b in pairwise(sign_beside(g, x, side) for g in sequence))
        for x, side in ((low, 1), (high, -1))
    )
    # The last of the sequence has each root of f, with an order that is less by one.
    even = count_roots(sequence[-1], low, high, odd=True) if odd and before > after else 0
    return before - after - even
