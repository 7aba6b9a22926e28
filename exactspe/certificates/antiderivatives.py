"""The evidence for a hyperbolic value in closed form, by Hermite's reduction."""

from typing import Any

from flint import fmpq, fmpq_poly

from exactspe.budget import spend
from exactspe.numbers.polynomials import Polynomial, inverse_modulo

_MAX_DEGREE = 400


def coefficient_texts(polynomial: Polynomial) -> list[str]:
    return list(map(str, polynomial.coeffs()))


def antiderivative(top: fmpq_poly, bottom: fmpq_poly, k: fmpq) -> dict[str, Any] | None:
    """That of b u^(b-1) G(u^a), for G = top/bottom and k = a/b, if its logarithms are rational."""
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    if k.p * max(top.degree(), bottom.degree()) + k.q > _MAX_DEGREE:
        return None
    stretch = fmpq_poly([0, 1]) ** int(k.p)
    top, bottom = k.q * top(stretch).left_shift(int(k.q) - 1), bottom(stretch)
    spend(bottom.degree() ** 3, "integrating a generating function")
    above, below, logs = (top // bottom).integral(), fmpq_poly([1]), []
    for factor, order in bottom.factor()[1]:
        block, slope = factor**order, factor.derivative()
        part = top * inverse_modulo(bottom // block, block) % block
        for power in range(order - 1, 0, -1):
            exact = -part * inverse_modulo(power * slope, factor) % factor
            above, below = above * factor**power + exact * below, below * factor**power
            part = (part + power * exact * slope) // factor - exact.derivative()
        share, rest = divmod(part, slope)
        if rest or share.degree() > 0:
            return None
        logs.append({"factor": str(share[0]), "of": coefficient_texts(factor)})
    return {
        "numerator": coefficient_texts(above),
        "denominator": coefficient_texts(below),
        "logs": logs,
    }
