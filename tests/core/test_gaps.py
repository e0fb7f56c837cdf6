import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

from eac_widgets import EAC
from eac_widgets.core.gaps import MOST_NEIGHBOURS, neighbour_graph, split_into_pieces


@given(st.integers(0, 10**6), st.integers(1, 120), st.integers(1, 6))
def test_pieces_are_the_components_inside_each_cluster(seed, n, k):
    random = np.random.default_rng(seed)
    graph = neighbour_graph(random.normal(size=(n, 2)).round(1))
    low, high = graph.m_range
    assert 0 < low <= high <= MOST_NEIGHBOURS
    clusters = random.integers(k, size=(1, n)).astype(np.int16)
    pieces = clusters.copy()
    m = low + seed % (high - low + 1)
    split_into_pieces(pieces, np.array([m]), graph)

    a, b = graph.edges[: graph.ends[m]].T
    inside = clusters[0, a] == clusters[0, b]
    adjacency = sparse.coo_array((np.ones(inside.sum()), (a[inside], b[inside])), (n, n))
    count, expected = connected_components(adjacency, directed=False)
    assert pieces.max() + 1 == count
    assert adjusted_rand_score(expected, pieces[0]) == 1


def test_the_graph_holds_every_mutual_neighbour_once():
    X = np.random.default_rng(0).uniform(size=(2000, 2))
    ranks = np.linalg.norm(X[:, None] - X, axis=2).argsort(axis=1).argsort(axis=1) - 1
    graph = neighbour_graph(X)
    edges = [frozenset(edge) for edge in graph.edges[: graph.ends[8]].tolist()]
    low, high = np.minimum(ranks, ranks.T), np.maximum(ranks, ranks.T)
    expected = np.argwhere((low >= 0) & ((high < 8) | (3 * low < 8)))
    assert len(edges) == len(set(edges))
    assert set(edges) == {frozenset(edge) for edge in expected.tolist()}


def test_copies_of_a_row_stay_together_and_do_not_use_up_its_neighbours():
    X, y = make_circles(300, random_state=0)
    model = EAC(random_state=0).fit(np.repeat(X, 3, axis=0))
    np.testing.assert_array_equal(model.partitions_[::3], model.partitions_[1::3])
    assert adjusted_rand_score(np.repeat(y, 3), model.labels_) == 1


@pytest.mark.parametrize("recipe", ["auto", "classic"])
def test_no_vote_bridges_the_close_circles_if_clusters_are_split(recipe):
    X, y = make_circles(300, random_state=0)
    model = EAC(recipe=recipe, k_range=(20, 40), random_state=0)
    split, whole = (
        model.set_params(split_at_gaps=asked).fit(X).coassociation_[np.ix_(y == 0, y == 1)].max()
        for asked in (True, False)
    )
    assert split == 0
    assert whole > 0.3
