"""What every checker works in: a model, the discount in force, and an engine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from exactspe.budget import spend
from exactspe.model.discount import Discount
from exactspe.model.mdp import Distribution, Model
from exactspe.model.policy import Behaviour
from exactspe.numbers.real import Real
from exactspe.solvers.evaluation.stream import Stream, stream_after, stream_from
from exactspe.solvers.evaluation.value import worth

Engine: TypeAlias = Literal["flint", "sympy"]


@dataclass(frozen=True)
class Context:
    """The discount is fetched only when it is used, since a claim that needs none may have none."""

    model: Model
    get_discount: Callable[[], Discount]
    engine: Engine = "flint"

    @property
    def discount(self) -> Discount:
        return self.get_discount()

    @property
    def enumerates(self) -> bool:
        """Whether this is the reference engine, which tries every policy."""
        return self.engine == "sympy"

    def under(self, discount: Discount) -> Context:
        return replace(self, get_discount=lambda: discount)

    def on(self, model: Model) -> Context:
        return replace(self, model=model)

    def worth(self, stream: Stream) -> Real:
        spend(25, "weighing rewards")
        if not self.enumerates:
            return worth(stream, self.discount)
        from exactspe.solvers.reference import values as reference

        return reference.worth(stream, self.discount)

    def value(self, behaviour: Behaviour, start: Distribution) -> Real:
        return self.worth(stream_from(self.model, behaviour, start))

    def q(self, behaviour: Behaviour, state: int, action: int) -> Real:
        return self.worth(stream_after(self.model, behaviour, state, action))

    def all_q(self, behaviour: Behaviour, state: int) -> list[Real]:
        return [self.q(behaviour, state, action) for action in self.model.all_actions[state]]

    def action_name(self, state: int, action: int) -> str:
        return self.model.actions[state][action].name
