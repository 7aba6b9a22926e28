"""Numbers that depend on one real parameter.

A computation is run once, with the parameter as a symbol that has a rational `sample` value. Each
sign is read at the sample, and leaves in the `Trace` a guard: a polynomial in the parameter whose
roots are the only places where that sign can change. The run is therefore the same, step for step,
for every parameter value between the two guard roots that are nearest to the sample.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable

from flint import fmpq, fmpq_mpoly, fmpq_poly

from exactspe.budget import spend
from exactspe.errors import Undecided
from exactspe.numbers import annihilators
from exactspe.numbers.algebraic import Algebraic, annihilator
from exactspe.numbers.annihilators import P, X, lift, lower
from exactspe.numbers.polynomials import evaluate
from exactspe.numbers.real import ZERO, Number, Real, is_zero, order, sign
from exactspe.numbers.sums import closed

_ONE = fmpq_poly([1])
_NOT_ALGEBRAIC = "the values are not rational or algebraic functions of the parameter"


class OnBoundary(Exception):
    """The sample is a root of a guard, so the run speaks for no interval around it."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace


class Trace:
    """The guards that one run has left."""

    def __init__(self, sample: fmpq) -> None:
        self.sample = sample
        self.guards: dict[str, fmpq_poly] = {}
        # Backward induction compares the same few objects very often. Each entry keeps its
        # operands alive, so that their ids stay theirs.
        self.orders: dict[tuple[int, int], tuple[int, Real, Real]] = {}

    def parameter(self) -> RationalFunction:
        return RationalFunction(self, fmpq_poly([0, 1]), _ONE)

    def guard(self, polynomial: fmpq_poly) -> fmpq:
        """Record a polynomial that is not zero, and return its value at the sample."""
        value = polynomial(self.sample)
        if polynomial.degree() > 0:
            if not value:
                raise OnBoundary(self)
            monic = polynomial / polynomial.leading_coefficient()
            self.guards.setdefault(str(monic.coeffs()), monic)
        return value


class Parametric(Number):
    """An algebraic function of the parameter of a `Trace`."""

    __slots__ = ()
    trace: Trace

    @abstractmethod
    def at_sample(self) -> Real: ...

    @abstractmethod
    def annihilator(self) -> fmpq_mpoly:
        """An irreducible polynomial in x and p that vanishes at x = this function of p."""

    def _check_trace(self, other: Parametric) -> None:
        if other.trace is not self.trace:
            raise Undecided("the values depend on two continuous parameters at once")

    def _combine(
        self,
        other: Real,
        operation: Callable[[Real, Real], Real],
        vanishing: Callable[[fmpq_mpoly, fmpq_mpoly], fmpq_mpoly],
    ) -> Real:
        value, polynomial = self._describe(other)
        result = operation(self.at_sample(), value)
        return branch_through(self.trace, vanishing(self.annihilator(), polynomial), result)

    def _describe(self, other: Real) -> tuple[Real, fmpq_mpoly]:
        if isinstance(other, Parametric):
            self._check_trace(other)
            return other.at_sample(), other.annihilator()
        if isinstance(other := closed(other), (fmpq, Algebraic)):
            return other, annihilator(other)
        raise Undecided(_NOT_ALGEBRAIC)

    def plus(self, other: Real) -> Real:
        return self._combine(other, lambda a, b: a + b, annihilators.of_sum)

    def times(self, other: Real) -> Real:
        if is_zero(other):
            return ZERO
        return self._combine(other, lambda a, b: a * b, annihilators.of_product)

    def order(self, other: Real) -> int:
        value, polynomial = self._describe(other)
        meeting = annihilators.eliminate(self.annihilator(), polynomial, "x")
        # Two branches of one curve can meet only where `branch_through` has already put a guard.
        if not meeting.is_zero():
            self.trace.guard(lower(meeting))
        return order(self.at_sample(), value)


