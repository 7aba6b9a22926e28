"""The reference engine's evaluator: a stream's value by sympy, in the plainest way.

It shares the model and the final comparison of numbers with the fast engine, and nothing between.
"""

from collections.abc import Callable

import sympy
from flint import arb, fmpq
from sympy.integrals.rationaltools import ratint
from sympy.polys.matrices import DomainMatrix

from exactspe.budget import spend
from exactspe.errors import LimitReached, Undecided
from exactspe.model.discount import Discount
from exactspe.numbers.polynomials import evaluate
from exactspe.numbers.real import ZERO, Infinity, Real, ball, total
from exactspe.numbers.sums import Atom
from exactspe.numbers.symbolic import from_sympy, to_sympy
from exactspe.solvers.evaluation.chain import Chain
from exactspe.solvers.evaluation.stream import Stream
from exactspe.solvers.evaluation.value import Oscillates

MAX_STATES = 40
Z = sympy.Symbol("z")
_FUNCTIONS = sympy.QQ.frac_field(Z)
_MAX_TERMS = 256


def exact(value: Real) -> sympy.Rational:
    if not isinstance(value, fmpq):
        raise Undecided("the reference engine needs a model whose numbers are rational")
    return to_sympy(value)


def generating_function(stream: Stream) -> sympy.Expr:
    """G(z), in lowest terms."""
    functions = stream.chain.remember("sympy functions", lambda: _solve(stream.chain))
    later = sum(
        (exact(weight) * functions[state] for state, weight in stream.weights), sympy.S.Zero
    )
    earlier = sum(exact(reward) * Z**delay for delay, reward in enumerate(stream.prefix))
    spend(1000 + 50 * len(stream.prefix) ** 2, "evaluating in sympy")
    return _FUNCTIONS.to_sympy(_FUNCTIONS.from_sympy(earlier + Z ** len(stream.prefix) * later))


def worth(stream: Stream, discount: Discount) -> Real:
    function = generating_function(stream)
    numerator, denominator = polynomials(function)
    if discount.length is not None:
        return _weighed(series(function, discount.length), discount)
    if denominator.degree() == 0:
        return _weighed(series(function, 1 + max(0, numerator.degree())), discount)
    if discount.delta is not None and discount.is_summable:
        first = from_sympy(function.subs(Z, 0))
        return first + discount.beta * (value_at(function, discount.delta) - first)
    if (discount.delta is not None or discount.k is not None) and denominator.eval(1) == 0:
        return Infinity(int(sympy.sign(laurent(function, -1))), divergent=True)
    dies_out = not any(factor.is_cyclotomic for factor, _ in denominator.factor_list()[1])
    if discount.delta is not None:
        if not dies_out:
            raise Oscillates
        first = from_sympy(function.subs(Z, 0))
        return first + discount.beta * (from_sympy(function.subs(Z, 1)) - first)
    if isinstance(discount.k, fmpq):
        integral = _integral(function, exact(discount.k))
        if integral is not None:
            return from_sympy(integral)
    if not (stream.dies_out and discount.never_rises):
        raise Undecided("the reference engine cannot sum this stream")
    return _PartialSum(function, _tail_bound(stream), discount).as_real()


def polynomials(function: sympy.Expr) -> tuple[sympy.Poly, sympy.Poly]:
    """The numerator and the denominator, in lowest terms."""
    numerator, denominator = sympy.fraction(sympy.cancel(function))
    return sympy.Poly(numerator, Z, domain="QQ"), sympy.Poly(denominator, Z, domain="QQ")


def value_at(function: sympy.Expr, point: Real) -> Real:
    top, bottom = (
        evaluate([from_sympy(c) for c in reversed(part.all_coeffs())], point)
        for part in polynomials(function)
    )
    return top / bottom


