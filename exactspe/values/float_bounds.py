"""Backward induction in doubles, with a rigorous bound on its rounding error.

Let M bound every finite entry. One step makes at most m + 6 roundings on the way to an entry, where
m is the most successors of an action, and each errs by at most 2^-52 M. Averages and maxima do not
enlarge earlier errors. So after N steps, N (m + 6) 2^-50 M is a safe margin; keeping M between
2^-300 and 2^300 rules out overflow, and makes underflow negligible beside it.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import isfinite

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactspe.budget import spend
from exactspe.model.discount import Discount
from exactspe.model.mdp import Action, Allowed, Model, certainly
from exactspe.numbers.rationals import rational_hull
from exactspe.numbers.real import INF, ZERO, Infinity, Real
from exactspe.values.induction import PlanTable

_SAFE_RANGE = 2.0**300


def float_bounder(
    model: Model, discount: Discount, horizon: int, final: Sequence[Real]
) -> Callable[[Allowed], PlanTable]:
    """Raises `OverflowError` if the numbers are outside the range that the margin assumes."""
    # This charge is for the memory of a table.
    spend(horizon * sum(map(len, model.actions)) // 2, "bounding values")
    sink = len(model.states)
    ending = Action("", ZERO, certainly(sink))
    groups = [*(offered or (ending,) for offered in model.actions), (ending,)]
    rows = [action.successors or ending.successors for group in groups for action in group]
    offsets = np.array([0, *accumulate(map(len, groups))])
    row_starts = np.array([0, *accumulate(map(len, rows))][:-1])
    targets = np.array([target for row in rows for target, _ in row])
    chances = np.array([_above(chance) for row in rows for _, chance in row])
    rewards = np.array([_above(action.reward) for group in groups for action in group])
    weights = np.array([[*map(_above, rational_hull(discount.weight(d)))] for d in range(horizon)])
    last = np.array([*map(_above, final), 0.0])

    sizes = [np.abs(rewards).max(), np.abs(weights).max(), last[np.isfinite(last)].max()]
    largest = sizes[0] * np.abs(weights).max(axis=1).sum() + sizes[2]
    if max(sizes) > _SAFE_RANGE or min(*sizes[:2], chances.min()) < 1 / _SAFE_RANGE:
        raise OverflowError
    margin = _exactly(horizon * (max(map(len, rows)) + 6) * 2.0**-50 * float(largest))
    gains, losses = np.maximum(rewards, 0), np.minimum(rewards, 0)

    def table(allowed: Allowed) -> PlanTable:
        spend(model.size // 2 + horizon * (15 + model.size // 60), "bounding values")
        barred = np.ones(len(rewards), dtype=bool)
        firsts = offsets.tolist()
        barred[[firsts[s] + a for s, on in enumerate([*allowed, ()]) for a in on or (0,)]] = False
        q = np.empty((horizon, len(rewards)))
        values = last
        for delay in reversed(range(horizon)):
            low, high = weights[delay]
            future = np.add.reduceat(chances * values[targets], row_starts)
            q[delay] = high * gains + low * losses + future
            values = np.maximum.reduceat(np.where(barred, -np.inf, q[delay]), offsets[:-1])
        return _FloatTable(model, q, firsts, margin)

    return table


class _FloatTable(PlanTable):
    def __init__(
        self, model: Model, q: NDArray[np.float64], offsets: list[int], margin: fmpq
    ) -> None:
        self._model = model
        self._q = q
        self._offsets = offsets
        self.margin = margin
        self.horizon = len(q)

    def q(self, delay: int, state: int) -> Sequence[Real]:
        first, count = self._offsets[state], len(self._model.actions[state])
        spend(3 * count, "bounding values")
        entries = self._q[delay, first : first + count].tolist()
        return [_exactly(entry) if isfinite(entry) else INF for entry in entries]


def _above(value: Real) -> float:
    """An upper bound on the value, rounded to the nearest double."""
    if isinstance(value, Infinity):
        return np.inf
    return float(rational_hull(value)[1])


def _exactly(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())
