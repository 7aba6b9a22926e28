"""Backward induction over the delay.

Q(d, s, a) = phi(d) r(s, a) + E U(d + 1, s') is what the action is worth to an agent that looks at
it from d steps before, and U(d, s) is the greatest Q among the allowed actions.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from flint import fmpq

from exactspe.budget import spend
from exactspe.model.discount import Discount
from exactspe.model.mdp import Action, Allowed, Model
from exactspe.numbers.real import ZERO, Real, greatest, is_zero
from exactspe.solvers.evaluation.chain import expectation


class PlanTable(ABC):
    """Q at every delay below `horizon`, each entry within `margin` of the exact one."""

    margin: fmpq = ZERO
    horizon: int | None = None

    @abstractmethod
    def q(self, delay: int, state: int) -> Sequence[Real]:
        """The Q of every action of the state, allowed or not."""

    def best(self, state: int) -> Real:
        """The greatest Q at delay 0."""
        return greatest(self.q(0, state) or [ZERO])


class GeometricTable(PlanTable):
    """The table from the optimal values under delta alone: after one step, beta only scales."""

    def __init__(self, model: Model, discount: Discount, values: Callable[[int], Real]) -> None:
        self._model = model
        self._discount = discount
        self._values = values

    def q(self, delay: int, state: int) -> Sequence[Real]:
        now, later = self._discount.weight(delay), self._discount.weight(delay + 1)
        result = []
        for action in self._model.actions[state]:
            spend(3 + 3 * len(action.successors), "comparing actions")
            value = now * action.reward
            for target, chance in action.successors if not is_zero(later) else ():
                value = value + later * chance * self._values(target)
            result.append(value)
        return result


class Induction:
    """Exact tables for one model and discount."""

    def __init__(self, model: Model, discount: Discount) -> None:
        self.model = model
        self._discount = discount
        self._payments: dict[tuple[int, int], Real] = {}

    def table(self, allowed: Allowed, horizon: int, final: Sequence[Real]) -> PlanTable:
        """The table in which U(horizon, .) is `final`."""
        values = [final]
        spend(horizon * self.model.size, "planning by backward induction")
        for delay in reversed(range(1, horizon)):
            later = values[-1]
            values.append(
                [
                    greatest([self.q(delay, offered[a], later) for a in chosen] or [ZERO])
                    for offered, chosen in zip(self.model.actions, allowed, strict=True)
                ]
            )
        return _ExactTable(self, values[::-1])

    def q(self, delay: int, action: Action, later: Sequence[Real]) -> Real:
        # Equal values stay one object where they can, since comparisons are cached by identity.
        if len(action.successors) == 1:
            future = later[action.successors[0][0]]
        else:
            future = expectation(action.successors, later)
        if is_zero(action.reward):
            return future
        key = delay, id(action.reward)
        if key not in self._payments:
            self._payments[key] = self._discount.weight(delay) * action.reward
        return self._payments[key] + future


class _ExactTable(PlanTable):
    def __init__(self, induction: Induction, values_after: list[Sequence[Real]]) -> None:
        self._induction = induction
        self._values_after = values_after
        self.horizon = len(values_after)

    def q(self, delay: int, state: int) -> Sequence[Real]:
        offered = self._induction.model.actions[state]
        spend(3 * len(offered), "comparing actions")
        return [self._induction.q(delay, action, self._values_after[delay]) for action in offered]
