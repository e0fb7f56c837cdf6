import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score

import eac_widgets as ew
from eac_widgets.core.metric import ANGULAR, space_of


def distances(X, metric):
    if metric == "spearman":
        return squareform(1 - spearmanr(X, axis=1).statistic, checks=False)
    return pdist(X, metric)


def shapes(metric, n=150):
    """Three shapes of row, at sizes and levels that hide them from the Euclidean distance."""
    random, y = np.random.default_rng(0), np.arange(n) % 3
    X = random.normal(size=(3, 20))[y] + random.normal(0, 0.2, (n, 20))
    X *= random.lognormal(0, 2, (n, 1))
    return X + random.normal(0, 50, (n, 1)) * (metric != "cosine"), y


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("metric", ANGULAR)
def test_coordinates_have_scipys_distances_at_any_magnitude(metric, seed):
    X = np.random.default_rng(seed).normal(size=(25, 9)).round(1)  # With tied ranks and zeros.
    for given in (X, X * 1e300, X * 1e-300, sparse.csr_array(X)):
        placed = space_of(given, metric).place(given)
        placed = placed.toarray() if sparse.issparse(placed) else placed
        np.testing.assert_allclose(pdist(placed) ** 2 / 2, distances(X, metric), atol=1e-12)


@pytest.mark.parametrize(("n", "d"), [(30, 3), (20, 40), (1100, 5)])
def test_scaling_keeps_the_distances_of_fitted_and_new_rows(n, d):
    X, new = np.split(np.random.default_rng(n).normal(size=(n + 5, d)), [n])
    D, to_new = squareform(pdist(X)), cdist(new, X)
    space = space_of(D, "precomputed")
    placed = space.place(D)
    np.testing.assert_allclose(pdist(placed), pdist(X), atol=1e-8)
    found = np.hypot(cdist(space.place(to_new), placed), space.residuals(to_new)[:, None])
    np.testing.assert_allclose(found, to_new, atol=1e-6)


@pytest.mark.parametrize("metric", ANGULAR)
def test_fit_predict_and_the_analyses_follow_the_metric(metric):
    X, y = shapes(metric)
    assert adjusted_rand_score(y, ew.EAC(3, random_state=0).fit_predict(X)) < 0.3
    model = pickle.loads(pickle.dumps(ew.EAC(metric=metric, random_state=0).fit(X[:120])))
    assert adjusted_rand_score(y, np.append(model.labels_, model.predict(X[120:]))) == 1
    found = ew.stability(X, (2, 4), metric=metric, n_resamples=15, n_references=0)
    assert adjusted_rand_score(y, found.labels[3]) == 1


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_a_table_of_distances_is_split_by_scikit_learn_and_clustered(metric):
    X, y = make_blobs(120, 6, random_state=0)
    D, model = squareform(pdist(X, metric)), ew.EAC(metric="precomputed", random_state=0)
    assert cross_val_score(model, D, y, scoring="adjusted_rand_score", cv=2).min() > 0.9
    assert (model.fit(D).predict(D) == model.labels_).all()
    assert ew.evidence_for_k(model, (2, 4)).choices["silhouette"] == 3


@pytest.mark.parametrize("metric", ["correlation", "spearman"])
def test_hierarchies_have_the_same_distances(metric):
    X = np.random.default_rng(0).normal(size=(15, 60))
    D = distances(X, metric)
    for method in ("single", "average"):
        found = ew.agnes(X, method, metric)
        np.testing.assert_allclose(cophenet(found), cophenet(linkage(D, method)))
    np.testing.assert_allclose(cophenet(ew.diana(X, metric)), cophenet(ew.diana(D, "precomputed")))


@pytest.mark.parametrize(
    ("metric", "X", "words"),
    [
        ("cosine", [[1, 2], [0, 0]], "row 1: it is all zeros"),
        ("cosine", sparse.csr_array([[1, 2], [0, 0]]), "row 1: it is all zeros"),
        ("correlation", [[1, 2, 3], [0.1, 0.1, 0.1]], "row 1: it is constant"),
        ("spearman", [[7, 7], [1, 2]], "row 0: it is constant"),
        ("precomputed", np.ones((3, 2)), "must be square"),
        ("precomputed", np.ones((3, 3)), "non-zero diagonal"),
        ("precomputed", [[0, 1], [2, 0]], "not symmetric"),
        ("precomputed", [[0, -1], [-1, 0]], "not negative"),
        ("precomputed", sparse.csr_array([[0, 1], [1, 0]]), "not a sparse matrix"),
        ("manhattan", np.eye(3), "metric must be one of"),
    ],
)
def test_rows_without_a_distance_are_named(metric, X, words):
    with pytest.raises(ValueError, match=words):
        ew.EAC(metric=metric).fit(X)


def test_rows_that_are_all_alike_are_one_cluster():
    assert ew.EAC(metric="precomputed").fit(np.zeros((6, 6))).n_clusters_ == 1
