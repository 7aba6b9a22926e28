"""A set of values of some unknowns, and how finitely many runs of a computation cover it.

A computation runs on numbers that belong to a region. Each sign that it asks for narrows the
region to a part on which the answer holds throughout, so the result holds at every point of what is
left. The parts that were split off are covered in the same way. Nothing is left to sampling.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from exactspe.budget import spend
from exactspe.errors import Undecided, unless_undecided
from exactspe.numbers.real import Number, Operand, Real, sign

T = TypeVar("T")
R = TypeVar("R", bound="Region")


class Region(ABC):
    """Each region serves one run, and its numbers mean nothing in another."""

    @abstractmethod
    def sample(self) -> Sequence[Real]:
        """A simple point of the region. Raises `Undecided` if none is found."""

    @abstractmethod
    def rest(self) -> Sequence[Any]:
        """The parts that the run has split off, each of its own kind. The last is covered first."""


def explore(region: R, compute: Callable[[R], T]) -> Iterator[tuple[R, T | Undecided]]:
    """Yield parts that partition the region, each with the result that holds on it."""
    pending = [region]
    while pending:
        spend(200, "covering a continuous range")
        part = pending.pop()
        result = unless_undecided(partial(compute, part))
        yield part, result
        pending += part.rest()


class Splitting(Number):
    """A number whose region is split to give it a sign. `<` and `<=` need no part for a tie."""

    __slots__ = ()
    splits = True

    @abstractmethod
    def leaning_sign(self, lean: int) -> int:
        """The sign, except that `lean` may stand for 0."""

    def sign(self) -> int:
        return self.leaning_sign(0)

    def __abs__(self) -> Real:
        return self * self.leaning_sign(1)

    def __lt__(self, other: Operand) -> bool:
        return leaning_sign(self - other, 1) < 0

    def __le__(self, other: Operand) -> bool:
        return not self > other

    def __gt__(self, other: Operand) -> bool:
        return leaning_sign(self - other, -1) > 0

    def __ge__(self, other: Operand) -> bool:
        return not self < other


def leaning_sign(value: Real, lean: int) -> int:
    """The sign of any number, except that `lean` may stand for 0."""
    return value.leaning_sign(lean) if isinstance(value, Splitting) else sign(value)
