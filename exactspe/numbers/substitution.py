"""The value of a polynomial at any exact real."""

from flint import fmpq, fmpq_poly

from exactspe.budget import spend
from exactspe.numbers.algebraic import Algebraic
from exactspe.numbers.parametric import RationalFunction, quotient
from exactspe.numbers.polynomials import Polynomial, evaluate
from exactspe.numbers.real import Real


def value_at(polynomial: Polynomial, point: Real) -> Real:
    """One flint composition where the point allows it, and Horner's rule elsewhere."""
    if isinstance(polynomial, fmpq_poly):
        spend(2 + polynomial.degree(), "evaluating a polynomial")
        if isinstance(point, fmpq):
            return polynomial(point)
        if isinstance(point, Algebraic) and point.coordinates.degree() == 1:
            return point.substituted_into(polynomial)
        if isinstance(point, RationalFunction) and point.denominator.is_one():
            return quotient(point.trace, polynomial(point.numerator), point.denominator)
    return evaluate(polynomial.coeffs(), point)
