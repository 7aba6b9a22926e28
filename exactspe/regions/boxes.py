"""The region of one unknown that is known only by its enclosure.

It serves where values are not algebraic in the unknown. No sign narrows it: one that the enclosure
cannot settle is undecided, and the box is halved.
"""

from typing import Self

from exactspe.errors import Undecided
from exactspe.numbers.rationals import rational_between, rational_hull
from exactspe.numbers.real import Infinity, Real
from exactspe.numbers.sums import Anywhere
from exactspe.regions.region import Region


class Box(Region):
    def __init__(self, lower: Real, upper: Real) -> None:
        self.lower = lower
        self.upper = upper

    @property
    def is_bounded(self) -> bool:
        return not isinstance(self.lower, Infinity) and not isinstance(self.upper, Infinity)

    def unknown(self) -> Real:
        """What is proved of this number holds for each number of the box, its ends included."""
        if not self.is_bounded:
            raise Undecided("an unbounded range has no enclosure")
        return Anywhere(rational_hull(self.lower)[0], rational_hull(self.upper)[1]).as_real()

    def sample(self) -> list[Real]:
        return [rational_between(self.lower, self.upper)]

    def rest(self) -> list[Self]:
        """The halves, for a run that was undecided."""
        (middle,) = self.sample()
        return [type(self)(self.lower, middle), type(self)(middle, self.upper)]
