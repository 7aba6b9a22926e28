"""A case with some of its names bound: the parameters, model, policies and discount that follow."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

from flint import fmpq

from exactspe.budget import OutOfWork, at_most
from exactspe.checkers.context import Context, Engine
from exactspe.claims.case import Case, PolicyEntry, PolicySource
from exactspe.claims.discounts import is_unknown_phi, read_discount
from exactspe.claims.evaluator import Evaluator
from exactspe.claims.kinds import Value, wrong_kind
from exactspe.claims.validation import Vocabulary
from exactspe.errors import InputError, Undecided, located, shortened
from exactspe.language.syntax import Expression
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model
from exactspe.model.policy import Choice, Policy, choice_by_name, completed
from exactspe.numbers.real import Infinity, Real

MAX_NUMBER_STEPS = 1_000_000
_MODELS_KEPT = 8
_MAX_NESTED_DEFINITIONS = 50


class World:
    """Everything is worked out when it is first asked for. Worlds of one case share its models."""

    def __init__(self, case: Case, engine: Engine = "flint", *, has_model: bool = True) -> None:
        self.case = case
        self.engine = engine
        self.has_model = has_model and case.model is not None
        self.bindings: Mapping[str, Value] = {}
        self.discount_source = case.discount
        self.unknown_phi: Discount | None = None
        self._models: dict[Hashable, Model] = {}
        self._defined: dict[str, Value] = {}
        self._defining: list[str] = []

    def bind(self, name: str, value: Value, discount: Expression | None = None) -> World:
        world = self.under(discount)
        world.bindings = {**self.bindings, name: value}
        return world

    def under(self, discount: Expression | None, unknown_phi: Discount | None = None) -> World:
        """This world with another discount in force, or with `phi(t)` standing for one."""
        world = World(self.case, self.engine, has_model=self.has_model)
        world.bindings, world._models = self.bindings, self._models
        world.discount_source = discount or self.discount_source
        world.unknown_phi = unknown_phi or self.unknown_phi
        return world

    @property
    def context(self) -> Context:
        return Context(self.model, lambda: self.discount, self.engine)

    @cached_property
    def model(self) -> Model:
        source = self.case.model
        if source is None or not self.has_model:
            raise InputError("there is no model here, so only plain numbers can be used")
        bound = [(name, self.bindings[name]) for name in self.model_names if name in self.bindings]
        is_plain = all(isinstance(value, fmpq) for _, value in bound)
        key = str(bound) if is_plain else tuple((name, id(value)) for name, value in bound)
        if key not in self._models:
            if len(self._models) > _MODELS_KEPT:
                self._models.pop(next(old for old in self._models if old != "[]"))
            with located(file=self.case.file):
                model = source.build(self.constant)
            # The model keeps the bound values alive, so that their ids stay theirs.
            model.remember("bindings", lambda: bound)
            self._models[key] = model
        return self._models[key]

    @cached_property
    def model_names(self) -> list[str]:
        """The parameters that the model depends on, directly or through others."""
        names = sorted(self.case.model.names if self.case.model else ())
        for name in names:
            if name in self.case.parameters:
                names += sorted(self.case.parameters[name].names - set(names))
        return names

    @cached_property
    def discount(self) -> Discount:
        source = self.discount_source
        if source is None:
            raise InputError("this needs a discount, and none is given")
        unbound = self.vocabulary.free_in_discount(source.tree, frozenset(self.bindings))
        if unbound:
            raise InputError(
                f"the discount {shortened(source.text)} needs a value for {unbound[0]}: "
                "bind it with `for`, or add it to `parameters`"
            )
        return self.read_discount(source.tree, {})

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.case.parameters, self.case.policies)

    def read_discount(self, node: ast.expr, variables: Mapping[str, Value]) -> Discount:
        if not is_unknown_phi(node):
            return read_discount(
                node, lambda part, t: Evaluator(self, {**variables, "t": t}).number(part)
            )
        if self.unknown_phi is None:
            raise Undecided("phi(t) stands for every discount, and this needs one")
        return self.unknown_phi

    def constant(self, expression: Expression) -> Real:
        """A number of the model or of a policy. Unless `for` has bound a name, it is rational."""
        with located(line=expression.line, file=expression.file or self.case.file):
            self.vocabulary.check(expression.tree, frozenset(), labels=frozenset())
            try:
                with at_most(MAX_NUMBER_STEPS):
                    value = Evaluator(self._without_model).number(expression.tree)
            except Undecided as reason:
                if self.bindings:
                    raise
                too_long = f"it passes the limit of {MAX_NUMBER_STEPS} steps for one number"
                cause = too_long if isinstance(reason, OutOfWork) else reason
                raise InputError(f"`{shortened(expression.text)}`: {cause}") from None
            is_exact = isinstance(value, fmpq) or bool(self.bindings)
            if isinstance(value, Infinity) or not is_exact:
                raise InputError(f"`{shortened(expression.text)}` is not a rational number")
            return value

    def defined(self, name: str) -> Value | None:
        if name not in self._defined:
            define: Callable[[], Value]
            if name in self.case.parameters:
                define = lambda: self.constant(self.case.parameters[name])  # noqa: E731
            elif name in self.case.policies:
                define = lambda: self._policy(name, self.case.policies[name])  # noqa: E731
            else:
                return None
            with self._definition_of(name):
                self._defined[name] = define()
        return self._defined[name]

    @cached_property
    def _without_model(self) -> World:
        if not self.has_model:
            return self
        world = self.under(None)
        world.has_model = False
        return world

    @contextmanager
    def _definition_of(self, name: str) -> Iterator[None]:
        if name in self._defining:
            raise InputError(f"{name} is defined in terms of itself")
        if len(self._defining) > _MAX_NESTED_DEFINITIONS:
            raise InputError(f"definitions pass the limit of {_MAX_NESTED_DEFINITIONS} levels")
        self._defining.append(name)
        try:
            yield
        finally:
            self._defining.pop()

    def _policy(self, name: str, source: PolicySource) -> Policy:
        about = f"policy {name}"
        if isinstance(source.definition, Policy):
            return source.definition
        if isinstance(source.definition, Expression):
            with located(file=self.case.file, line=source.line, about=about):
                value = Evaluator(self).value(source.definition.tree)
                if not isinstance(value, Policy):
                    raise wrong_kind(value, f"`{shortened(source.definition.text)}`", "a policy")
                return value
        model, choices = self.model, {}
        is_lenient = self.case.model is not None and self.case.model.dropped_actions
        for entry in source.definition:
            with located(file=self.case.file, line=entry.line, about=about):
                state = model.state_number(entry.state)
                if model.actions[state] or not is_lenient:
                    choices[state] = self._choice(state, entry)
        with located(file=self.case.file, line=source.line, about=about):
            return completed(model, choices)

    def _choice(self, state: int, entry: PolicyEntry) -> Choice:
        if isinstance(entry.choice, str):
            return choice_by_name(self.model, state, entry.choice)
        shares = {action: self.constant(share) for action, share in entry.choice.items()}
        return choice_by_name(self.model, state, shares)
