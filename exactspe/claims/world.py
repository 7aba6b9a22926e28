"""A case with some of its names bound: the parameters, model, policies and discount that follow."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from flint import fmpq

from exactspe.budget import OutOfWork, at_most
from exactspe.checkers.context import Context, Engine
from exactspe.checkers.registry import CLAIM_FUNCTIONS
from exactspe.claims.case import Case, PolicyEntry, PolicySource
from exactspe.claims.discounts import read_discount
from exactspe.claims.evaluator import Evaluator
from exactspe.claims.kinds import Value, holds_policies, wrong_kind
from exactspe.claims.mathematics import BUILTINS
from exactspe.claims.scope import WrittenDiscount
from exactspe.errors import InputError, Undecided, located, shortened
from exactspe.language import terms
from exactspe.language.kinds import NUMBER, POLICY, Signature
from exactspe.language.names import Names
from exactspe.language.resolution import discount_of, term_of
from exactspe.language.syntax import Expression
from exactspe.language.writing import source_of
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model
from exactspe.model.policy import Choice, Policy, choice_by_name, completed
from exactspe.numbers.real import Infinity, Real

MAX_NUMBER_STEPS = 1_000_000
_FUNCTIONS: Mapping[str, Signature] = ChainMap[str, Any](CLAIM_FUNCTIONS, BUILTINS)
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
        self._limit_discount: WrittenDiscount | None = None
        self._models: dict[Hashable, Model] = {}
        self._defined: dict[str, Value] = {}
        self._defining: list[str] = []

    def bind(
        self,
        name: str,
        value: Value,
        discount: WrittenDiscount | None = None,
        variables: Mapping[str, Value] | None = None,
    ) -> World:
        """A limit gives its `under=`, and the comprehensions' variables that stay in use."""
        world = self.under(None)
        world.bindings = {**self.bindings, name: value}
        world._limit_discount = discount or self._limit_discount
        held = {**self.bindings, **(variables or {})} if name in self.model_names else {}
        policies = [one for one in held if holds_policies(held[one])]
        if policies and _outline(world) not in (None, _outline(self)):
            raise InputError(
                f"{policies[0]} is a policy of the model as it was before {name} changed its "
                f"states or actions; put {name} first in `for`"
            )
        return world

    def under(self, discount: Expression | None, unknown_phi: Discount | None = None) -> World:
        """This world with another discount in force, or with `phi(t)` standing for one."""
        world = World(self.case, self.engine, has_model=self.has_model)
        world.bindings, world._models = self.bindings, self._models
        world.discount_source = discount or self.discount_source
        world.unknown_phi = unknown_phi or self.unknown_phi
        world._limit_discount = None if discount else self._limit_discount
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
        return self.sources_of(sorted(self.case.model.names if self.case.model else ()))

    @cached_property
    def names(self) -> Names:
        """Those of the case. A label is checked only where it is used, since models differ."""
        case = self.case
        return Names(
            _FUNCTIONS,
            case.parameters,
            case.policies,
            labels=lambda: self.model.names if self.has_model else (),
            is_strict=False,
        )

    @property
    def strict_names(self) -> Names:
        return replace(self.names, is_strict=True)

    @cached_property
    def written_discount(self) -> WrittenDiscount | None:
        if self._limit_discount is not None or self.discount_source is None:
            return self._limit_discount
        names = self.names.binding(*map(terms.Parameter, self.bindings))
        return WrittenDiscount(discount_of(self.discount_source, names), {})

    @cached_property
    def discount(self) -> Discount:
        if (written := self.written_discount) is None:
            raise InputError("this needs a discount, and none is given")
        for name in terms.parameters_in(written.term):
            if not self.has_parameter(name):
                raise InputError(
                    f"the discount {source_of(written.term)} needs a value for {name}: "
                    "bind it with `for`, or add it to `parameters`"
                )
        with self._definition_of("the discount"):
            return self.read_discount(written)

    def read_discount(self, written: WrittenDiscount) -> Discount:
        term, variables = written
        if not isinstance(term, terms.EveryPhi):
            return read_discount(term, lambda p, t: Evaluator(self, {**variables, **t}).number(p))
        if self.unknown_phi is None:
            raise Undecided("phi(t) stands for every discount, and this needs one")
        return self.unknown_phi

    def sources_of(self, names: list[str]) -> list[str]:
        found, defined = list(names), self.case.parameters
        for name in found:
            if name in defined:
                found += sorted(defined[name].names & defined.keys() - set(found))
        return found

    def has_parameter(self, name: str) -> bool:
        return name in self.bindings or name in self.case.parameters

    def parameter(self, name: str) -> Value:
        if name in self.bindings:
            return self.bindings[name]
        if name not in self.case.parameters:
            raise InputError(f"{name} has no value: bind it with `for`, or add it to `parameters`")
        return self._once(name, lambda: self.constant(self.case.parameters[name]))

    def policy(self, name: str) -> Value:
        return self._once(name, lambda: self._policy(name, self.case.policies[name]))

    def constant(self, expression: Expression) -> Real:
        """A number of the model or of a policy. Unless `for` has bound a name, it is rational."""
        with located(line=expression.line, file=expression.file or self.case.file):
            term = term_of(expression, self._without_model.strict_names, NUMBER)
            try:
                with at_most(MAX_NUMBER_STEPS):
                    value = Evaluator(self._without_model).number(term)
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
        """The parameter or policy with this name, if there is one."""
        if name in self.case.parameters:
            return self.parameter(name)
        return self.policy(name) if name in self.case.policies else None

    def _once(self, name: str, define: Callable[[], Value]) -> Value:
        if name not in self._defined:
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
                value = Evaluator(self).value(term_of(source.definition, self.names, POLICY))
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


def _outline(world: World) -> object:
    """What a policy depends on. A fault in the model is left for a claim that uses it."""
    try:
        model = world.model
    except InputError:
        return None
    return [*model.states], [[action.name for action in offered] for offered in model.actions]
