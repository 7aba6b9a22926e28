"""Discount functions: the weight phi(t) of a reward at delay t."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import InputError
from exactspe.numbers.functions import power
from exactspe.numbers.real import ONE, ZERO, Infinity, Real, sign


class OutsideDomain(InputError):
    """A discount's parameter has a value for which the discount is not defined."""


class Discount(ABC):
    """Discounts with equal keys are the same. `never_rises` is set only where that is proved."""

    never_rises = True

    def __init__(self, *parameters: Real) -> None:
        is_plain = parameters and all(isinstance(value, fmpq) for value in parameters)
        self.key: Hashable = f"{type(self).__name__}{parameters}" if is_plain else object()
        self._weights: dict[int, Real] = {}

    def weight(self, delay: int) -> Real:
        if delay not in self._weights:
            spend(3, "weighing rewards")
            self._weights[delay] = self._weight(delay)
        return self._weights[delay]

    @abstractmethod
    def _weight(self, delay: int) -> Real: ...


class Geometric(Discount):
    """1, beta*delta, beta*delta^2, ...: quasi-hyperbolic, exponential, or undiscounted."""

    def __init__(self, beta: Real, delta: Real) -> None:
        super().__init__(beta, delta)
        self.beta = beta
        self.delta = delta
        self.is_consistent = isinstance(beta, fmpq) and beta == 1
        self.is_summable = not (isinstance(delta, fmpq) and delta == 1)

    def _weight(self, delay: int) -> Real:
        return self.beta * power(self.delta, fmpq(delay)) if delay else ONE


class Hyperbolic(Discount):
    """1/(1 + kt), with k > 0."""

    def __init__(self, k: Real) -> None:
        super().__init__(k)
        self.k = k

    def _weight(self, delay: int) -> Real:
        return 1 / (1 + self.k * delay)


class Finite(Discount):
    """The listed weights, and then 0."""

    def __init__(self, weights: Sequence[Real]) -> None:
        super().__init__(*weights)
        if any(sign(weight) < 0 or isinstance(weight, Infinity) for weight in weights):
            raise OutsideDomain("a discount's weights must be finite and never negative")
        self.weights = weights
        self.never_rises = all(a >= b for a, b in pairwise(weights))

    def _weight(self, delay: int) -> Real:
        return self.weights[delay] if delay < len(self.weights) else ZERO


class Formula(Discount):
    """Any other weights, given by a function that never returns a negative one."""

    def __init__(self, formula: Callable[[int], Real], *, never_rises: bool) -> None:
        super().__init__()
        self._formula = formula
        self.never_rises = never_rises

    def _weight(self, delay: int) -> Real:
        return self._formula(delay)


UNDISCOUNTED = Geometric(ONE, ONE)


def exponential(gamma: Real) -> Geometric:
    if not (gamma >= 0 and gamma < 1):
        hint = "; for 1, write `undiscounted`" if gamma == 1 else ""
        raise OutsideDomain(f"exponential(gamma) needs 0 <= gamma < 1{hint}")
    return Geometric(ONE, gamma)


def hyperbolic(k: Real) -> Discount:
    if (direction := sign(k)) < 0 or isinstance(k, Infinity):
        raise OutsideDomain("hyperbolic(k) needs a finite k >= 0")
    return Hyperbolic(k) if direction else UNDISCOUNTED


def quasi_hyperbolic(beta: Real, delta: Real) -> Geometric:
    if not all(value >= 0 and value <= 1 for value in (beta, delta)):
        raise OutsideDomain("quasi_hyperbolic(beta, delta) needs both between 0 and 1")
    # With beta = 0 nothing after the first step counts, which delta = 0 says without a divergence.
    return Geometric(beta, delta) if sign(beta) else Geometric(ONE, ZERO)


def is_exponential(discount: Discount) -> bool:
    return isinstance(discount, Geometric) and discount.is_consistent and discount.is_summable
