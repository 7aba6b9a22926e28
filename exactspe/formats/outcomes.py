"""Models as other tools hold them: for each action, a list of outcomes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from flint import fmpq

from exactspe.errors import InputError
from exactspe.formats.decimals import pay_for_sum
from exactspe.model.building import ModelBuilder
from exactspe.model.mdp import Model, listed
from exactspe.numbers.real import ZERO

_LOOKS_ROUNDED = fmpq(1, 1000)


@dataclass(frozen=True)
class Imported:
    """A model, what was changed on the way in, and the objects that its labels stand for."""

    model: Model
    notes: tuple[str, ...]
    states: Mapping[str, Hashable] = field(default_factory=dict)
    actions: Mapping[str, Hashable] = field(default_factory=dict)


@dataclass(frozen=True)
class ImportOptions:
    """What a case file says beside `file:`. With `has_start`, it names the start itself.

    The reader adds each file that it opens to `opened`, so that none of them is written over.
    """

    tolerance: fmpq | None = None
    reward_model: str | None = None
    has_start: bool = False
    opened: list[Path] = field(default_factory=list)


class Outcome(NamedTuple):
    """With `target` None, the process ends."""

    target: str | None
    chance: fmpq
    reward: fmpq


class OutcomeBuilder(ModelBuilder):
    """A builder for lists of outcomes, in which a next state may come more than once."""

    def __init__(self, states: Iterable[str]) -> None:
        super().__init__(states)
        self._merged: list[str] = []

    @property
    def notes(self) -> tuple[str, ...]:
        if not self._merged:
            return ()
        return (
            "outcomes with one next state and different rewards became one, with their mean "
            f"reward, at {listed(self._merged, most=3)}",
        )

    def add_outcomes(self, state: str, name: str, outcomes: Sequence[Outcome]) -> None:
        about = f"state {state}, action {name}"
        pay_for_sum([outcome.reward for outcome in outcomes])
        chances: dict[str | None, fmpq] = {}
        rewards: dict[str | None, fmpq] = {}
        for target, chance, reward in outcomes:
            if chance < 0:
                raise InputError(f"{about}: the probability of {target or 'ending'} is negative")
            if not (earlier := chances.get(target, ZERO)):
                rewards[target] = reward
            elif chance and reward != rewards[target]:
                rewards[target] = (earlier * rewards[target] + chance * reward) / (earlier + chance)
                if self._merged[-1:] != [place := f"({state}, {name})"]:
                    self._merged.append(place)
            chances[target] = earlier + chance
        to = {target: chance for target, chance in chances.items() if target is not None}
        if None not in chances:
            paid = {target: rewards[target] for target in to}
            first = next(iter(paid.values()), ZERO)
            is_flat = all(reward == first for reward in paid.values())
            try:
                self.add_action(state, name, to, first if is_flat else paid)
            except InputError as error:
                if 0 < abs(sum(to.values(), ZERO) - 1) <= _LOOKS_ROUNDED:
                    error.cause += " (a `tolerance` turns rounded numbers into fractions)"
                raise InputError(error.cause) from None
        elif to or chances[None] != 1:
            raise InputError(
                f"{about}: an action with no next state ends the process for certain; "
                "to end it by chance, lead to a state that has no actions"
            )
        else:
            self.add_action(state, name, None, rewards[None])


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    names = set(taken)
    while wanted in names:
        wanted += "_"
    return wanted
