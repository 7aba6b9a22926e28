"""One comparison of the claim language, with its witness."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from exactspe.checkers.findings import Fact, Finding, Witness
from exactspe.claims.evaluation.relations import AnySet, Relations
from exactspe.claims.evaluation.values import Value, as_fact, kind_of, shown
from exactspe.errors import InputError, Undecided
from exactspe.language import terms
from exactspe.language.terms import Term
from exactspe.language.writing import source_of
from exactspe.model.mdp import Model
from exactspe.model.policy import Policy
from exactspe.numbers.printing import approximately
from exactspe.numbers.real import Infinity, Number, Real, ball, order

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Side:
    term: Term
    value: Value


def compared(
    relation: str,
    left: Side,
    right: Side,
    relations: Relations,
    get_model: Callable[[], Model | None],
) -> Finding:
    holds = _holds(relation, left.value, right.value, relations)
    return Finding(holds, lambda: _witness(relation, left, right, relations, get_model()))


def _holds(relation: str, left: Value, right: Value, relations: Relations) -> bool:
    if relation in ("==", "!="):
        return relations.equal(left, right) == (relation == "==")
    if relation in ("in", "not in"):
        return relations.contains(right, left) == (relation == "in")
    if isinstance(left, (fmpq, Number)) and isinstance(right, (fmpq, Number)):
        return _ORDERINGS[relation](left, right)
    if not (isinstance(left, AnySet) and isinstance(right, AnySet)):
        raise InputError(f"cannot order {kind_of(left)} and {kind_of(right)}")
    small, large = (left, right) if "<" in relation else (right, left)
    may_be_equal = "=" in relation
    return relations.outsider(small, large) is None and (
        may_be_equal or relations.outsider(large, small) is not None
    )


def _witness(
    relation: str, left: Side, right: Side, relations: Relations, model: Model | None
) -> Witness:
    facts: dict[str, Fact] = {}
    parts = []
    for side in (left, right):
        text, value = source_of(side.term), shown(side.value, model)
        if isinstance(side.value, Finding) and (inner := side.value.explain()).note:
            value += f" ({inner.note})"
        if not _is_literal(side.term) and text.replace(" ", "") != value.replace(" ", ""):
            parts.append(f"{text} is {value}")
    note = ", and ".join(parts) or f"{shown(left.value, model)} against {shown(right.value, model)}"
    a, b = left.value, right.value
    if isinstance(a, (fmpq, Number)) and isinstance(b, (fmpq, Number)):
        note += _closeness(a, b, len(parts) == 2)
    elif isinstance(a, Policy) and isinstance(b, Policy) and a != b and model is not None:
        state = next(s for s, choice in enumerate(a.choices) if choice != b.choices[s])
        facts["state"] = model.states[state]
        note += f"; they differ at state {model.states[state]}"
    elif isinstance(a, AnySet) and isinstance(b, AnySet) and relation not in ("in", "not in"):
        pairs = [(a, b, "left"), (b, a, "right")]
        for inside, outside, name in pairs[:: -1 if ">" in relation else 1]:
            if (member := relations.outsider(inside, outside)) is not None:
                facts["policy" if isinstance(member, Policy) else "member"] = as_fact(member, model)
                note += f"; only the {name} holds {shown(member, model)}"
                break
    return Witness(note, {"left": as_fact(a, model), "right": as_fact(b, model), **facts})


def _is_literal(term: Term) -> bool:
    """Whether the text is made of written numbers alone, with nothing to work out."""
    match term:
        case terms.Unary("-") | terms.Operation("/"):
            return all(map(_is_literal, term.parts))
    return isinstance(term, terms.Numeral)


def _closeness(left: Real, right: Real, both_shown: bool) -> str:
    """How far apart two values are, where their shown digits might not tell."""
    if isinstance(left, Infinity) or isinstance(right, Infinity):
        return ""
    try:
        mine, theirs = ball(left, 64), ball(right, 64)
        if abs(mine - theirs) > abs(mine) * 1e-7:
            return ""
        direction = order(left, right)
        if direction == 0:
            return "; they are exactly equal" if both_shown else ""
        size = approximately((left - right) * direction, 3)
    except Undecided:
        return ""
    return f"; the left is {'greater' if direction > 0 else 'less'} by {size}"
