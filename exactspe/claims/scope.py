"""What the names in an expression stand for."""

import ast
from collections.abc import Mapping
from typing import Protocol

from exactspe.checkers.context import Engine
from exactspe.claims.kinds import Value
from exactspe.language.syntax import Expression
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model
from exactspe.numbers.real import Real


class Scope(Protocol):
    """A case with some names bound by `for` or `limit`. `world.World` is the implementation."""

    bindings: Mapping[str, Value]
    engine: Engine

    @property
    def model(self) -> Model: ...

    @property
    def has_model(self) -> bool: ...

    @property
    def discount(self) -> Discount: ...

    def read_discount(self, node: ast.expr, variables: Mapping[str, Value]) -> Discount: ...

    def defined(self, name: str) -> Value | None:
        """The parameter or policy with this name, if there is one."""

    def bind(self, name: str, value: Real, discount: Expression | None = None) -> "Scope": ...
