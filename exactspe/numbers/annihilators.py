"""Polynomials that vanish at a sum, product, reciprocal or root of algebraic quantities.

An annihilator of a value is a polynomial in x and a parameter p that is zero at x = the value.
Algebraic numbers use those without p. The variable y is only ever eliminated.
"""

from math import isqrt

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from exactspe.budget import spend
from exactspe.errors import LimitReached

MAX_DEGREE = 2_000

_RING = fmpq_mpoly_ctx.get(("x", "y", "p"))
X, Y, P = _RING.gens()


def lift(polynomial: fmpq_poly | fmpz_poly, variable: fmpq_mpoly) -> fmpq_mpoly:
    """The univariate polynomial, in `X`, `Y` or `P`."""
    unit = variable.monomial(0)
    return _RING.from_dict(
        {
            tuple(power * exponent for exponent in unit): coefficient
            for power, coefficient in enumerate(fmpq_poly(polynomial).coeffs())
        }
    )


def lower(polynomial: fmpq_mpoly) -> fmpq_poly:
    """The polynomial, in which at most one variable occurs, as a univariate one."""
    coefficients = [fmpq(0)] * (int(polynomial.total_degree()) + 1)
    for powers, coefficient in polynomial.terms():
        coefficients[int(sum(powers))] = coefficient
    return fmpq_poly(coefficients)


def degree(annihilator: fmpq_mpoly) -> int:
    return int(annihilator.degrees()[0])


def eliminate(left: fmpq_mpoly, right: fmpq_mpoly, variable: str) -> fmpq_mpoly:
    """The resultant with respect to the named variable."""
    size = int(left.total_degree() * right.total_degree())
    _check_degree(size // 4)
    spend(50 + size**3 * (1 + _height_bits(left, right) // 64) // 50, "eliminating a variable")
    return left.resultant(right, variable)


def of_sum(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    _spend_on_joining(left, right)
    return eliminate(left.compose(Y, Y, P), right.compose(X - Y, Y, P), "y")


def of_product(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    _spend_on_joining(left, right)
    top = degree(right)
    quotient = _RING.from_dict({(x, top - x, p): c for (x, _, p), c in right.terms()})
    return eliminate(left.compose(Y, Y, P), quotient, "y")


def of_reciprocal(annihilator: fmpq_mpoly) -> fmpq_mpoly:
    top = degree(annihilator)
    return _RING.from_dict({(top - x, 0, p): c for (x, _, p), c in annihilator.terms()})


def of_root(annihilator: fmpq_mpoly, index: int) -> fmpq_mpoly:
    _check_degree(degree(annihilator) * index)
    return annihilator.compose(X**index, Y, P)


def leading_coefficient(annihilator: fmpq_mpoly) -> fmpq_poly:
    """The coefficient of the highest power of x, as a polynomial in p."""
    return lower(of_reciprocal(annihilator).subs({"x": 0}))


def _spend_on_joining(left: fmpq_mpoly, right: fmpq_mpoly) -> None:
    """With two high degrees, long coefficients cost far more than `eliminate` counts.

    The formula is fitted to timings of degrees 8 to 20, with coefficients of 20 and 117 bits.
    """
    low, high = sorted([degree(left), degree(right)])
    steps = low**4 * high**2 * isqrt(_height_bits(left, right) ** 3) // 4_000
    spend(steps, "eliminating a variable")


def _height_bits(left: fmpq_mpoly, right: fmpq_mpoly) -> int:
    return max(c.height_bits() for c in [*left.coeffs(), *right.coeffs()])


def _check_degree(size: int) -> None:
    if size > MAX_DEGREE:
        raise LimitReached(f"an algebraic number would pass the limit of degree {MAX_DEGREE}")
