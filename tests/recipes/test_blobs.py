import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew

TRIANGLE = np.array([[0, 0], [10, 0], [5, 9]])


@pytest.mark.parametrize(
    ("sizes", "stretch"),
    [
        ([10, 10, 10], [[0.6, -0.6], [-0.4, 0.8]]),
        ([50, 50, 50], [[4, 0], [0, 1]]),
        ([500, 50, 10], np.eye(2)),
    ],
)
def test_small_stretched_and_unequal_blobs_are_counted(sizes, stretch):
    right = 0
    for seed in range(20):
        X, y = make_blobs(sizes, centers=TRIANGLE, random_state=seed)
        right += adjusted_rand_score(y, ew.EAC(random_state=seed).fit_predict(X @ stretch)) == 1
    assert right >= 19


@pytest.mark.parametrize("k", range(2, 21))
def test_any_number_of_blobs_is_counted(k):
    centres = 15 * np.random.default_rng(k).permutation(np.indices([2] * 5).reshape(5, -1).T)[:k]
    X, y = make_blobs(20 * k + 20, centers=centres, random_state=k)
    assert adjusted_rand_score(y, ew.EAC(random_state=0).fit_predict(X)) == 1


def test_a_few_rows_that_huddle_by_chance_are_no_blob():
    samples = (make_blobs(30, centers=2 * TRIANGLE, random_state=seed)[0] for seed in range(200))
    assert sum(find_blobs(X).count != 3 for X in samples) <= 2


def test_the_votes_and_the_tree_show_the_blobs():
    X, y = make_blobs([500, 50, 10], centers=TRIANGLE, random_state=0)
    model = ew.EAC(random_state=0).fit(np.vstack([X, [[40, 40]]]))
    assert "3, as the data is that many Gaussian blobs" in model.explanation_
    assert model.coassociation_[:-1, :-1][y[:, None] != y].max() == 0
    assert np.array_equal(ew.cut(model.linkage_matrix_, 3), model.labels_)
    assert model.reassigned_[-1]
    assert model.set_params(n_clusters=5).fit(X).n_clusters_ == 5


@pytest.mark.parametrize("name", ["circles", "moons", "spirals", "bridge", "uniform", "digits"])
def test_other_shapes_are_left_to_the_votes(name):
    assert find_blobs(ew.make_dataset(name, 400, noise=0.03)[0]) is None


def test_a_blob_beside_two_rings_does_not_hide_them():
    rings, _ = ew.make_dataset("circles", factor=0.5, noise=0.03)
    X = np.vstack([rings, np.random.default_rng(0).normal(9, 0.3, (100, 2))])
    assert ew.EAC(random_state=0).fit(X).n_clusters_ == 3


@given(n=st.integers(1, 90), d=st.integers(1, 3), grid=st.booleans(), seed=st.integers(0, 999))
@pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
def test_any_heavy_tailed_data_gives_a_cut_of_its_tree(n, d, grid, seed):
    X = np.random.default_rng(seed).standard_cauchy((n, d)) ** 3
    model = ew.EAC(n_partitions=20, random_state=0).fit(X.round() if grid else X)
    assert len(set(model.labels_)) == model.n_clusters_
