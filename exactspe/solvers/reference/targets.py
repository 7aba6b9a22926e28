"""Meeting a target, from the definitions: a policy's chain is stopped there, and summed."""

from __future__ import annotations

from collections.abc import Sequence, Set

import networkx as nx

from exactspe.budget import spend
from exactspe.model.mdp import Distribution, Model, certainly, support
from exactspe.model.policy import NO_ACTION, Plan, Policy
from exactspe.numbers.real import INF, ONE, ZERO, Real, total
from exactspe.solvers.engine import Attained, Chooser
from exactspe.solvers.reference import chains, functions


def reach(
    model: Model, policy: Policy, start: Distribution, target: Set[int], avoid: Set[int]
) -> Real:
    chain = _stopped(model, policy, {*target, *avoid})
    return _sum(model, chain, start, [ONE if state in target else ZERO for state in chain])


def reward(model: Model, policy: Policy, start: Distribution, target: Set[int]) -> Real:
    if reach(model, policy, start, target, frozenset()) != 1:
        return INF
    chain = _stopped(model, policy, target)
    paid = [ZERO if state in target else chain.nodes[state]["reward"] for state in chain]
    return _sum(model, chain, start, paid)


def losing_for_ever(
    model: Model, policies: Sequence[Policy], start: Distribution, target: Set[int]
) -> Policy | None:
    """A policy that may come to lose on average, only at states where the target can be ensured."""
    ensured = {
        state
        for state in range(len(model.states))
        if any(reach(model, p, certainly(state), target, frozenset()) == 1 for p in policies)
    }
    for policy in policies:
        chain = _stopped(model, policy, target)
        met = {
            state for first in support(start) for state in (first, *nx.descendants(chain, first))
        }
        if met <= ensured and all(_is_whole(chain, state) for state in met - set(target)):
            for loop in nx.attracting_components(chain.subgraph(met)):
                function = chains.generating_function(model, policy, certainly(min(loop)))
                if loop.isdisjoint(target) and functions.laurent(function, -1) < 0:
                    return policy
    return None


def reach_within(
    model: Model,
    chooser: Chooser,
    start: Distribution,
    target: Set[int],
    avoid: Set[int],
    steps: int,
) -> Attained:
    states, rules = range(len(model.states)), []
    chances: list[Real] = [ONE if state in target else ZERO for state in states]

    def after(state: int, action: int) -> Real:
        return total(p * chances[s] for s, p in chains.move(model, state, action)[1])

    def choice(state: int) -> int:
        pick = min if chooser == "least" else max
        return pick(model.all_actions[state], key=lambda a: after(state, a), default=NO_ACTION)

    for _ in range(steps):
        spend(len(states), functions.TASK)
        rules.append(chooser if isinstance(chooser, Policy) else Policy(map(choice, states)))
        chances = [
            chances[state]
            if state in target or state in avoid
            else total(share * after(state, a) for a, share in rules[-1].mixture(state))
            for state in states
        ]
    plan = Plan(tuple((rule, 1) for rule in reversed(rules)), Policy.first_of(model.all_actions))
    value = total(weight * chances[state] for state, weight in start)
    return Attained(value, lambda: chooser if isinstance(chooser, Policy) else plan)


def _stopped(model: Model, policy: Policy, states: Set[int]) -> nx.DiGraph[int]:
    chain = chains.chain_of(model, policy).copy()
    chain.remove_edges_from(list(chain.out_edges(states)))
    return chain


def _is_whole(chain: nx.DiGraph[int], state: int) -> bool:
    return total(edge["probability"] for edge in chain.adj[state].values()) == 1


def _sum(model: Model, chain: nx.DiGraph[int], start: Distribution, paid: list[Real]) -> Real:
    key = "reference sums", str(list(chain.edges(data="probability"))), str(paid)
    sums = model.remember(key, lambda: chains.solved(chain, paid))
    return total(weight * functions.value_at(sums[state], ONE) for state, weight in start)
