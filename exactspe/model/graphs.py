"""Reachability and components, on lists of neighbours."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from exactspe.budget import spend
from exactspe.model.mdp import Allowed, Model, support

Neighbours: TypeAlias = Sequence[Sequence[int]]


def distances(neighbours: Neighbours, sources: Iterable[int]) -> dict[int, int]:
    """The least number of steps to each state that the sources can reach, nearest first."""
    found = dict.fromkeys(sources, 0)
    frontier = list(found)
    for state in frontier:
        for target in neighbours[state]:
            if target not in found:
                found[target] = found[state] + 1
                frontier.append(target)
    spend(len(found), "following paths")
    return found


def reversed_edges(neighbours: Neighbours) -> list[list[int]]:
    sources: list[list[int]] = [[] for _ in neighbours]
    for state, targets in enumerate(neighbours):
        for target in targets:
            sources[target].append(state)
    return sources


def components(neighbours: Neighbours) -> list[list[int]]:
    """The strongly connected components, each after all those that it leads to."""
    import networkx as nx

    spend(30 + 6 * len(neighbours), "finding components")
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(neighbours)))
    graph.add_edges_from((s, target) for s, targets in enumerate(neighbours) for target in targets)
    # networkx uses Tarjan's algorithm, which finishes components in just this order.
    return [sorted(component) for component in nx.strongly_connected_components(graph)]


def has_cycle(neighbours: Neighbours, component: Sequence[int]) -> bool:
    return len(component) > 1 or component[0] in neighbours[component[0]]


def states_on_cycles(model: Model) -> set[int]:
    def find() -> set[int]:
        parts = components(model.neighbours)
        return {state for part in parts if has_cycle(model.neighbours, part) for state in part}

    return model.remember("states on cycles", find)


def repeatable_actions(model: Model, allowed: Allowed) -> Allowed:
    """The allowed actions that some policy can take again and again, for ever."""
    while True:
        parts = components(model.neighbours_under(allowed))
        part_of = {state: number for number, part in enumerate(parts) for state in part}
        staying = tuple(
            tuple(
                action
                for action in chosen
                if {part_of[target] for target in support(model.actions[state][action].successors)}
                == {part_of[state]}
            )
            for state, chosen in enumerate(allowed)
        )
        if staying == allowed:
            return allowed
        allowed = staying
