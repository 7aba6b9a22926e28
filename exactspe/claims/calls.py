"""Calling a claim function: its arguments are read by their declared kinds."""

import ast
from collections.abc import Mapping
from functools import cache
from typing import Any, Protocol

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.registry import ClaimFunction, Kind, Labels, Parameter
from exactspe.claims.kinds import Value, ValueSet, whole_number, wrong_kind
from exactspe.claims.scope import Scope
from exactspe.errors import InputError
from exactspe.model.mdp import Model, certainly
from exactspe.model.policy import Plan, Policy
from exactspe.numbers.real import Infinity, Real

LABEL_KINDS = (Kind.STATE, Kind.START, Kind.ACTION)


class Arguments(Protocol):
    scope: Scope
    variables: Mapping[str, Value]

    def value(self, node: ast.expr) -> Value: ...

    def label(self, node: ast.expr) -> str: ...


def call(function: ClaimFunction, node: ast.Call, reader: Arguments) -> Value:
    """`validation` has already checked the number of arguments and the keywords."""
    spend(20, "evaluating a claim")
    scope = reader.scope
    values = [
        reader.label(argument) if parameter.kind in LABEL_KINDS else reader.value(argument)
        for parameter, argument in zip(function.positional, node.args, strict=False)
    ]
    keywords = {keyword.arg or "": keyword.value for keyword in node.keywords}
    under = keywords.pop("under", None)
    discount = cache(
        lambda: scope.read_discount(under, reader.variables) if under else scope.discount
    )
    words = {name: ast.unparse(word).strip("'") for name, word in keywords.items()}
    return apply(function, Context(scope.model, discount, scope.engine), values, words)


def apply(
    function: ClaimFunction, context: Context, values: list[Value], words: Mapping[str, str]
) -> Value:
    arguments: list[Any] = []
    for index, parameter in enumerate(function.positional):
        if index < len(values):
            arguments.append(
                _argument(function, parameter, values[index], context.model, arguments)
            )
        elif parameter.kind is Kind.START:
            arguments.append(context.model.start)
    result: Value | Labels = function.call(context, *arguments, **words)
    return ValueSet(tuple(result), of_labels=True) if isinstance(result, Labels) else result


def _argument(
    function: ClaimFunction, parameter: Parameter, value: Value, model: Model, earlier: list[Any]
) -> object:
    kind, whole = parameter.kind, whole_number(value)
    if kind is Kind.ACTION:
        return model.action_number(earlier[-1], str(value))
    if kind in LABEL_KINDS:
        state = model.state_number(str(value))
        return state if kind is Kind.STATE else certainly(state)
    if kind is Kind.HORIZON and isinstance(value, Infinity) and value.direction > 0:
        return None
    about = f"{parameter.name} in {function.signature}"
    if kind in (Kind.COUNT, Kind.ORDER, Kind.HORIZON):
        if whole is None or whole < (-1 if kind is Kind.ORDER else 0):
            raise InputError(f"{about} must be {kind.value}")
        return whole
    accepted = {Kind.POLICY: Policy, Kind.BEHAVIOUR: Policy | Plan, Kind.NUMBER: Real}[kind]
    if not isinstance(value, accepted):
        raise wrong_kind(value, about, kind.value)
    return value
