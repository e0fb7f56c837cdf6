"""``predict``, and the search for nearest points behind it."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets._kernels.neighbours.nearest_point import nearest_points

X, _ = ew.make_dataset("moons", 200, noise=0.1)
NEW = np.random.default_rng(0).uniform(-1, 2, (300, 2))
SETTINGS = {"recipe": "classic", "n_partitions": 15, "linkage": "average", "random_state": 0}


@given(
    st.sampled_from([1, 5, 40, 300, 1000]),
    st.sampled_from([1, 2, 3, 9, 300]),
    st.sampled_from([np.asarray, sparse.csr_array]),
    st.integers(0, 99),
)
def test_nearest_points_are_nearest(n, d, form, seed):
    random = np.random.default_rng(seed)
    points, rows = random.normal(size=(n, d)), 2 * random.normal(size=(70, d))
    distances = cdist(rows, points)
    found = distances[np.arange(70), nearest_points(form(points), form(rows))[0]]
    np.testing.assert_allclose(found, distances.min(axis=1), atol=1e-5)


def assert_strongest(model, votes):
    held = (model.partitions_ != -2).sum(axis=1)
    C = (votes[:, None] == model.partitions_).sum(axis=2) / held
    strongest = np.transpose([C[:, model.labels_ == c].max(1) for c in range(model.n_clusters_)])
    chosen = strongest[np.arange(len(NEW)), model.predict(NEW)]
    np.testing.assert_allclose(chosen, strongest.max(axis=1))


@pytest.mark.parametrize("subsample", [1.0, 0.7])
def test_new_points_vote_with_the_nearest_mean(subsample):
    model = ew.EAC(5, subsample=subsample, **SETTINGS).fit(X)
    votes = []
    for labels in model.partitions_.T:
        means = [X[labels == c].mean(axis=0) for c in range(labels.max() + 1)]
        votes.append(cdist(NEW, means).argmin(axis=1))
    assert_strongest(model, np.transpose(votes))


@pytest.mark.parametrize("max_features", [1.0, 0.5])
def test_held_out_rows_join_their_own_ring(max_features):
    data, truth = ew.make_dataset("circles", 1200, noise=0.02, factor=0.6)
    model = ew.EAC(2, max_features=max_features, random_state=0).fit(data[::2])
    assert adjusted_rand_score(truth[1::2], model.predict(data[1::2])) > 0.95


def test_a_base_without_predict_takes_the_nearest_rows_vote():
    model = ew.EAC(5, base_estimator=[KMeans(n_init=1), AgglomerativeClustering()], **SETTINGS)
    votes = model.fit(X).partitions_[cdist(NEW, X).argmin(axis=1)]
    for p in range(0, 15, 2):
        votes[:, p] = model.result_.ensemble.placers[p].model.predict(NEW)
    assert_strongest(model, votes)


def test_a_model_is_apart_from_its_input_and_pickles_small():
    data = X.copy()
    model = ew.EAC(2, **SETTINGS).fit(data)
    before = model.predict(NEW)
    data[:] = 0
    assert model.coassociation_.nbytes > 5 * len(pickle.dumps(model))
    np.testing.assert_array_equal(model.predict(NEW), before)
    np.testing.assert_array_equal(model.predict(sparse.csr_array(NEW)), before)


def test_predict_checks_its_input():
    with pytest.raises(NotFittedError):
        ew.EAC().predict(X)
    model = ew.EAC(2, **SETTINGS).fit(X)
    with pytest.raises(ValueError, match="row 1, column 0"):
        model.predict([[0, 0], [np.nan, 0]])
    with pytest.raises(ValueError, match="3 features"):
        model.predict([[0, 0, 0]])
    with pytest.raises(ValueError, match="no data"):
        ew.consensus(model.partitions_).predict(X)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_new_rows_of_groups_that_touch_are_placed_about_as_well_as_the_old(form):
    wine, y = load_wine(return_X_y=True)
    wine = wine / wine.std(axis=0)
    model = ew.EAC(3, random_state=0).fit(wine[::2])
    fitted = adjusted_rand_score(y[::2], model.labels_)
    assert adjusted_rand_score(y[1::2], model.predict(form(wine[1::2]))) > max(fitted - 0.15, 0.7)
