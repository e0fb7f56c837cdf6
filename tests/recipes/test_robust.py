import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from eac_widgets import EAC, consensus
from eac_widgets._kernels.votes import links
from eac_widgets.core.cut import TiedCutWarning


def blobs(centres, size=60):
    return make_blobs([size] * len(centres), centers=centres, cluster_std=0.5, random_state=0)


@given(st.integers(0, 10**6), st.integers(2, 150), st.sampled_from([1, 2, 5]), st.data())
def test_the_cut_of_the_tree_is_the_labels_for_any_k(seed, n, d, data):
    X = np.random.default_rng(seed).standard_t(2, size=(n, d)).round(1)
    k = data.draw(st.integers(1, min(n, 8)) | st.integers(1, n))
    with warnings.catch_warnings(action="ignore", category=TiedCutWarning):
        model = EAC(k, n_partitions=20, random_state=seed).fit(X)
    Z = model.linkage_matrix_
    assert hierarchy.is_valid_linkage(Z)
    assert hierarchy.is_monotonic(Z)
    assert len(set(model.labels_)) == k
    below_every_height = k == n and Z[0, 2] == 0
    if not (model.result_.cut.splits_tie or below_every_height):
        assert ari(hierarchy.fcluster(Z, model.result_.cut.height, "distance"), model.labels_) == 1


def test_strays_join_the_nearest_cluster_and_are_marked():
    X, y = blobs([(0, 0), (4, 0)], 150)
    X = np.vstack([X, [[-90, 0], [-90, 0.1], [-90.1, 0], [95, 0], [95, 0.1], [95.1, 0]]])
    model = EAC(2, random_state=0).fit(X)
    assert ari([*y, 0, 0, 0, 1, 1, 1], model.labels_) == 1
    assert model.reassigned_[-6:].all()
    assert model.reassigned_.sum() < 10
    assert "rows reassigned" in model.explanation_


def test_a_row_that_crossed_empty_space_has_little_confidence():
    X, _ = blobs([(0, 0), (9, 0)], 150)
    model = EAC(random_state=0).fit(np.vstack([X, 500 + X[:3]]))
    assert model.n_clusters_ == 2
    assert model.confidence_[-3:].max() < 0.5 < model.confidence_[:-3].min()


def test_too_few_clusters_for_the_islands_joins_the_nearest():
    X, y = blobs([(0, 0), (100, 0), (10, 0), (110, 0)])
    assert ari(y % 2, EAC(2, random_state=0).fit_predict(X)) == 1


@pytest.mark.parametrize("height", [0.5, 0.9, 0.99, 0.9999, 1])
def test_a_threshold_cuts_where_scipy_does(height):
    model = EAC(distance_threshold=height, random_state=0).fit(blobs([(0, 0), (2, 0), (9, 0)])[0])
    assert ari(hierarchy.fcluster(model.linkage_matrix_, height, "distance"), model.labels_) == 1


@pytest.mark.parametrize("weighting", [None, "local"])
def test_equal_rows_merge_at_0_and_need_no_links(monkeypatch, weighting):
    X, y = blobs([(0, 0), (9, 0)], 1000)
    X = X.round()
    monkeypatch.setattr(links, "MOST_LINKS", 15_000)
    model = EAC(weighting=weighting, random_state=0).fit(X)
    at_0 = hierarchy.fcluster(model.linkage_matrix_, 0, "distance")
    assert ari(np.unique(model.partitions_, axis=0, return_inverse=True)[1].ravel(), at_0) == 1
    assert model.result_.note == ""
    assert ari(y, model.labels_) == 1


@pytest.mark.parametrize("no_cluster", [-1, np.nan])
def test_rows_that_are_never_in_a_cluster_are_not_equal(no_cluster):
    partitions = np.repeat([0, 1, no_cluster], [20, 20, 5])[:, None].repeat(4, axis=1)
    assert np.count_nonzero(consensus(partitions, linkage="robust").linkage_matrix[:, 2] == 0) == 38


def test_it_needs_no_data():
    X, y = blobs([(0, 0), (5, 0), (0, 5)])
    partitions = EAC(random_state=0).fit(X).partitions_
    assert ari(y, consensus(partitions, linkage="robust").labels) == 1


def test_the_result_says_when_its_tree_read_a_share_of_the_links(monkeypatch):
    X, y = blobs([(0, 0), (5, 0)], 200)
    assert EAC(random_state=0).fit(X).result_.note == ""
    monkeypatch.setattr(links, "MOST_LINKS", 15_000)
    model = EAC(random_state=0).fit(X)
    assert "random share of the links" in model.result_.note
    assert ari(y, model.labels_) == 1
