"""The declaration of claim functions.

A function's parameters are annotated with their kinds, from which the claim language reads its
arguments, and its docstring is its entry in the manual.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar, get_args

from exactspe.model.mdp import Distribution
from exactspe.model.policy import Behaviour, Policy
from exactspe.numbers.real import Real

F = TypeVar("F", bound=Callable[..., Any])


class Kind(Enum):
    POLICY = "a policy"
    BEHAVIOUR = "a policy, or the result of then()"
    STATE = "a state"
    START = "a state, by default the start"
    ACTION = "an action of the state before it"
    COUNT = "a whole number, 0 or more"
    ORDER = "a whole number, -1 or more"
    HORIZON = "a whole number, 0 or more, or inf"
    NUMBER = "a number"
    WORD = "a word"


Stationary: TypeAlias = Annotated[Policy, Kind.POLICY]
AnyBehaviour: TypeAlias = Annotated[Behaviour, Kind.BEHAVIOUR]
State: TypeAlias = Annotated[int, Kind.STATE]
Start: TypeAlias = Annotated[Distribution, Kind.START]
Offered: TypeAlias = Annotated[int, Kind.ACTION]
Count: TypeAlias = Annotated[int, Kind.COUNT]
Order: TypeAlias = Annotated[int, Kind.ORDER]
Horizon: TypeAlias = Annotated[int | None, Kind.HORIZON]
Amount: TypeAlias = Annotated[Real, Kind.NUMBER]
Word: TypeAlias = Annotated[str, Kind.WORD]


class Topic(Enum):
    VALUES = "Models and values"
    INCONSISTENCY = "Time inconsistency"
    LONG_RUN = "The long run"


class Labels(tuple[str, ...]):
    """A set of states or of actions, in the model's order."""

    __slots__ = ()

    @staticmethod
    def of_states(names: tuple[str, ...], states: Iterable[int]) -> "Labels":
        return Labels(names[state] for state in sorted(states))


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    is_optional: bool


@dataclass(frozen=True)
class ClaimFunction:
    """`call` takes a `Context` and then the parameters. Those of kind `WORD` are keywords."""

    name: str
    topic: Topic
    parameters: tuple[Parameter, ...]
    uses_discount: bool
    call: Callable[..., Any]

    @property
    def positional(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.kind is not Kind.WORD]

    @property
    def signature(self) -> str:
        names = (
            f"[{p.name}=]" if p.kind is Kind.WORD else f"[{p.name}]" if p.is_optional else p.name
            for p in self.parameters
        )
        return f"{self.name}({', '.join(names)})"

    @property
    def meaning(self) -> str:
        """The docstring's first paragraph, on one line."""
        return " ".join((inspect.getdoc(self.call) or "").split("\n\n")[0].split())


CLAIM_FUNCTIONS: dict[str, ClaimFunction] = {}


def claim_function(topic: Topic, *, uses_discount: bool = False) -> Callable[[F], F]:
    """Make a checker a function of the claim language, under its own name."""

    def declare(function: F) -> F:
        parameters = []
        for parameter in list(inspect.signature(function).parameters.values())[1:]:
            annotation = parameter.annotation
            while not isinstance(kind := get_args(annotation)[-1], Kind):
                annotation = get_args(annotation)[0]
            is_optional = kind is Kind.START or parameter.default is not parameter.empty
            parameters.append(Parameter(parameter.name, kind, is_optional))
        name = function.__name__
        CLAIM_FUNCTIONS[name] = ClaimFunction(
            name, topic, tuple(parameters), uses_discount, function
        )
        return function

    return declare
