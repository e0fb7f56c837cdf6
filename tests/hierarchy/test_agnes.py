import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster import hierarchy as scipy
from scipy.spatial.distance import cdist, pdist, squareform

import eac_widgets as ew
from eac_widgets._kernels.linkage.point_sources import points_source
from eac_widgets._kernels.linkage.trees import link
from eac_widgets.core.lifetime import lifetimes
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES

SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}
ANY_METRIC = ("single", "complete", "average", "weighted", "mean-squared")
ALGORITHMS = [*CLUSTER_DISTANCES, "diana"]
grids = arrays(float, st.tuples(st.integers(2, 14), st.integers(1, 3)), elements=st.integers(0, 3))


def col(*values):
    return np.array(values, float)[:, None]


def build(X, algorithm, **options):
    return ew.diana(X, **options) if algorithm == "diana" else ew.agnes(X, algorithm, **options)


def scipy_tree(distances, linkage):
    if linkage == "mean-squared":
        return scipy.linkage(distances**2, "average")
    return scipy.linkage(distances, linkage)


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
@pytest.mark.parametrize("shape", [(2, 1), (17, 2), (33, 9), (301, 70), (750, 3)])
def test_agnes_gives_scipys_tree(linkage, shape):
    X = np.random.default_rng(0).normal(size=shape)
    np.testing.assert_allclose(ew.agnes(X, linkage), scipy_tree(pdist(X), linkage), rtol=1e-10)


@pytest.mark.parametrize("linkage", ANY_METRIC)
@pytest.mark.parametrize("metric", SCIPY_NAMES)
@pytest.mark.parametrize("n_features", [3, 50])
def test_every_way_to_give_a_metric_agrees(linkage, metric, n_features):
    X = np.random.default_rng(1).normal(size=(21, n_features))
    distances = pdist(X, SCIPY_NAMES[metric])
    trees = [
        ew.agnes(X, linkage, metric),
        ew.agnes(distances, linkage, "precomputed"),
        ew.agnes(squareform(distances), linkage, "precomputed"),
        ew.agnes(X, linkage, lambda u, v: cdist([u], [v], SCIPY_NAMES[metric])[0, 0]),
    ]
    for Z in trees:
        np.testing.assert_allclose(Z, scipy_tree(distances, linkage), rtol=1e-9)


def by_definition(X, a, b, linkage):
    """The distance between two clusters, each a dict from its rows to their weights."""
    A, B = X[list(a)], X[list(b)]
    D = cdist(A, B)
    if linkage == "ward":
        both, left, right = (len(P) * P.var(axis=0).sum() for P in (np.vstack([A, B]), A, B))
        return np.sqrt(max(2 * (both - left - right), 0))
    return {
        "single": D.min(),
        "complete": D.max(),
        "average": D.mean(),
        "mean-squared": (D**2).mean(),
        "weighted": list(a.values()) @ D @ list(b.values()),
        "centroid": np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)),
    }[linkage]


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
@given(X=grids)
def test_under_ties_every_merge_joins_a_closest_pair(linkage, X):
    clusters = {row: {row: 1.0} for row in range(len(X))}
    for merge, (a, b, height, size) in enumerate(ew.agnes(X, linkage)):
        least = min(by_definition(X, p, q, linkage) for p, q in combinations(clusters.values(), 2))
        a, b = clusters.pop(int(a)), clusters.pop(int(b))
        assert by_definition(X, a, b, linkage) == pytest.approx(least, abs=1e-7)
        assert height == pytest.approx(least, abs=1e-7)
        assert size == len(a | b)
        clusters[len(X) + merge] = {row: weight / 2 for row, weight in (a | b).items()}


def test_a_leaf_can_stand_for_several_equal_points():
    X, sizes = np.random.default_rng(6).normal(size=(12, 2)), np.arange(1, 13)
    Z = link(points_source(X, power=0.5), "average", sizes=sizes)
    np.testing.assert_allclose(Z[:, 2], scipy.linkage(X.repeat(sizes, 0), "average")[-11:, 2])


def test_iris_matches_r():
    X, y = ew.make_dataset("iris")
    labels = ew.cut(ew.agnes(X, "ward"), 4)
    held = sorted(np.bincount(y[labels == k], minlength=3).tolist() for k in range(4))
    assert held == [[0, 1, 35], [0, 24, 14], [0, 25, 1], [50, 0, 0]]
    assert ew.agglomerative_coefficient(ew.agnes(X)) == pytest.approx(0.9300174, abs=1e-7)


