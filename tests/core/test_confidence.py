"""Confidence, against its definition on the whole matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import roc_auc_score

import eac_widgets as ew

pytestmark = pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")


@given(st.integers(0, 999), st.integers(1, 6))
def test_confidence_follows_its_definition(seed, k):
    random = np.random.default_rng(seed)
    partitions, weights = random.integers(-1, 3, (25, 12)), random.uniform(0.5, 2, 12)
    result = ew.consensus(partitions, k, weights=weights)
    C, members = np.zeros((25, 25)), np.eye(k)[result.labels]
    for column, weight in zip(partitions.T, weights, strict=True):
        mates = (column[:, None] == column) & (column >= 0) & ~np.eye(25, dtype=bool)
        C += weight * mates / np.maximum(mates.sum(axis=1), 1)
    walk = np.linalg.matrix_power(C / C.sum(axis=1)[:, None], 4)
    chances = walk @ members * (members.sum(axis=0) > 1) / (C.sum(axis=1) @ members)
    expected = (chances * members).sum(axis=1) / chances.sum(axis=1)
    expected[members @ members.sum(axis=0) == 1] = np.nan
    np.testing.assert_allclose(result.confidence, expected, atol=1e-9)
    means = [expected[result.labels == cluster].mean() for cluster in range(k)]
    np.testing.assert_allclose(result.cluster_confidence, means, atol=1e-9)


def test_a_lone_point_has_none_and_the_rest_are_intact():
    model = ew.EAC(2, random_state=0).fit(np.c_[[0.0, 1, 2, 99]])
    np.testing.assert_allclose(model.confidence_, [1, 1, 1, np.nan])
    np.testing.assert_allclose(model.cluster_confidence_, [1, np.nan])
    assert model.result_.most_doubtful(9)[-1] == 3


def test_a_row_that_shares_no_vote_has_zero():
    result = ew.consensus(np.c_[[0, 0, 0, -1]], 1)
    assert result.confidence.tolist() == [1, 1, 1, 0]
    assert result.most_doubtful(1).tolist() == [3]


def test_many_separate_clusters_are_all_sure():
    assert (ew.consensus(np.c_[np.arange(300) // 3], 100).confidence == 1).all()


def test_misassigned_rows_are_the_doubtful_ones():
    X, y = make_blobs(600, centers=[[0, 0], [3.5, 0]], random_state=0)
    model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    wrong = min(model.labels_ != y, model.labels_ == y, key=sum)
    assert roc_auc_score(wrong, -model.confidence_) > 0.85
