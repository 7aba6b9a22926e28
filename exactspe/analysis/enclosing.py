"""Deciding stretches of a parameter by enclosures, where the values are not rational in it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from flint import fmpq

from exactspe.errors import LimitReached, Undecided, unless_undecided
from exactspe.numbers.cells import Cell
from exactspe.numbers.rationals import rational_between, rational_hull
from exactspe.numbers.real import ONE, Infinity, Real
from exactspe.numbers.sums import Anywhere

T = TypeVar("T")
_NEAREST, _FARTHEST = fmpq(1, 100), fmpq(100)


class TooNarrow(Undecided):
    def __init__(self) -> None:
        super().__init__("enclosures do not decide this narrow stretch; --width narrows it further")


def refined_by_enclosures(
    cells: list[Cell[T]], compute: Callable[[Real], T], width: fmpq
) -> list[Cell[T]]:
    """The same partition, with its undecided intervals halved until they are decided or narrow."""
    return _Halving(compute, width).run(cells)


class _Halving(Generic[T]):
    def __init__(self, compute: Callable[[Real], T], width: fmpq) -> None:
        self._compute = compute
        self._width = width
        self._done: list[Cell[T]] = []
        self._cuts: list[fmpq] = []
        # A queue, so that a limit leaves all the stretches about as narrow.
        self._pending: deque[tuple[Real, Real]] = deque()

    def run(self, cells: list[Cell[T]]) -> list[Cell[T]]:
        kept = []
        for cell in cells:
            if isinstance(cell.result, Undecided) and not cell.is_point:
                self._pending.append((cell.lower, cell.upper))
            else:
                kept.append(cell)
        try:
            while self._pending:
                self._examine(*self._pending[0])
                self._pending.popleft()
        except LimitReached as limit:
            self._done += [Cell(lower, upper, lower, limit) for lower, upper in self._pending]
        # An enclosure covers its ends, so a cut takes the result of a decided cell beside it.
        beside: dict[int, T | Undecided] = {}
        for cell in sorted(self._done, key=lambda cell: not isinstance(cell.result, Undecided)):
            beside[id(cell.lower)] = beside[id(cell.upper)] = cell.result
        # A point inside a narrow stretch would only split the enclosure of one breakpoint in two.
        for index, cell in enumerate(kept):
            sides = [c.result for c in self._done if cell.lower is c.lower or cell.lower is c.upper]
            if cell.is_point and sum(isinstance(side, TooNarrow) for side in sides) == 2:
                kept[index] = replace(cell, result=TooNarrow())
        return [*kept, *self._done, *(Cell(cut, cut, cut, beside[id(cut)]) for cut in self._cuts)]

    def _examine(self, lower: Real, upper: Real) -> None:
        if lower == 0 or isinstance(upper, Infinity):
            self._leave_out_end(lower, upper)
            return
        low, high = rational_hull(lower)[0], rational_hull(upper)[1]
        middle = rational_between(lower, upper)
        result: T | Undecided
        if high - low > abs(low):
            # Too wide to enclose; but if one value is undecided, halving would be in vain.
            result = unless_undecided(partial(self._compute, middle))
            is_final = isinstance(result, Undecided)
        else:
            result = unless_undecided(partial(self._compute, Anywhere(low, high).as_real()))
            is_final = not isinstance(result, Undecided)
            if not is_final and high - low <= self._width * abs(high):
                result, is_final = TooNarrow(), True
        if is_final:
            self._done.append(Cell(lower, upper, middle, result))
        else:
            self._cuts.append(middle)
            self._pending += [(lower, middle), (middle, upper)]

    def _leave_out_end(self, lower: Real, upper: Real) -> None:
        """No enclosure reaches infinity, or the ties at 0, so a stretch there is left out."""
        reason = Undecided("enclosures were not tried this far out; --from and --to choose where")
        if lower == 0:
            cut = _NEAREST * (ONE if upper > 1 else rational_hull(upper)[0])
            self._done.append(Cell(lower, cut, cut, reason))
            self._pending.append((cut, upper))
        else:
            cut = max(_FARTHEST, 10 * rational_hull(lower)[1])
            self._done.append(Cell(cut, upper, cut, reason))
            self._pending.append((lower, cut))
        self._cuts.append(cut)