def test_falling_heights_stay_visible_and_cut_well():
    Z = ew.agnes([[0, 0], [2, 0], [1, 1.8]], "centroid")
    np.testing.assert_allclose(Z[:, 2], [2, 1.8])
    assert ew.cut(Z, 2).tolist() == [0, 0, 1]
    assert lifetimes(Tree(Z), "gap").min() >= 0


def test_a_merge_at_the_height_of_the_cut_counts():
    assert ew.cut(ew.agnes(col(0, 2, 7, 15), "single"), height=5).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
class TestHardInputs:
    def test_an_offset_costs_no_precision(self, algorithm):
        X = col(0, 1, 2, 10, 11, 13)
        np.testing.assert_array_equal(build(X + 1.7e9, algorithm), build(X, algorithm))

    @pytest.mark.parametrize("far", [1.7e9, 1e30])
    def test_one_far_value_leaves_the_rest_alone(self, algorithm, far):
        X = np.random.default_rng(2).normal(size=(40, 1))
        heights = build(np.vstack([X, [far]]), algorithm)[:-1, 2]
        np.testing.assert_allclose(heights, build(X, algorithm)[:, 2], rtol=1e-12)

    @pytest.mark.parametrize("unit", [2.0**-450, 2.0**450])
    def test_the_unit_does_not_matter(self, algorithm, unit):
        X = np.random.default_rng(3).normal(size=(20, 2))
        scale = [1, 1, unit**2 if algorithm == "mean-squared" else unit, 1]
        np.testing.assert_array_equal(build(X * unit, algorithm), build(X, algorithm) * scale)

    def test_few_distinct_rows(self, algorithm):
        Z = build(np.repeat(np.eye(3), 10, 0), algorithm)
        assert ew.cut(Z, height=0).tolist() == [0] * 10 + [1] * 10 + [2] * 10
        assert not build(np.full((40, 2), 0.1), algorithm)[:, 2].any()
        assert build([[1.0, 2.0]], algorithm).shape == (0, 4)

    def test_progress_can_stop_the_work(self, algorithm):
        def stop(stage, done):
            raise InterruptedError

        with pytest.raises(InterruptedError):
            build(np.random.default_rng(4).normal(size=(2000, 2)), algorithm, progress=stop)


def test_a_deep_tree():
    Z = ew.agnes(np.arange(5001.0)[:, None] ** 2, "single")
    assert Z[:, 3].tolist() == list(range(2, 5002))
    assert np.bincount(ew.cut(Z, 3)).tolist() == [4999, 1, 1]


@pytest.mark.parametrize("linkage", ["single", "centroid", "ward"])
def test_memory_is_linear_where_promised(linkage):
    X = np.random.default_rng(5).normal(size=(4000, 2))
    ew.agnes(X[:9], linkage)
    tracemalloc.start()  # It sees the arrays made inside kernels too.
    ew.agnes(X, linkage)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * len(X)


def test_too_many_rows_are_refused_with_their_size():
    with pytest.raises(ValueError, match=r"200,000 rows.*320\.0 GB.*20,000"):
        ew.agnes(np.zeros((200_000, 1)), "average")
    with pytest.raises(ValueError, match="20,001 rows"):
        ew.diana(np.zeros((20_001, 1)))
    with pytest.raises(ValueError, match="limit is 200,000"):
        ew.agnes(np.zeros((200_001, 1)), "ward")


@pytest.mark.parametrize("linkage", ["centroid", "ward"])
@pytest.mark.parametrize("metric", ["cosine", "manhattan", "precomputed", np.dot])
def test_centroids_need_euclidean_points(linkage, metric):
    with pytest.raises(ValueError, match=f"{linkage}.*centroids"):
        ew.agnes(1 - np.eye(3), linkage, metric)


def test_unknown_settings_are_named():
    with pytest.raises(ValueError, match="linkage must be one of"):
        ew.agnes(col(0, 1), "median")
    with pytest.raises(ValueError, match="metric must be one of"):
        ew.agnes(col(0, 1), metric="chebyshev")
    with pytest.raises(ValueError, match="splinter must be one of"):
        ew.diana(col(0, 1), splinter="farthest")
