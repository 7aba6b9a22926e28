"""Transcendental numbers, as algebraic combinations of atoms that can be enclosed.

Equal atoms cancel, which proves ties; enclosures prove strict signs. Atoms of one `Family` may
also be rewritten together, as log 6 = log 2 + log 3 is, and that is tried only when an enclosure
fails to show a sign. What is left after both is undecided.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TypeAlias

from flint import arb, ctx, fmpq

from exactspe.budget import spend
from exactspe.errors import LimitReached, Undecided
from exactspe.numbers.algebraic import Algebraic
from exactspe.numbers.rationals import simplest_between
from exactspe.numbers.real import ONE, ZERO, Number, Real, ball, is_zero

MAX_BITS = 1 << 15
_FIRST_BITS = 48
_BITS_BEFORE_CLOSING = 192
# Where a number is only known to lie in an interval, more bits would tighten nothing.
_is_coarse = ContextVar("is_coarse", default=False)

Terms: TypeAlias = Mapping["Atom", Real]


class Family:
    """Atoms among which exact relations may hold."""

    def merge(self, terms: Terms) -> Real | None:
        """The same combination after cheap cancellations, or None if there are none."""
        return None

    def close(self, terms: Terms) -> Real | None:
        """The same combination in its plainest exact form, or None if it is in that form."""
        return None


class Atom(ABC):
    """A real number with a rigorous enclosure. Atoms with equal keys are equal."""

    family: Family | None = None

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self._hash = hash(key)
        self._enclosure: tuple[int, arb] | None = None

    @abstractmethod
    def enclose(self, bits: int) -> arb:
        """A rigorous enclosure. The working precision is already set to `bits`."""

    def ball(self, bits: int) -> arb:
        if self._enclosure is None or self._enclosure[0] < bits:
            with ctx.workprec(bits):
                self._enclosure = bits, self.enclose(bits)
        return self._enclosure[1]

    def as_real(self) -> Sum:
        return Sum(ZERO, {self: ONE})

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Atom) and self.key == other.key


class Applied(Atom):
    """A named function of other numbers, about which nothing is known but its enclosure."""

    def __init__(self, name: str, operands: tuple[Real, ...], apply: Callable[..., arb]) -> None:
        keys = [key_of(operand) for operand in operands]
        super().__init__((name, frozenset(keys) if name == "product" else tuple(keys)))
        self.name = name
        self.operands = operands
        self._apply = apply
        self.depth: int = 1 + max(map(_depth, operands), default=0)
        if self.depth > 100:
            raise LimitReached("an irrational expression would pass the limit of 100 levels")

    def enclose(self, bits: int) -> arb:
        return self._apply(*(ball(operand, bits) for operand in self.operands))


class Anywhere(Atom):
    """One unknown number between two rationals."""

    def __init__(self, lower: fmpq, upper: fmpq) -> None:
        super().__init__(object())
        self.lower = lower
        self.upper = upper

    def enclose(self, bits: int) -> arb:
        return arb(self.lower).union(arb(self.upper))


@contextmanager
def anywhere(lower: fmpq, upper: fmpq) -> Iterator[Real]:
    """An `Anywhere`, for a block. What the block proves of it holds for each number there."""
    token = _is_coarse.set(True)
    try:
        yield Anywhere(lower, upper).as_real()
    finally:
        _is_coarse.reset(token)


class Sum(Number):
    """An algebraic constant, plus atoms with algebraic coefficients."""

    rank = 2

    def __init__(self, constant: Real, terms: Terms) -> None:
        self.constant = constant
        self.terms = terms

    @cached_property
    def key(self) -> Hashable:
        terms = frozenset((atom, key_of(factor)) for atom, factor in self.terms.items())
        return key_of(self.constant), terms

    def plus(self, other: Real) -> Real:
        if not isinstance(other, Sum):
            return Sum(self.constant + other, self.terms)
        spend(3 + len(other.terms) + len(self.terms) // 16, "adding irrational values")
        terms = dict(self.terms)
        for atom, factor in other.terms.items():
            terms[atom] = terms[atom] + factor if atom in terms else factor
            if is_zero(terms[atom]):
                del terms[atom]
        return combination(self.constant + other.constant, terms)

    def times(self, other: Real) -> Real:
        if is_zero(other):
            return ZERO
        if not isinstance(other, Sum):
            spend(3 + len(self.terms), "scaling an irrational value")
            terms = {atom: factor * other for atom, factor in self.terms.items()}
            return Sum(self.constant * other, terms)
        left, right = closed(self), closed(other)
        if not (isinstance(left, Sum) and isinstance(right, Sum)):
            return left * right
        for dividend, inverse in ((left, right), (right, left)):
            if (quotient := _exact_quotient(dividend, inverse)) is not None:
                return quotient
        return Applied("product", (left, right), arb.__mul__).as_real()

    def reciprocal(self) -> Real:
        value = closed(self)
        if not isinstance(value, Sum):
            return 1 / value
        return Applied("reciprocal", (value,), lambda x: 1 / x).as_real()

    def ball(self, bits: int) -> arb:
        spend(len(self.terms) * (2 + bits // 64), "enclosing an irrational value")
        with ctx.workprec(bits):
            result = ball(self.constant, bits)
            for atom, factor in self.terms.items():
                result += ball(factor, bits) * atom.ball(bits)
            return result

    def sign(self) -> int:
        if found := _sign_of_ball(self.ball(_FIRST_BITS)):
            return found
        value = _rewritten(self, lambda family, terms: family.merge(terms))
        bits = _FIRST_BITS if _is_coarse.get() else _BITS_BEFORE_CLOSING
        if found := _sign_of_ball(ball(value, bits)):
            return found
        value = closed(value)
        if isinstance(value, fmpq):
            return (value > 0) - (value < 0)
        return value._sign_by_precision() if isinstance(value, Sum) else value.sign()

    def _sign_by_precision(self) -> int:
        if _is_coarse.get():
            if found := _sign_of_ball(self.ball(_FIRST_BITS)):
                return found
            raise Undecided("a sign could not be settled for a whole stretch of the parameter")
        bits, radius = _BITS_BEFORE_CLOSING, None
        while bits <= MAX_BITS:
            enclosure = self.ball(bits)
            if found := _sign_of_ball(enclosure):
                return found
            if radius is not None and not 2 * enclosure.rad() < radius:
                raise Undecided("a sign could not be settled: its enclosure does not tighten")
            bits, radius = 2 * bits, enclosure.rad()
        raise Undecided(
            f"a sign could not be settled: two irrational values agree to {bits // 2} bits, "
            "and no exact test shows them equal"
        )


def combination(constant: Real, terms: Terms) -> Real:
    """The constant plus the terms, none of which has a zero coefficient."""
    return Sum(constant, terms) if terms else constant


def closed(value: Real) -> Real:
    """The same value with every known exact relation applied, as far as the limits allow."""
    # Twice, because closing a series yields logarithms, which have relations of their own.
    for _ in range(2):
        value = _rewritten(value, lambda family, terms: family.close(terms))
    return value


def key_of(value: Real) -> Hashable:
    """A key that is equal only for equal numbers."""
    if isinstance(value, fmpq):
        return int(value.p), int(value.q)
    if isinstance(value, (Algebraic, Sum)):
        return value.key
    raise Undecided("a value is not a rational or algebraic function of the parameter")


def _rewritten(value: Real, rewrite: Callable[[Family, Terms], Real | None]) -> Real:
    if not isinstance(value, Sum):
        return value
    by_family: dict[Family | None, dict[Atom, Real]] = {}
    for atom, factor in value.terms.items():
        by_family.setdefault(atom.family, {})[atom] = factor
    result = value.constant
    for family, terms in by_family.items():
        replacement = None if family is None else rewrite(family, terms)
        result = result + (Sum(ZERO, terms) if replacement is None else replacement)
    return result


def _exact_quotient(dividend: Sum, inverse: Sum) -> Real | None:
    """The product, if `inverse` is a multiple of 1/x and `dividend` is a multiple of x."""
    (atom, scale), *others = inverse.terms.items()
    if others or not is_zero(inverse.constant):
        return None
    if not (isinstance(atom, Applied) and atom.name == "reciprocal"):
        return None
    divisor = atom.operands[0]
    assert isinstance(divisor, Sum)
    candidates = [dividend.terms[a] / c for a, c in divisor.terms.items() if a in dividend.terms]
    guess = (dividend.ball(128) / divisor.ball(128)).mid()
    if guess.is_finite():
        near, slack = guess.fmpq(), fmpq(1, 10**12)
        candidates.append(simplest_between(near - slack, near + slack))
    for ratio in candidates:
        if is_zero(closed(dividend - ratio * divisor)):
            return ratio * scale
    return None


def _depth(value: Real) -> int:
    atoms = value.terms if isinstance(value, Sum) else ()
    return max((atom.depth for atom in atoms if isinstance(atom, Applied)), default=0)


def _sign_of_ball(enclosure: arb) -> int:
    return 1 if enclosure > 0 else -1 if enclosure < 0 else 0