def series(function: sympy.Expr, count: int) -> list[sympy.Rational]:
    """The first Taylor coefficients at 0, by long division."""
    top, bottom = (part.all_coeffs()[::-1] for part in polynomials(function))
    spend(40 * count * len(bottom), "evaluating in sympy")
    terms: list[sympy.Rational] = []
    for index in range(count):
        known = sum(a * b for a, b in zip(bottom[1:], reversed(terms), strict=False))
        terms.append(((top[index] if index < len(top) else 0) - known) / bottom[0])
    return terms


def laurent(function: sympy.Expr, order: int) -> sympy.Rational:
    """The coefficient of (1 - z)^order, for a function with at worst a simple pole at 1."""
    return series(Z * function.subs(Z, 1 - Z), order + 2)[-1]


def _solve(chain: Chain) -> list[sympy.Expr]:
    size = len(chain.rows)
    if size > MAX_STATES:
        raise LimitReached(f"the reference engine is limited to {MAX_STATES} states")
    spend(3000 + 300 * size * size, "evaluating in sympy")
    system = (sympy.eye(size) - Z * _transitions(chain)).row_join(_rewards(chain))
    reduced, _ = DomainMatrix.from_Matrix(system).convert_to(_FUNCTIONS).rref()
    return list(reduced.to_Matrix()[:, size])


def _transitions(chain: Chain) -> sympy.Matrix:
    matrix = sympy.zeros(len(chain.rows))
    for state, row in enumerate(chain.rows):
        for target, chance in row:
            matrix[state, target] = exact(chance)
    return matrix


def _rewards(chain: Chain) -> sympy.Matrix:
    return sympy.Matrix([exact(reward) for reward in chain.rewards])


def _weighed(rewards: list[sympy.Rational], discount: Discount) -> Real:
    return total(discount.weight(t) * from_sympy(r) if r else ZERO for t, r in enumerate(rewards))


def _integral(function: sympy.Expr, k: sympy.Rational) -> sympy.Expr | None:
    """The integral of G(x^k) over [0, 1], where its poles are simple enough for sympy."""
    if max(k.p, k.q) > 12:
        return None
    integrand = sympy.cancel(k.q * Z ** (k.q - 1) * function.subs(Z, Z**k.p))
    if any(factor.degree() > 2 for factor, _ in polynomials(integrand)[1].factor_list()[1]):
        return None
    spend(50_000, "evaluating in sympy")
    parts = sympy.Add.make_args(sympy.apart(integrand, Z))
    # No pole lies in [0, 1], so each logarithm's argument keeps one sign there.
    antiderivative = sympy.Add(*(ratint(part, Z, real=True) for part in parts)).replace(
        sympy.log, lambda inner: sympy.log(inner * sympy.sign(inner.subs(Z, 0)))
    )
    return antiderivative.subs(Z, 1) - antiderivative.subs(Z, 0)


def _tail_bound(stream: Stream) -> Callable[[int], sympy.Rational]:
    """The sum of the sizes of all rewards from a given delay on, for a stream that dies out."""
    chain = stream.chain
    sizes = Chain(chain.rows, [abs(reward) for reward in chain.rewards])
    prefix = tuple(abs(reward) for reward in stream.prefix)
    function = generating_function(Stream(prefix, sizes, stream.weights))
    return lambda delay: function.subs(Z, 1) - sum(series(function, delay))


class _PartialSum(Atom):
    def __init__(
        self, function: sympy.Expr, tail: Callable[[int], sympy.Rational], discount: Discount
    ) -> None:
        super().__init__(("partial sum", function, discount.key))
        self._function = function
        self._tail = tail
        self._discount = discount

    def enclose(self, bits: int) -> arb:
        count = min(2 * bits, _MAX_TERMS)
        weights = [ball(self._discount.weight(delay), bits) for delay in range(count + 1)]
        rewards = (ball(from_sympy(reward), bits) for reward in series(self._function, count))
        partial = sum((w * r for w, r in zip(weights, rewards, strict=False)), arb(0))
        return partial + arb(
            0, (weights[-1] * ball(from_sympy(self._tail(count)), bits)).abs_upper()
        )
