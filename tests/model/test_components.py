import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from exactspe.model.graphs import components

GRAPHS = st.integers(1, 12).flatmap(
    lambda size: st.lists(
        st.lists(st.integers(0, size - 1), max_size=3), min_size=size, max_size=size
    )
)


@given(GRAPHS)
def test_components_are_those_of_networkx_with_targets_first(neighbours):
    parts = components(neighbours)
    graph = nx.DiGraph(dict(enumerate(neighbours)))
    assert sorted(parts) == sorted(map(sorted, nx.strongly_connected_components(graph)))
    place = {state: number for number, part in enumerate(parts) for state in part}
    assert all(place[target] <= place[source] for source, target in graph.edges)


def test_a_deep_path_needs_no_recursion():
    assert components([[s + 1] for s in range(50_000)] + [[0]]) == [list(range(50_001))]
