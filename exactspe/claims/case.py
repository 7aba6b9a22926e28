"""A case: a model or a family of them, with its parameters, policies and claims."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TypeAlias

from exactspe.language.syntax import Expression
from exactspe.model.mdp import Model
from exactspe.model.policy import Policy
from exactspe.numbers.real import Real

NumberOf: TypeAlias = Callable[[Expression], Real]
"""Evaluates a constant expression, with the parameters that are in force."""


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNREFUTED = "unrefuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True, eq=False)
class ModelSource:
    """Builds the model, again for each value of the parameters `names` that a claim binds.

    `dropped_actions` says that the source lists actions at states where the process has ended, so
    that a policy from its solvers may name one there.
    """

    build: Callable[[NumberOf], Model]
    names: frozenset[str] = frozenset()
    dropped_actions: bool = False

    @staticmethod
    def fixed(model: Model) -> "ModelSource":
        return ModelSource(lambda _: model)


@dataclass(frozen=True)
class Family:
    """The models that a conjecture speaks of. The counts are upper bounds."""

    states: int
    actions: int
    denominator: int
    max_reward: int
    shape: frozenset[str] = frozenset()
    tries: int | None = None
    seed: int = 0
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class PolicyEntry:
    state: str
    choice: str | Mapping[str, Expression]
    line: int | None = None


@dataclass(frozen=True)
class PolicySource:
    """A policy as a table, as an expression, or ready made."""

    definition: tuple[PolicyEntry, ...] | Expression | Policy
    line: int | None = None


@dataclass(frozen=True)
class Claim:
    expression: Expression
    expected: Verdict = Verdict.PROVED
    source: str | None = None
    discount: Expression | None = None
    ranges: tuple[Expression, ...] = ()
    assume: Expression | None = None
    line: int | None = None

    @property
    def text(self) -> str:
        return self.expression.text


@dataclass(frozen=True, eq=False)
class Case:
    """`notes` tell what reading changed, such as a float that became a fraction."""

    model: ModelSource | None = None
    family: Family | None = None
    file: str | None = None
    title: str = ""
    parameters: Mapping[str, Expression] = field(default_factory=dict)
    discount: Expression | None = None
    policies: Mapping[str, PolicySource] = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """Every file that was read for it. No output may replace one."""
