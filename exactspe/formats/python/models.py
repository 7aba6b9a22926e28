"""Models from Python's own objects: nested mappings, and networkx graphs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from exactspe.errors import InputError, did_you_mean, located
from exactspe.formats.outcomes import Imported
from exactspe.formats.python.numbers import PythonNumbers
from exactspe.formats.tables.listing import ListedRow, from_rows
from exactspe.formats.tables.tabulation import END, Outcome, start_of, state_number
from exactspe.model.mdp import Model, listed
from exactspe.numbers.real import Real

if TYPE_CHECKING:
    import networkx as nx

_KEYS = ("to", "reward", "cost")
_EDGE_ATTRIBUTES = {"action", "probability", "reward", "cost"}


class PythonBuilder:
    """Builds a model whose states, actions and numbers are any of Python's, state by state."""

    def __init__(self, states: Iterable[Hashable], numbers: PythonNumbers) -> None:
        given = list(states)
        if any(state is None for state in given):
            raise InputError("None cannot be a state: as a next state, it ends the process")
        self._names = list(map(str, given))
        self._states = dict(zip(self._names, given, strict=True))
        self._index = {name: number for number, name in enumerate(self._names)}
        self._actions: dict[str, Hashable] = {}
        self._rows: list[ListedRow] = []
        self._numbers = numbers

    def add(
        self, state: object, action: Hashable, outcomes: Sequence[tuple[Any, Any, Any]]
    ) -> None:
        """Each outcome is a next state or None, its probability, and its reward."""
        about = f"state {state}, action {action}"
        chances = self._numbers.chances([chance for _, chance, _ in outcomes], about)
        with located(about=about):
            exact = [
                Outcome(self._target(target), chance, self._numbers.reward(paid))
                for (target, _, paid), chance in zip(outcomes, chances, strict=True)
            ]
        self._rows.append(ListedRow(self._index[str(state)], str(action), exact))
        self._actions[str(action)] = action

    def build(self, start: Any, notes: Iterable[str] = ()) -> Imported:
        model, merged = from_rows(self._names, self._rows)
        model = with_start(model, start, self._numbers)
        return Imported(model, (*notes, *merged, *self._numbers.notes), self._states, self._actions)

    def _target(self, state: object) -> int:
        return END if state is None else state_number(str(state), self._index)


def with_start(model: Model, start: Any, numbers: PythonNumbers) -> Model:
    """One state, a mapping to probabilities, or a list or array with one for each state."""
    if start is None:
        return model
    if isinstance(start, np.ndarray) and start.ndim == 2 and 1 in start.shape:
        start = np.asarray(start).ravel()
    if isinstance(start, list) or getattr(start, "ndim", 0) == 1:
        if len(start) != len(model.states):
            cause = f"start lists {len(start)} probabilities for {len(model.states)} states"
            raise InputError(cause)
        start = {state: p for state, p in zip(model.states, start, strict=True) if p != 0}
    given = start if isinstance(start, Mapping) else {start: 1}
    chances = numbers.chances(list(given.values()), "start")
    return replace(model, start=start_of(model, dict(zip(map(str, given), chances, strict=True))))


def from_mapping(states: Mapping[Any, Any], start: object, numbers: PythonNumbers) -> Imported:
    """`states` has the shape of a case file's `states`."""
    if not isinstance(states, Mapping):
        raise InputError("the model must be a mapping from each state to its actions")
    builder = PythonBuilder(states, numbers)
    for state, offered in states.items():
        if not isinstance(offered, Mapping | None):
            raise InputError(f"state {state} must map each of its actions to what that does")
        for name, action in (offered or {}).items():
            with located(about=f"state {state}, action {name}"):
                outcomes = _outcomes(
                    action if isinstance(action, Mapping) else {"to": action}, numbers
                )
            builder.add(state, name, outcomes)
    return builder.build(start)


def _outcomes(fields: Mapping[Any, Any], numbers: PythonNumbers) -> list[tuple[Any, Any, Any]]:
    for key in fields.keys() - set(_KEYS):
        hint = did_you_mean(str(key), _KEYS) or f"; it takes {listed(_KEYS)}"
        raise InputError(f"the key {key!r} is unknown{hint}")
    if not isinstance(to := fields.get("to"), Mapping | Hashable):
        raise InputError("`to` must be a state, or a mapping from states to probabilities")
    chances = to if isinstance(to, Mapping) else {to: 1}

    def by_target(key: str) -> Iterable[Any]:
        if not isinstance(amounts := fields.get(key, 0), Mapping):
            return [amounts] * len(chances)
        paid = {str(target): amount for target, amount in amounts.items()}
        for target in paid.keys() - set(map(str, chances)):
            raise InputError(f"there is a {key} for reaching {target}, which is not in `to`")
        return [paid.get(str(target), 0) for target in chances]

    net = map(partial(_net, numbers), by_target("reward"), by_target("cost"))
    return list(zip(chances, chances.values(), net, strict=True))


def _net(numbers: PythonNumbers, reward: Any, cost: Any) -> Real:
    return numbers.reward(reward) - numbers.reward(cost)


def from_networkx(graph: "nx.DiGraph[Any]", start: object, numbers: PythonNumbers) -> Imported:
    """A directed graph with one edge for each outcome of each action, as `Model.graph` makes.

    An edge's action is its `action` attribute, or else its key in a multigraph, or else its
    target. `probability` defaults to 1 and `reward` to 0.
    """
    if not (hasattr(graph, "is_directed") and graph.is_directed()):
        raise InputError("the graph must be a networkx DiGraph or MultiDiGraph")
    builder = PythonBuilder(graph, numbers)
    unused: set[str] = set()
    for state, node in graph.nodes(data=True):
        actions: dict[Any, list[tuple[Any, Any, Any]]] = {a: [] for a in node.get("actions", ())}
        actions.update({name: [(None, 1, paid)] for name, paid in node.get("final", {}).items()})
        for target, between in graph.adj[state].items():
            for key, edge in between.items() if graph.is_multigraph() else [(target, between)]:
                with located(about=f"state {state}, action {edge.get('action', key)}"):
                    paid = _net(numbers, edge.get("reward", 0), edge.get("cost", 0))
                outcome = target, edge.get("probability", 1), paid
                actions.setdefault(edge.get("action", key), []).append(outcome)
                unused.update(map(str, edge.keys() - _EDGE_ATTRIBUTES))
        for name, outcomes in actions.items():
            builder.add(state, name, outcomes)
    others = listed(sorted(unused))
    note = f"edges are read by action, probability, reward and cost, and not by {others}"
    return builder.build(
        graph.graph.get("start") if start is None else start, [note] * bool(unused)
    )
