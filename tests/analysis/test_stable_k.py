"""Monti's analysis, against its definitions and on data whose answer anyone can see."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.analysis.stability.reference import principal_spreads

CORNERS = [[0, 0], [10, 0], [0, 12], [11, 12]]
X, Y = make_blobs(120, centers=CORNERS, random_state=0)


@pytest.fixture(scope="module")
def found():
    return ew.stability(X, k_range=(2, 7), n_resamples=30)


def test_the_table_follows_the_definitions(found):
    areas = []
    for i, row in enumerate(found.table.itertuples()):
        labels = found.partitions[:, i]
        assert set((labels >= 0).sum(axis=1)) == {96}
        assert set(labels.max(axis=1)) == {row.k - 1}
        held = (labels[:, :, None] >= 0) & (labels[:, None] >= 0)
        C = (held & (labels[:, :, None] == labels[:, None])).sum(axis=0) / held.sum(axis=0)
        np.testing.assert_allclose(found.consensus_matrix(row.k), C, atol=1e-12)
        pairs = np.sort(C[np.triu_indices(len(X), 1)])
        assert row.pac == pytest.approx(np.mean((pairs > 0.1) & (pairs < 0.9)))
        np.testing.assert_allclose(found.cdf[i], [np.mean(pairs <= c / 100) for c in range(101)])
        areas.append(np.diff(pairs, append=1) @ np.arange(1, len(pairs) + 1) / len(pairs))
    np.testing.assert_allclose(found.table["area"], areas)
    np.testing.assert_allclose(found.table["delta_area"], [areas[0], *np.diff(areas) / areas[:-1]])


def test_four_blobs_are_four_and_come_from_splitting_three(found):
    assert found.k == 4
    assert found.verdict.startswith("4 clusters")
    assert adjusted_rand_score(Y, found.labels[4]) == 1
    assert sorted(found.flow(3).to_numpy().ravel()) == [0] * 8 + [30] * 4
    inside = sum(((X[c == Y] - X[c == Y].mean(axis=0)) ** 2).sum() for c in range(4))
    assert found.table["within"][2] == pytest.approx(inside / len(X) / X.var(0).sum(), rel=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_two_far_blobs_are_two_although_any_long_cloud_halves_stably(seed):
    data, _ = make_blobs(80, centers=CORNERS[:2], random_state=seed)
    assert ew.stability(data, (2, 6), n_resamples=40, random_state=seed).k == 2


@pytest.mark.parametrize(
    "data",
    [
        np.random.default_rng(0).standard_normal((100, 2)),
        np.random.default_rng(1).standard_normal((100, 2)) * [5, 1],
        np.random.default_rng(2).random((100, 3)),
        ew.make_dataset("uniform", 600)[0],
        np.ones((30, 2)),
    ],
)
def test_no_structure_is_not_the_end_of_the_range(data):
    result = ew.stability(data, k_range=(2, 10), n_resamples=50)
    assert result.k is None
    assert result.verdict.startswith("No cluster structure")


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (sparse.csr_matrix(X), {}),
        (X + 1.7e9, {}),
        (np.tile(X, 200), {"max_features": 0.5}),
        (X, {"base_estimator": AgglomerativeClustering()}),
        (np.tile(X, (30, 1)), {"max_rows": 150}),
    ],
)
def test_other_forms_give_the_same_verdict(data, settings):
    result = ew.stability(data, (3, 5), n_resamples=12, n_references=6, **settings)
    assert result.k == 4
    assert ("sample of 150" in result.note) == ("max_rows" in settings)


def test_three_distinct_rows_are_three_clusters():
    assert ew.stability(np.repeat(np.eye(3), 10, 0), n_resamples=30).k == 3


def test_threads_and_references_do_not_change_the_pac(found):
    alone = ew.stability(X, (2, 7), n_resamples=30, n_references=0, n_jobs=1)
    np.testing.assert_array_equal(alone.partitions, found.partitions)
    assert alone.k is None
    assert alone.verdict.startswith("No verdict")


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(40, 5), (8, 30)])
def test_references_spread_as_the_principal_components_do(form, shape):
    data = np.random.default_rng(0).normal(3, np.arange(1, shape[1] + 1), shape)
    expected = np.sqrt(PCA(min(shape[0] - 1, shape[1])).fit(data).explained_variance_)
    spreads = principal_spreads(form(data))
    np.testing.assert_allclose(spreads / spreads[0], expected / expected[0])


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (X, {"k_range": (1, 4)}, "smallest k"),
        (X, {"k_range": (2, 100)}, "leaves 96 rows"),
        (X, {"n_resamples": 1}, "n_resamples"),
        (X, {"n_references": 3}, "n_references"),
        (X[:3], {}, "3 sample"),
        (pd.DataFrame({"a": [1, 2, np.nan, 4]}), {}, "row 2, column 'a'"),
    ],
)
def test_bad_input_is_named(data, settings, message):
    with pytest.raises(ValueError, match=message):
        ew.stability(data, **settings)


def test_it_says_why_it_finds_no_k_in_groups_that_are_not_compact():
    found = ew.stability(ew.make_dataset("circles")[0], (2, 4), n_resamples=30)
    assert found.k is None
    assert "does hold separated groups" in found.verdict


def test_the_first_gain_in_area_is_missing_unless_k_starts_at_two():
    X, _ = ew.make_dataset("blobs", 200)
    assert np.isnan(ew.stability(X, (5, 7), n_references=0).table["delta_area"].iloc[0])
