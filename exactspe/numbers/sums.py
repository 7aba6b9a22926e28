"""Transcendental numbers, as algebraic combinations of atoms that can be enclosed.

Equal atoms cancel, which proves ties; enclosures prove strict signs. Atoms of one `AtomGroup` may
also be rewritten together, as log 6 = log 2 + log 3 is, and that is tried only when an enclosure
fails to show a sign. What is left after both is undecided.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import TypeAlias

from flint import arb, fmpq

from exactspe.budget import spend
from exactspe.errors import LimitReached, Undecided
from exactspe.numbers.algebraic import Algebraic
from exactspe.numbers.rationals import simplest_between
from exactspe.numbers.real import (
    ONE,
    ZERO,
    Number,
    Real,
    ball,
    is_zero,
    sign,
    total,
    working_precision,
)

MAX_BITS = 1 << 15
_FIRST_BITS = 48
_BITS_BEFORE_CLOSING = 192
_MOST_JOINED_DEGREE = 16

Terms: TypeAlias = Mapping["Atom", Real]


class AtomGroup:
    """Atoms among which exact relations may hold."""

    def merge(self, terms: Terms) -> Real | None:
        """The same combination after cheap cancellations, or None if there are none."""
        return None

    def close(self, terms: Terms) -> Real | None:
        """The same combination in its plainest exact form, or None if it is in that form."""
        return None


class Atom(ABC):
    """A real number with a rigorous enclosure. Atoms with equal keys are equal.

    Past `useful_bits`, the enclosure tightens no further.
    """

    group: AtomGroup | None = None
    useful_bits = MAX_BITS

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self._hash = hash(key)
        self._enclosure: tuple[int, arb] | None = None

    @abstractmethod
    def enclose(self, bits: int) -> arb:
        """A rigorous enclosure. The working precision is already set to `bits`."""

    def ball(self, bits: int) -> arb:
        if self._enclosure is None or self._enclosure[0] < bits:
            with working_precision(bits):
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
        self.useful_bits = min(map(useful_bits, operands), default=MAX_BITS)
        self.depth: int = 1 + max(map(_depth, operands), default=0)
        if self.depth > 100:
            raise LimitReached("an irrational expression would pass the limit of 100 levels")

    def enclose(self, bits: int) -> arb:
        return self._apply(*(ball(operand, bits) for operand in self.operands))


class Anywhere(Atom):
    """One unknown number between two rationals. What is proved of it holds for each number there.

    If `is_open`, it is neither end.
    """

    useful_bits = _FIRST_BITS

    def __init__(self, lower: fmpq, upper: fmpq, *, is_open: bool = False) -> None:
        super().__init__(object())
        self.lower = lower
        self.upper = upper
        self.is_open = is_open

    def enclose(self, bits: int) -> arb:
        return arb(self.lower).union(arb(self.upper))


class Summand(Atom):
    """An algebraic term that is kept apart, since adding it in would multiply two large degrees."""

    def __init__(self, value: Algebraic) -> None:
        super().__init__(("summand", value.key))
        self.value = value
        self.group = _SUMMANDS

    def enclose(self, bits: int) -> arb:
        return self.value.ball(bits)


class _Summands(AtomGroup):
    def close(self, terms: Terms) -> Real:
        return total(atom.value * c for atom, c in terms.items() if isinstance(atom, Summand))


_SUMMANDS = _Summands()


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
        with working_precision(bits):
            result = ball(self.constant, bits)
            for atom, factor in self.terms.items():
                result += ball(factor, bits) * atom.ball(bits)
            return result

    def sign(self) -> int:
        if found := _sign_of_ball(self.ball(_FIRST_BITS)):
            return found
        value = _rewritten(self, lambda group, terms: group.merge(terms))
        if found := _sign_of_ball(ball(value, min(_BITS_BEFORE_CLOSING, useful_bits(value)))):
            return found
        value = closed(value)
        return value._sign_by_precision() if isinstance(value, Sum) else sign(value)

    def _sign_by_precision(self) -> int:
        most = useful_bits(self)
        bits = min(_BITS_BEFORE_CLOSING, most)
        while not (found := _sign_of_ball(self.ball(bits))) and 2 * bits <= most:
            bits *= 2
        if found := found or self._sign_between_ends():
            return found
        if most == _FIRST_BITS:
            raise Undecided("a sign could not be settled for a whole stretch of the parameter")
        raise Undecided(
            f"a sign could not be settled: two irrational values were enclosed to {bits} bits, "
            "and no exact test shows them equal"
        )

    def _sign_between_ends(self) -> int:
        """The sign of a line in one unknown number, though it be 0 at an open end; or else 0."""
        (atom, slope), *others = self.terms.items()
        if others or not isinstance(atom, Anywhere):
            return 0
        both = sum(sign(self.constant + slope * end) for end in (atom.lower, atom.upper))
        return sign(fmpq(both)) if abs(both) == 2 or atom.is_open else 0


def add(left: Real, right: Real) -> Real:
    """The sum, leaving apart the algebraic terms that only a tie would need to have joined."""
    algebraic = left.constant if isinstance(left, Sum) else left
    if isinstance(algebraic, Algebraic) and isinstance(right, Algebraic):
        degree = algebraic.generator.polynomial.degree() * right.generator.polynomial.degree()
        if degree > _MOST_JOINED_DEGREE and not algebraic.shares_field(right):
            direction = right.sign()
            size = right * direction
            assert isinstance(size, Algebraic)
            return left + Summand(size).as_real() * direction
    return left + right


def subtract(left: Real, right: Real) -> Real:
    return add(left, -right) if isinstance(right, Algebraic) else left - right


def useful_bits(value: Real) -> int:
    """The precision past which the value's enclosure tightens no further."""
    atoms = value.terms if isinstance(value, Sum) else ()
    return min((atom.useful_bits for atom in atoms), default=MAX_BITS)


def combination(constant: Real, terms: Terms) -> Real:
    """The constant plus the terms, none of which has a zero coefficient."""
    return Sum(constant, terms) if terms else constant


def closed(value: Real) -> Real:
    """The same value with every known exact relation applied, as far as the limits allow."""
    # Twice, because closing a series yields logarithms, which have relations of their own.
    for _ in range(2):
        value = _rewritten(value, lambda group, terms: group.close(terms))
    return value


def key_of(value: Real) -> Hashable:
    """A key that is equal only for equal numbers."""
    if isinstance(value, fmpq):
        return int(value.p), int(value.q)
    if isinstance(value, (Algebraic, Sum)):
        return value.key
    raise Undecided("a value is not a rational or algebraic function of the parameter")


def _rewritten(value: Real, rewrite: Callable[[AtomGroup, Terms], Real | None]) -> Real:
    if not isinstance(value, Sum):
        return value
    by_group: dict[AtomGroup | None, dict[Atom, Real]] = {}
    for atom, factor in value.terms.items():
        by_group.setdefault(atom.group, {})[atom] = factor
    result = value.constant
    for group, terms in by_group.items():
        replacement = None if group is None else rewrite(group, terms)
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
