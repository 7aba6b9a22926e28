"""Membership of a family, decided from a model's networkx graph and apart from the search."""

from fractions import Fraction

import networkx as nx

SHAPES = [
    [],
    ["deterministic"],
    ["acyclic"],
    ["communicating"],
    ["boundary_only"],
    ["distracting"],
    ["boundary_only", "acyclic", "deterministic"],
    ["distracting", "deterministic"],
]


def assert_member(mdp, states, actions, denominator, max_reward, shape):
    graph = mdp.to_networkx()
    edges = [data for _, _, data in graph.edges(data=True)]
    finals = {s: list(final.values()) for s, final in graph.nodes(data="final") if final}
    inner = [s for s in graph if s.startswith("s")]
    assert len(inner) <= states
    assert len(graph) - len(inner) <= (2 if "boundary_only" in shape else 0)
    assert nx.descendants(graph, "s0") | {"s0"} == set(graph)
    assert all(1 <= len(offered) <= actions for _, offered in graph.nodes(data="actions"))
    whole = 1 if "deterministic" in shape else denominator
    assert all(whole % Fraction(str(edge["probability"])).denominator == 0 for edge in edges)
    rewards = [edge["reward"] for edge in edges] + [r for paid in finals.values() for r in paid]
    assert all(reward == int(reward) and 0 <= reward <= max_reward for reward in rewards)
    if "acyclic" in shape:
        assert nx.is_directed_acyclic_graph(graph)
    if {"communicating", "distracting"} & set(shape):
        assert nx.is_strongly_connected(graph)
        assert not finals
    if "boundary_only" in shape:
        assert not any(edge["reward"] for edge in edges)
        assert set(finals) == set(graph) - set(inner)
    if "distracting" in shape:
        assert mdp.check("distracting()")
