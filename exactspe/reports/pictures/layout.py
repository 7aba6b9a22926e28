"""Placing a small graph, in inches.

Its nodes have a `size` and `is_state`, and its edges a `length` and a `label`.
"""

from __future__ import annotations

from itertools import combinations
from typing import Any, TypeVar

import networkx as nx
import numpy as np

N = TypeVar("N")

_WIDEST = 6.0
_STARTS = 8
_BEND = 0.45
_ALONG = np.linspace(0, 1, 81)[:, None]


def layout(graph: nx.DiGraph[N], first: N) -> dict[N, Any]:
    """The long axis is level if that fits a page, with `first` to the left, and no boxes touch."""
    nodes, plain = list(graph), graph.to_undirected()
    lengths = nx.floyd_warshall_numpy(plain, nodes, weight="length")
    lengths[np.isinf(lengths)] = lengths[np.isfinite(lengths)].max() / 2 + 1
    apart = {a: dict(zip(nodes, row, strict=True)) for a, row in zip(nodes, lengths, strict=True)}
    options = []
    for seed in range(_STARTS):
        found = nx.kamada_kawai_layout(plain, dist=apart, pos=nx.spring_layout(plain, seed=seed))
        points = np.array([found[node] for node in nodes])
        points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T
        points *= -1 if points[nodes.index(first), 0] > points[:, 0].mean() else 1
        for is_upright, turned in enumerate((points, points[:, ::-1] * (1, -1))):
            places = _spread(graph, dict(zip(nodes, turned, strict=True)))
            width, height = np.ptp(list(places.values()), axis=0) + 1
            cost = width * height * (1 + is_upright + 4 * max(0, width - _WIDEST))
            options.append((_collisions(graph, places), cost, places))
        if seed and not min(option[0] for option in options):
            break
    return min(options, key=lambda option: (1 + option[0]) * option[1])[2]


def course(graph: nx.DiGraph[N], places: dict[N, Any], source: N, target: N) -> Any:
    """The points of an edge between its two boxes. It bends if another runs the other way."""
    start, end = places[source], places[target]
    aside = (end - start)[::-1] * (1, -1) * _BEND * graph.has_edge(target, source)
    points = start + _ALONG * (end - start) + 2 * _ALONG * (1 - _ALONG) * aside
    is_free = ~(_inside(graph, places, source, points) | _inside(graph, places, target, points))
    return points[is_free] if is_free.any() else points


def _inside(graph: nx.DiGraph[N], places: dict[N, Any], node: N, points: Any) -> Any:
    half = graph.nodes[node]["size"] / 2
    radius = half.min() if graph.nodes[node]["is_state"] else 0.01
    return np.hypot(*np.maximum(abs(points - places[node]) - (half - radius), 0).T) < radius


def _spread(graph: nx.DiGraph[N], places: dict[N, Any]) -> dict[N, Any]:
    scale = 0.1
    for a, b in combinations(graph, 2):
        edges = [graph.edges[pair] for pair in ((a, b), (b, a)) if graph.has_edge(*pair)]
        gap = 0.55 if any(edge["label"] for edge in edges) else (0.12, 0.26, 0.38)[len(edges)]
        needed = (graph.nodes[a]["size"] + graph.nodes[b]["size"]) / 2 + gap
        scale = max(scale, (needed / np.maximum(abs(places[a] - places[b]), 1e-3)).min())
    return {node: place * min(scale, 12) for node, place in places.items()}


def _collisions(graph: nx.DiGraph[N], places: dict[N, Any]) -> int:
    """How often an edge runs through a box that is not one of its ends."""
    centres = np.array([places[node] for node in graph])
    reach = np.array([graph.nodes[node]["size"] for node in graph]) / 2 + 0.03
    lines = (np.linspace(places[a], places[b], 24)[:, None] for a, b in graph.edges)
    hits = ((abs(line - centres) < reach).all(axis=2).any(axis=0) for line in lines)
    return sum(int(boxes.sum()) - 2 for boxes in hits)
