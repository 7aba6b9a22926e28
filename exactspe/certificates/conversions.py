"""Between the engines' objects, the re-checker's, and a certificate's JSON."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly

from exactspe.errors import Undecided
from exactspe.model import discount as discounts
from exactspe.model.mdp import Action, Distribution, Model
from exactspe.model.policy import Policy, policy_by_name
from exactspe.numbers.algebraic import Algebraic, real_roots
from exactspe.numbers.polynomials import Polynomial
from exactspe.numbers.rationals import rational_hull
from exactspe.numbers.real import Real
from exactspe.recheck import model as plain
from exactspe.recheck import values

_SCALE = 10**12


def to_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_polynomial(coefficients: Sequence[Fraction]) -> fmpq_poly:
    return fmpq_poly([to_fmpq(coefficient) for coefficient in coefficients])


def to_discount(discount: values.Discount) -> discounts.Discount:
    beta, delta, k = map(to_fmpq, discount)
    return discounts.hyperbolic(k) if k else discounts.quasi_hyperbolic(beta, delta)


def to_model(model: plain.Model) -> Model:
    index = {state: number for number, state in enumerate(model.moves)}
    actions = tuple(
        tuple(
            Action(name, to_fmpq(reward), to_distribution(to, index))
            for name, (reward, to) in offered.items()
        )
        for offered in model.moves.values()
    )
    return Model(tuple(index), actions, to_distribution(model.start, index))


def to_distribution(row: plain.Row, index: Mapping[str, int]) -> Distribution:
    return tuple((index[state], to_fmpq(chance)) for state, chance in row.items())


def to_policy(policy: plain.Policy, model: Model) -> Policy:
    table = {s: {a: to_fmpq(x) for a, x in row.items()} for s, row in policy.items() if row}
    return policy_by_name(model, table)


def rational_text(value: Real) -> str:
    if not isinstance(value, fmpq):
        raise Undecided("a number here must be rational")
    return str(value)


def vector_json(model: Model, numbers: Iterable[tuple[int, Real]]) -> dict[str, str]:
    return {model.states[state]: rational_text(number) for state, number in numbers}


def coefficient_texts(polynomial: Polynomial) -> list[str]:
    return [rational_text(coefficient) for coefficient in polynomial.coeffs()]


def threshold_json(value: Real) -> str | dict[str, Any]:
    """A number in [0, 1), in an interval so narrow that no other crossing is likely in it."""
    if not isinstance(value, Algebraic):
        return rational_text(value)
    polynomial, scale = fmpq_poly(value.root.polynomial), _SCALE
    while True:
        lower, upper = rational_hull(value, 64 + scale.bit_length())
        low, high = fmpq((lower * scale).floor(), scale), fmpq((upper * scale).ceil(), scale)
        if high < 1 and len(real_roots(polynomial, low, high)) == 1:
            return {"polynomial": coefficient_texts(polynomial), "low": str(low), "high": str(high)}
        scale *= scale