class RationalFunction(Parametric):
    """A quotient of coprime polynomials in the parameter, which is not constant."""

    __slots__ = ("denominator", "numerator", "trace")
    rank = 3

    def __init__(self, trace: Trace, numerator: fmpq_poly, denominator: fmpq_poly) -> None:
        self.trace = trace
        self.numerator = numerator
        self.denominator = denominator

    def at_sample(self) -> Real:
        return self.numerator(self.trace.sample) / self.trace.guard(self.denominator)

    def annihilator(self) -> fmpq_mpoly:
        return X * lift(self.denominator, P) - lift(self.numerator, P)

    def plus(self, other: Real) -> Real:
        top, bottom = self.numerator, self.denominator
        if isinstance(other, fmpq):
            return RationalFunction(self.trace, top + bottom * other, bottom)
        if not isinstance(other, RationalFunction):
            return super().plus(other)
        self._check_trace(other)
        if bottom == other.denominator:
            return quotient(self.trace, top + other.numerator, bottom)
        crossed = top * other.denominator + other.numerator * bottom
        return quotient(self.trace, crossed, bottom * other.denominator)

    def times(self, other: Real) -> Real:
        top, bottom = self.numerator, self.denominator
        if isinstance(other, fmpq):
            return RationalFunction(self.trace, top * other, bottom) if other else ZERO
        if not isinstance(other, RationalFunction):
            return super().times(other)
        self._check_trace(other)
        return quotient(self.trace, top * other.numerator, bottom * other.denominator)

    def reciprocal(self) -> Real:
        return quotient(self.trace, self.denominator, self.numerator)

    def sign(self) -> int:
        spend(10 + 2 * self.numerator.degree(), "comparing functions of a parameter")
        return sign(self.trace.guard(self.numerator)) * sign(self.trace.guard(self.denominator))

    def order(self, other: Real) -> int:
        if other is self:
            return 0
        if not isinstance(other, (fmpq, RationalFunction)):
            return super().order(other)
        pair = id(self), id(other)
        if pair not in self.trace.orders:
            self.trace.orders[pair] = sign(self - other), self, other
        return self.trace.orders[pair][0]


class AlgebraicFunction(Parametric):
    """The branch of an irreducible plane curve that has the given value at the sample."""

    __slots__ = ("_curve", "_value", "trace")
    rank = 4

    def __init__(self, trace: Trace, curve: fmpq_mpoly, value: Real) -> None:
        self.trace = trace
        self._curve = curve
        self._value = value

    def at_sample(self) -> Real:
        return self._value

    def annihilator(self) -> fmpq_mpoly:
        return self._curve

    def reciprocal(self) -> Real:
        return branch_through(self.trace, annihilators.of_reciprocal(self._curve), 1 / self._value)

    def sign(self) -> int:
        return self.order(ZERO)


def quotient(trace: Trace, numerator: fmpq_poly, denominator: fmpq_poly) -> Real:
    """The rational function in lowest terms, or the rational that it is."""
    size = numerator.degree() + denominator.degree()
    spend(8 + size * (1 + numerator.numer().height_bits() // 64), "computing with a parameter")
    if denominator.degree() > 0 and (common := numerator.gcd(denominator)).degree() > 0:
        numerator, denominator = numerator // common, denominator // common
    if (scale := denominator.leading_coefficient()) != 1:
        numerator, denominator = numerator / scale, denominator / scale
    if numerator.degree() < 1 and denominator.degree() < 1:
        return numerator[0]
    return RationalFunction(trace, numerator, denominator)


def separate_branches(trace: Trace, curve: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The curve's irreducible factors, with guards wherever a branch ends or meets another."""
    factors = [factor for factor, _ in curve.factor()[1]]
    for index, factor in enumerate(factors):
        trace.guard(annihilators.leading_coefficient(factor))
        if annihilators.degree(factor) > 1:
            trace.guard(lower(annihilators.eliminate(factor, factor.derivative("x"), "x")))
        for other in factors[:index]:
            trace.guard(lower(annihilators.eliminate(factor, other, "x")))
    return [factor for factor in factors if annihilators.degree(factor) > 0]


def branch_through(trace: Trace, curve: fmpq_mpoly, value: Real) -> Real:
    """The function of the parameter that follows the curve, and is `value` at the sample."""
    for factor in separate_branches(trace, curve):
        if not is_zero(evaluate(lower(factor.subs({"p": trace.sample})).coeffs(), value)):
            continue
        if factor.degrees()[2] == 0:
            return value
        if annihilators.degree(factor) > 1:
            return AlgebraicFunction(trace, factor, value)
        slope = annihilators.leading_coefficient(factor)
        return quotient(trace, -lower(factor.subs({"x": 0})), slope)
    raise OnBoundary(trace)
