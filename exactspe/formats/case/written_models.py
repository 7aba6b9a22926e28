"""The models that a case file writes out itself: listed states, gridworlds and chains."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from exactspe.claims.case import NumberOf
from exactspe.claims.kinds import whole_number
from exactspe.errors import InputError, located
from exactspe.formats.case.amounts import Amount, Amounts, value_of, values_of
from exactspe.formats.case.yaml_nodes import (
    NULLS,
    entries_of,
    fields_of,
    is_blank,
    items_of,
    line_of,
    text_of,
)
from exactspe.formats.decimals import pay_for_copies
from exactspe.model import builders
from exactspe.model.building import ModelBuilder
from exactspe.model.mdp import Model
from exactspe.numbers.real import ONE, ZERO

Build: TypeAlias = Callable[[NumberOf], Model]


class _WrittenAction(NamedTuple):
    state: str
    name: str
    line: int
    to: dict[str, Amount] | None
    reward: Amount | dict[str, Amount]


def read_distribution(node: Node, what: str, amounts: Amounts) -> dict[str, Amount]:
    """One state, or a mapping from states to probabilities."""
    if isinstance(node, MappingNode):
        return amounts.read_chances(node, what)
    if is_blank(node) or not isinstance(node, ScalarNode):
        raise InputError(
            f"{what} must be a state, or a mapping to probabilities such as {{a: 1/2, b: 1/2}}"
            + ", and not a list" * isinstance(node, SequenceNode),
            line=line_of(node),
        )
    return {text_of(node, what): ONE}


def read_states(node: Node, amounts: Amounts) -> Build:
    states = entries_of(node, "`states`")
    actions = [
        _read_action(state, name, line, action, amounts)
        for state, (_, offered) in states.items()
        for name, (line, action) in entries_of(offered, f"state {state}").items()
    ]
    names, states_line = list(states), line_of(node)
    nulls = set(NULLS) - states.keys()
    for action in actions:
        if action.to is not None and not nulls.isdisjoint(action.to):
            raise InputError(
                f"state {action.state}, action {action.name}: null and ~ are labels here, and no "
                "state has that name; to end the process, leave out `to`",
                line=action.line,
            )

    def build(number: NumberOf) -> Model:
        line = states_line
        try:
            builder = ModelBuilder(names)
            for state, name, line, to, reward in actions:  # noqa: B007
                paid = (
                    values_of(reward, number)
                    if isinstance(reward, dict)
                    else value_of(reward, number)
                )
                builder.add_action(state, name, None if to is None else values_of(to, number), paid)
        except InputError as error:
            error.line = error.line or line
            raise
        return builder.build()

    return build


def _read_action(state: str, name: str, line: int, node: Node, amounts: Amounts) -> _WrittenAction:
    what = f"state {state}, action {name}"
    if isinstance(node, ScalarNode) and not is_blank(node):
        return _WrittenAction(state, name, line, {text_of(node, what): ONE}, ZERO)
    fields = fields_of(node, what, ("to", "reward"))
    to = read_distribution(fields["to"], f"`to` of {what}", amounts) if "to" in fields else None
    reward: Amount | dict[str, Amount] = ZERO
    if "reward" in fields:
        read = amounts.read_each if isinstance(fields["reward"], MappingNode) else amounts.read
        reward = read(fields["reward"], f"the reward of {what}")
    return _WrittenAction(state, name, line, to, reward)


def read_gridworld(node: Node, amounts: Amounts) -> Build:
    known = ("map", "goals", "slip", "slip_to", "step_reward")
    fields = fields_of(node, "`gridworld`", known, required=["map"])
    if any(is_blank(part) for part in items_of(fields["map"])):
        raise InputError(
            "a row of the map is blank: quote a row that begins with #", line=line_of(fields["map"])
        )
    drawing = fields["map"].value if isinstance(fields["map"], SequenceNode) else [fields["map"]]
    lines = (line for part in drawing for line in text_of(part, "the map").splitlines())
    rows = ["".join(line.split()) for line in lines if line.strip()]
    goals = amounts.read_each(fields["goals"], "`goals`") if "goals" in fields else {}
    step = amounts.read(fields["step_reward"], "`step_reward`") if "step_reward" in fields else ZERO
    slip: Amount | dict[str, Amount] = ZERO
    if "slip" in fields:
        read = amounts.read_each if isinstance(fields["slip"], MappingNode) else amounts.read
        slip = read(fields["slip"], "`slip`", is_chance=True)
    slip_to = text_of(fields["slip_to"], "`slip_to`") if "slip_to" in fields else "any"
    if slip_to not in ("any", "sides"):
        raise InputError("`slip_to` is any or sides", line=line_of(fields["slip_to"]))

    def build(number: NumberOf) -> Model:
        with located(line=line_of(node)):
            chance = values_of(slip, number) if isinstance(slip, dict) else value_of(slip, number)
            for one in chance.values() if isinstance(chance, dict) else [chance] * len(rows):
                pay_for_copies(one, 16 if isinstance(chance, dict) else 16 * len(rows[0]))
            return builders.gridworld(
                rows,
                values_of(goals, number),
                chance,
                sideways=slip_to == "sides",
                step_reward=value_of(step, number),
            )

    return build


def read_distracting_chain(node: Node, amounts: Amounts) -> Build:
    fields = fields_of(node, "`distracting_chain`", ("length", "r_d", "R_max"), ("length", "r_d"))
    written = {name: amounts.read(value, f"`{name}`") for name, value in fields.items()}

    def build(number: NumberOf) -> Model:
        with located(line=line_of(node)):
            values = values_of(written, number)
            if (length := whole_number(values["length"])) is None:
                raise InputError("a chain's length must be a whole number")
            return builders.distracting_chain(length, values["r_d"], values.get("R_max", ONE))

    return build
