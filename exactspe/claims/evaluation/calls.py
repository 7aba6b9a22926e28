"""Calling a claim function: each value becomes what its place takes."""

from collections.abc import Mapping, Set
from typing import Any

from exactspe.checkers.context import Context
from exactspe.checkers.registry import ClaimFunction, Labels
from exactspe.claims.evaluation.values import (
    StateSet,
    Value,
    ValueSet,
    members_of,
    whole_number,
    wrong_kind,
)
from exactspe.errors import InputError
from exactspe.language.kinds import Place, Takes
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model, certainly
from exactspe.model.policy import Plan, Policy
from exactspe.numbers.real import Infinity, Real


def apply(
    function: ClaimFunction, context: Context, given: Mapping[str, Value | Discount]
) -> Value:
    """`given` has the arguments by the names of their places."""
    if function.reads_rewards:
        context.model.check_rewards()
    positional, keywords = arguments(function, context.model, given)
    result: Value | Labels | Set[int] = function.call(context, *positional, **keywords)
    if isinstance(result, Set):
        return StateSet(context.model, result)
    return ValueSet(tuple(result), of_labels=True) if isinstance(result, Labels) else result


def arguments(
    function: ClaimFunction, model: Model, given: Mapping[str, Value | Discount]
) -> tuple[list[Any], dict[str, Any]]:
    positional: list[Any] = []
    keywords: dict[str, Any] = {}
    for place in function.places:
        if place.name in given:
            argument = _argument(function, place, given[place.name], model, positional)
        elif place.takes is Takes.START:
            argument = model.start
        else:
            continue
        if place.is_keyword:
            keywords[place.name] = argument
        else:
            positional.append(argument)
    return positional, keywords


def label_of(value: Value, about: str) -> str:
    if not isinstance(value, str) and whole_number(value) is None:
        raise wrong_kind(value, about, "a state or an action")
    return str(value)


def _argument(
    function: ClaimFunction, place: Place, value: Value | Discount, model: Model, earlier: list[Any]
) -> object:
    takes = place.takes
    if isinstance(value, Discount) or takes is Takes.WORD:
        return value
    if takes is Takes.ACTION:
        return model.action_number(earlier[-1], label_of(value, place.name))
    if takes.is_label:
        state = model.state_number(label_of(value, place.name))
        return state if takes is Takes.STATE else certainly(state)
    if takes is Takes.STATES:
        return _states(value, place.name, model)
    if takes is Takes.HORIZON and isinstance(value, Infinity) and value.direction > 0:
        return None
    if takes in (Takes.COUNT, Takes.ORDER, Takes.HORIZON):
        whole = whole_number(value)
        if whole is None or whole < (-1 if takes is Takes.ORDER else 0):
            raise InputError(f"{place.name} in {function.signature} must be {takes.value}")
        return whole
    accepted = {Takes.POLICY: Policy, Takes.BEHAVIOUR: Policy | Plan, Takes.NUMBER: Real}[takes]
    if not isinstance(value, accepted):
        raise wrong_kind(value, f"{place.name} in {function.signature}", takes.value)
    return value


def _states(value: Value, about: str, model: Model) -> Set[int]:
    if isinstance(value, StateSet) and value.model is model:
        return value.numbers
    members = members_of(value, about) if isinstance(value, (list, ValueSet)) else [value]
    return frozenset(model.state_number(label_of(member, about)) for member in members)
