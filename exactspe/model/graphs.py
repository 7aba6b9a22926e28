"""Reachability and components, on lists of neighbours."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from exactspe.budget import spend
from exactspe.model.mdp import Allowed, Model, support
from exactspe.numbers.real import is_zero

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
    """The strongly connected components, each after all those that it leads to.

    This is Tarjan's algorithm without recursion. Building a networkx graph for each of a search's
    thousands of tiny chains would take most of its time.

    >>> components([[1], [0, 2], []])
    [[2], [0, 1]]
    """
    size = len(neighbours)
    spend(3 + 2 * size, "finding components")
    # 0 until a state is met; then the lowest place on the stack that it is known to reach.
    lowest, finished = [0] * size, size + 1
    stack: list[int] = []
    parts = []
    for root in range(size):
        if lowest[root]:
            continue
        stack.append(root)
        lowest[root] = 1
        path = [(root, 1, iter(neighbours[root]))]
        while path:
            state, place, targets = path[-1]
            for target in targets:
                if not lowest[target]:
                    stack.append(target)
                    lowest[target] = len(stack)
                    path.append((target, len(stack), iter(neighbours[target])))
                    break
                if lowest[target] < lowest[state]:
                    lowest[state] = lowest[target]
            else:
                path.pop()
                if lowest[state] == place:
                    parts.append(sorted(stack[place - 1 :]))
                    del stack[place - 1 :]
                    for member in parts[-1]:
                        lowest[member] = finished
                elif lowest[state] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[state]
    return parts


def has_cycle(neighbours: Neighbours, component: Sequence[int]) -> bool:
    return len(component) > 1 or component[0] in neighbours[component[0]]


def states_on_cycles(model: Model) -> set[int]:
    def find() -> set[int]:
        parts = components(model.neighbours)
        return {state for part in parts if has_cycle(model.neighbours, part) for state in part}

    return model.remember("states on cycles", find)


def end_component_actions(model: Model, allowed: Allowed) -> Allowed:
    """The allowed actions that lie in an end component: some policy can repeat them for ever."""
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


def distances_to_rewards(model: Model) -> dict[int, int]:
    """The fewest steps to a state where an action's reward is not 0, where there is a way."""
    paid = [s for s, on in enumerate(model.actions) if not all(is_zero(a.reward) for a in on)]
    return distances(reversed_edges(model.neighbours), paid)
