"""The exact hyperbolic value of a stream, from its generating function.

With c = 1/k, the sum of r(t)/(1 + kt) is c times the integral of z^(c-1) G(z) over [0, 1].
Partial fractions and Hermite's reduction leave a rational, and one integral for each irreducible
factor of the denominator. Those are logarithms and arctangents where the factor has degree 1 or 2
after z = u^a, for k = a/b. The others stay as atoms, enclosed through the factor's complex roots.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from flint import acb, acb_poly, arb, fmpq, fmpq_poly

from exactspe.budget import spend
from exactspe.numbers.functions import atan, log, sqrt
from exactspe.numbers.polynomials import inverse_modulo, split_at_one
from exactspe.numbers.real import ONE, ZERO, Infinity, Real, sign, total, working_precision
from exactspe.numbers.sums import Atom

_Z = fmpq_poly([0, 1])
_MAX_SUBSTITUTED_DEGREE = 16
_MAX_SUBSTITUTED_POWER = 2_000
_MAX_ROOT_BITS = 4_096


def hyperbolic_value(numerator: fmpq_poly, denominator: fmpq_poly, k: fmpq) -> Real:
    """The infinite sum, for a bounded stream.

    >>> from exactspe.numbers.printing import exact_text
    >>> exact_text(hyperbolic_value(fmpq_poly([2]), fmpq_poly([2, -1]), fmpq(1)))
    '2*log(2)'
    """
    common = numerator.gcd(denominator)
    numerator, denominator = numerator // common, denominator // common
    if not denominator(1):
        return Infinity(sign(numerator(1) * split_at_one(denominator)[1]), divergent=True)
    return _integral(numerator, denominator, 1 / k)


def _integral(numerator: fmpq_poly, denominator: fmpq_poly, c: fmpq) -> Real:
    degree = denominator.degree()
    spend(100 + numerator.degree() + degree**3 // 10, "integrating a generating function")
    result: Real = _of_polynomial(numerator // denominator, c)
    for top, factor, power in partial_fractions(numerator, denominator):
        while power > 1:
            power -= 1
            slope = power * _Z * factor.derivative()
            exact = -top * inverse_modulo(slope, factor) % factor
            result += c * exact(1) / factor(1) ** power
            top = (top + exact * slope) // factor - c * exact - _Z * exact.derivative()
        result += _of_polynomial(top // factor, c) + _of_simple_fraction(top % factor, factor, c)
    return result


def partial_fractions(
    numerator: fmpq_poly, denominator: fmpq_poly
) -> Iterator[tuple[fmpq_poly, fmpq_poly, int]]:
    """Each top, factor and power, where the factors are irreducible and 1 at 0."""
    for factor, power in denominator.factor()[1]:
        factor = factor / factor[0]
        block = factor**power
        yield numerator * inverse_modulo(denominator // block, block) % block, factor, power


def _of_polynomial(rewards: fmpq_poly, c: fmpq) -> fmpq:
    return sum((reward * c / (delay + c) for delay, reward in enumerate(rewards.coeffs())), ZERO)


def _of_simple_fraction(top: fmpq_poly, factor: fmpq_poly, c: fmpq) -> Real:
    """The integral for an irreducible factor with constant term 1, and a top of lower degree."""
    if not top:
        return ZERO
    if c == 1:
        # The part that is a multiple of the derivative gives a logarithm, whatever the degree.
        share = top[factor.degree() - 1] / factor.derivative().leading_coefficient()
        rest = top - share * factor.derivative()
        logarithm = log(factor(1)) * share
        if factor.degree() <= 2:
            return logarithm + (_over_quadratic(factor) * rest[0] if rest else ZERO)
        return logarithm + _as_atoms(rest, factor, c)
    if c.q * factor.degree() <= _MAX_SUBSTITUTED_DEGREE and c.p <= _MAX_SUBSTITUTED_POWER:
        power = _Z ** int(c.q)
        return _integral(c.p * top(power).left_shift(int(c.p) - 1), factor(power), ONE)
    return _as_atoms(top, factor, c)


def _over_quadratic(factor: fmpq_poly) -> Real:
    """The integral of 1/factor over [0, 1], where it has no root."""
    _, linear, square = factor.coeffs()
    discriminant = linear * linear - 4 * square
    width = sqrt(abs(discriminant))
    at_one, at_zero = 2 * square + linear, linear
    if discriminant < 0:
        return (atan(at_one / width) - atan(at_zero / width)) * (2 / width)
    ratio = (at_one - width) * (at_zero + width) / ((at_one + width) * (at_zero - width))
    return log(ratio) * (1 / width)


def _as_atoms(top: fmpq_poly, factor: fmpq_poly, c: fmpq) -> Real:
    coefficients = tuple(factor.coeffs())
    return total(
        _RootSum(coefficients, power, c).as_real() * coefficient
        for power, coefficient in enumerate(top.coeffs())
    )


class _RootSum(Atom):
    """The hyperbolic value of the stream whose generating function is z^power/factor."""

    useful_bits = _MAX_ROOT_BITS

    def __init__(self, factor: tuple[fmpq, ...], power: int, c: fmpq) -> None:
        super().__init__(("root sum", str(factor), power, str(c)))
        self._factor = factor
        self._power = power
        self._c = c

    def enclose(self, bits: int) -> arb:
        bits = min(bits, _MAX_ROOT_BITS)
        # The atoms of one factor share the roots, and so each pays a part of their cost.
        spend((len(self._factor) + bits) * (1 + bits // 100), "enclosing a hyperbolic value")
        shares = _root_shares(self._factor, self._c, bits)
        return sum((share * root**self._power for root, share in shares), acb(0)).real


@lru_cache(maxsize=64)
def _root_shares(factor: tuple[fmpq, ...], c: fmpq, bits: int) -> list[tuple[acb, acb]]:
    """Each root, with what its term of the partial fractions of 1/factor is worth."""
    polynomial = fmpq_poly(list(factor))
    shares = []
    with working_precision(bits + 32):
        derivative = acb_poly(polynomial.derivative())
        # python-flint's stubs leave out the multiplicities.
        for root, _ in cast(list[tuple[acb, int]], polynomial.numer().complex_roots()):
            ratio = 1 / root
            if c == 1:
                series = -(1 - ratio).log() * root
            else:
                series = ratio.hypgeom_2f1(1, acb(c), acb(c + 1), abc=True, bc=True)
            shares.append((root, -series * ratio / derivative(root)))
    return shares
