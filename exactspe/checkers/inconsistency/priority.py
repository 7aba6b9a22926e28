"""Priority orderings: a state has priority over those that come before it and never after."""

from collections.abc import Iterator

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, fails
from exactspe.checkers.registry import Count, Labels, State, Topic, claim_function
from exactspe.model.graphs import distances, states_on_cycles
from exactspe.model.mdp import Model, support


def layers(model: Model) -> Iterator[frozenset[int]]:
    """The layers at delays 0, 1, ..., without end."""
    current = frozenset(support(model.start))
    while True:
        yield current
        spend(5 + 2 * len(current), "finding layers")
        current = frozenset(target for state in current for target in model.neighbours[state])


@claim_function(Topic.INCONSISTENCY, reads_rewards=False)
def layer(context: Context, t: Count) -> Labels:
    """The states that some actions reach from `start`, with positive probability, in exactly `t`
    steps.
    """
    delays: dict[frozenset[int], int] = {}
    for delay, current in enumerate(layers(context.model)):
        if delay == t:
            break
        if current in delays:
            first = delays[current]
            current = list(delays)[first + (t - first) % (delay - first)]
            break
        delays[current] = delay
    return Labels.of_states(context.model.states, current)


@claim_function(Topic.INCONSISTENCY, reads_rewards=False)
def priority(context: Context, s: State, u: State) -> Finding:
    """`u` can reach `s`, and `s` cannot reach `u`."""
    model = context.model
    later, earlier = model.states[s], model.states[u]
    if s not in distances(model.neighbours, [u]):
        return fails(f"state {earlier} cannot reach state {later}", state=earlier)
    if (steps := distances(model.neighbours, [s]).get(u)) is not None:
        return fails(
            f"state {later} can reach state {earlier} in {steps} steps", state=later, delay=steps
        )
    return HOLDS


@claim_function(Topic.INCONSISTENCY, reads_rewards=False)
def ordered(context: Context) -> Finding:
    """No state that `start` can reach lies on a cycle."""
    model = context.model
    reached = distances(model.neighbours, support(model.start))
    state = next((state for state in reached if state in states_on_cycles(model)), None)
    if state is None:
        return HOLDS

    def explain() -> Witness:
        import networkx as nx

        name = model.states[state]
        paths = nx.single_source_shortest_path(model.graph, name)
        cycle = min(
            (paths[last] for last in model.graph.predecessors(name) if last in paths), key=len
        )
        note = f"state {name} lies on the cycle {' > '.join([*cycle, name])}"
        return Witness(note, {"state": name, "cycle": cycle})

    return Finding(False, explain)
