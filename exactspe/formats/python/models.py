"""Models from Python's own objects: nested mappings, and networkx graphs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exactspe.errors import InputError, did_you_mean, located
from exactspe.formats.outcomes import Imported, Outcome, OutcomeBuilder
from exactspe.formats.python.numbers import PythonNumbers
from exactspe.model.mdp import listed
from exactspe.numbers.real import ONE

if TYPE_CHECKING:
    import networkx as nx

_EDGE_ATTRIBUTES = {"action", "probability", "reward"}


class PythonBuilder:
    """Builds a model whose states, actions and numbers are any of Python's."""

    def __init__(self, states: Iterable[Hashable], numbers: PythonNumbers) -> None:
        given = list(states)
        if any(state is None for state in given):
            raise InputError("None cannot be a state: as a next state, it ends the process")
        self._builder = OutcomeBuilder(map(str, given))
        self._states = {str(state): state for state in given}
        self._actions: dict[str, Hashable] = {}
        self._numbers = numbers

    def add(
        self, state: object, action: Hashable, outcomes: Sequence[tuple[Any, Any, Any]]
    ) -> None:
        """Each outcome is a next state or None, its probability, and its reward."""
        about = f"state {state}, action {action}"
        chances = self._numbers.chances([chance for _, chance, _ in outcomes], about)
        with located(about=about):
            exact = [
                Outcome(None if target is None else str(target), chance, self._numbers.exact(paid))
                for (target, _, paid), chance in zip(outcomes, chances, strict=True)
            ]
        self._builder.add_outcomes(str(state), str(action), exact)
        self._actions[str(action)] = action

    def build(self, start: Any, notes: Iterable[str] = ()) -> Imported:
        model = self._builder.build(None if start is None else self._start(start))
        said = (*notes, *self._builder.notes, *self._numbers.notes)
        return Imported(model, said, self._states, self._actions)

    def _start(self, start: Any) -> dict[str, fmpq]:
        """One state, a mapping to probabilities, or a list or array with one for each state."""
        if isinstance(start, list) or getattr(start, "ndim", 0) == 1:
            if len(start) != len(self._states):
                cause = f"start lists {len(start)} probabilities for {len(self._states)} states"
                raise InputError(cause)
            start = dict(zip(self._states, start, strict=True))
        if not isinstance(start, Mapping):
            return {str(start): ONE}
        chances = self._numbers.chances(list(start.values()), "start")
        return dict(zip(map(str, start), chances, strict=True))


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
                outcomes = _outcomes(action if isinstance(action, Mapping) else {"to": action})
            builder.add(state, name, outcomes)
    return builder.build(start)


def _outcomes(fields: Mapping[Any, Any]) -> list[tuple[Any, Any, Any]]:
    for key in fields.keys() - {"to", "reward"}:
        hint = did_you_mean(str(key), ["to", "reward"]) or "; it takes to and reward"
        raise InputError(f"the key {key!r} is unknown{hint}")
    to, reward = fields.get("to"), fields.get("reward", 0)
    if not isinstance(to, Mapping | Hashable):
        raise InputError("`to` must be a state, or a mapping from states to probabilities")
    chances = to if isinstance(to, Mapping) else {to: 1}
    if not isinstance(reward, Mapping):
        return [(target, chance, reward) for target, chance in chances.items()]
    paid = {str(target): amount for target, amount in reward.items()}
    for target in paid.keys() - set(map(str, chances)):
        raise InputError(f"there is a reward for reaching {target}, which is not in `to`")
    return [(target, chance, paid.get(str(target), 0)) for target, chance in chances.items()]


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
                outcome = target, edge.get("probability", 1), edge.get("reward", 0)
                actions.setdefault(edge.get("action", key), []).append(outcome)
                unused.update(map(str, edge.keys() - _EDGE_ATTRIBUTES))
        for name, outcomes in actions.items():
            builder.add(state, name, outcomes)
    note = f"edges are read by action, probability and reward, and not by {listed(sorted(unused))}"
    return builder.build(
        graph.graph.get("start") if start is None else start, [note] * bool(unused)
    )
