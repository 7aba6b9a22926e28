"""Models from Python's own objects: nested mappings, and networkx graphs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactspe.errors import InputError, did_you_mean
from exactspe.formats.python_numbers import PythonNumbers
from exactspe.model.building import ModelBuilder
from exactspe.model.mdp import Model
from exactspe.numbers.real import ONE, Real

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Imported:
    """A model, what was changed on the way in, and the objects that its labels stand for."""

    model: Model
    notes: tuple[str, ...]
    states: Mapping[str, Hashable]
    actions: Mapping[str, Hashable]


def from_mapping(states: Mapping[Any, Any], start: object = None) -> Imported:
    """`states` has the shape of a case file's `states`."""
    if not isinstance(states, Mapping):
        raise InputError("the model must be a mapping from each state to its actions")
    numbers, builder = PythonNumbers(), ModelBuilder(map(str, states))

    def distribution(entry: object) -> dict[str, Real]:
        if not isinstance(entry, Mapping):
            return {str(entry): ONE}
        return {str(state): numbers.exact(value) for state, value in entry.items()}

    actions: dict[str, Hashable] = {}
    for state, offered in states.items():
        if not isinstance(offered, Mapping | None):
            raise InputError(f"state {state} must map each of its actions to what that does")
        for name, action in (offered or {}).items():
            fields = action if isinstance(action, Mapping) else {"to": action}
            for key in fields.keys() - {"to", "reward"}:
                hint = did_you_mean(str(key), ["to", "reward"]) or "; it takes to and reward"
                raise InputError(f"state {state}, action {name} has an unknown key {key!r}{hint}")
            reward, to = fields.get("reward", 0), fields.get("to")
            paid = distribution(reward) if isinstance(reward, Mapping) else numbers.exact(reward)
            builder.add_action(
                str(state), str(name), None if to is None else distribution(to), paid
            )
            actions[str(name)] = name
    model = builder.build(None if start is None else distribution(start))
    return Imported(model, numbers.notes, {str(state): state for state in states}, actions)


def from_networkx(graph: "nx.DiGraph[Any]", start: object = None) -> Imported:
    """A directed graph with one edge for each outcome of each action, as `Model.graph` makes.

    An edge's action is its `action` attribute, or else its key in a multigraph, or else its
    target. `probability` defaults to 1 and `reward` to 0.
    """
    if not graph.is_directed():
        raise InputError("the graph must be directed")
    states: dict[Hashable, dict[Hashable, dict[str, Any]]] = {}
    for state, data in graph.nodes(data=True):
        states[state] = {name: {} for name in data.get("actions", ())}
        states[state].update({name: {"reward": r} for name, r in data.get("final", {}).items()})
    untyped: Any = graph
    keyed = untyped.edges(keys=True, data=True) if graph.is_multigraph() else None
    for state, target, key, data in keyed or ((s, t, t, d) for s, t, d in graph.edges(data=True)):
        name = data.get("action", key)
        action = states[state].setdefault(name, {})
        if target in action.setdefault("to", {}):
            raise InputError(f"state {state}, action {name} has two edges to state {target}")
        action["to"][target] = data.get("probability", 1)
        action.setdefault("reward", {})[target] = data.get("reward", 0)
    return from_mapping(states, graph.graph.get("start") if start is None else start)
