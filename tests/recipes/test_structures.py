"""Structures that anyone can see, and that are hard for a clustering algorithm."""

import numpy as np
import pytest
from scipy.stats import norm, qmc
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.preprocessing import normalize, scale

from eac_widgets import EAC, make_dataset


def agreement(X, y, seed=0):
    """The default's ARI, or 0 if it finds another number of clusters."""
    model = EAC(random_state=seed).fit(X)
    return ari(y, model.labels_) * (model.n_clusters_ == len(set(y)))


def groups(centres, sizes, seed=0):
    y = np.repeat(np.arange(len(centres)), sizes)
    X = np.array(centres, float)[y]
    return X + np.random.default_rng(seed).normal(size=X.shape), y


def grid(k):
    return 20 * np.column_stack(np.divmod(np.arange(k), int(k**0.5)))


PLAIN = {
    "close circles": lambda n, seed: datasets.make_circles(n, random_state=seed),
    "circles": lambda n, seed: datasets.make_circles(n, factor=0.5, noise=0.05, random_state=seed),
    "moons": lambda n, seed: datasets.make_moons(n, noise=0.05, random_state=seed),
    "unequal blobs": lambda n, seed: groups(grid(4) / 2, n // np.array([3, 4, 5, 9]), seed),
    "rings": lambda n, seed: make_dataset("three_rings", 2 * n, random_state=seed),
    "cigars": lambda n, seed: make_dataset("stretched_blobs", n, random_state=seed),
}


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.slow
def test_plain_shapes(name):
    draws = [(300 * (1 + seed % 2), seed) for seed in range(10)]
    assert sum(agreement(*PLAIN[name](n, seed), seed) > 0.9 for n, seed in draws) >= 9


def test_three_sparse_spirals():
    turns, y = np.tile(np.linspace(1, 9, 100) ** 0.5 * 3.2, 3), np.repeat([0, 1, 2], 100)
    arms = turns * np.exp(1j * (turns + 2 * np.pi * y / 3))
    assert agreement(np.column_stack([arms.real, arms.imag]), y) == 1


@pytest.mark.parametrize("d", [2, 10, 500])
@pytest.mark.parametrize("size", [3, 4])
def test_a_few_rows_to_a_group(size, d):
    assert {agreement(*groups(np.eye(3, d) * 20 * d**0.5, size, seed)) for seed in range(5)} == {1}


def test_a_chance_clump_inside_a_small_group_is_no_cluster():
    draws = (groups([[0, 0], [14, 0], [7, 12]], 10, seed) for seed in range(60))
    assert sum(agreement(X, y) == 1 for X, y in draws) >= 59


@pytest.mark.parametrize("zeros", [400, 1500])
def test_groups_beside_a_large_block_of_equal_rows(zeros):
    def draw(seed):
        X, y = groups([[0, 0], [10, 10], [20, 20], [30, 30]], [zeros, 70, 70, 70], seed)
        return X * (y > 0)[:, None], y

    assert sum(agreement(*draw(seed)) == 1 for seed in range(10)) >= 8


def test_samples_of_wine_all_have_three_cultivars():
    X, y = datasets.load_wine(return_X_y=True)
    for seed in range(10):
        rows = np.random.default_rng(seed).permutation(len(y))[:142]
        assert agreement(scale(X)[rows], y[rows]) > 0.7


def test_three_blobs_that_nearly_touch():
    centres = [[0, 0], [5, 0], [0, 5]]
    draws = (datasets.make_blobs(100, centers=centres, random_state=seed) for seed in range(20))
    assert sum(agreement(X, y) > 0.8 for X, y in draws) >= 18


def test_noisy_moons_get_two_clusters_or_say_that_k_is_open():
    X, _ = datasets.make_moons(400, noise=0.1, random_state=0)
    for seed in range(10):
        model = EAC(random_state=seed).fit(X)
        assert model.n_clusters_ == 2 or "nearly as good" in model.explanation_


def test_a_ball_that_rests_in_a_cup():
    """Evenly spread, and thinning out towards the edges where the two meet."""

    def draw(seed):
        cube = qmc.Halton(2, seed=seed).random(270)
        X, y = norm.ppf(cube), np.repeat([0, 1], [100, 170])
        angles, radii = 2.6 * cube[100:, 0] - 1.3, 4.5 + 0.7 * X[100:, 1]
        X[100:] = (radii * [np.sin(angles), -np.cos(angles)]).T
        return X, y

    assert sum(agreement(*draw(seed), seed) > 0.85 for seed in range(10)) >= 9


def test_four_segments_around_a_dense_middle():
    def customers(seed):
        X, y = groups([[0, 0]] * 5, [80, 22, 22, 38, 38], seed)
        spreads = np.array([[8, 6], [7, 10], [7, 10], [12, 9], [12, 9]])
        return X * spreads[y] + np.array([[55, 50], [22, 18], [22, 82], [90, 15], [90, 85]])[y], y

    assert sum(agreement(*customers(seed), seed) > 0.85 for seed in range(10)) >= 9


@pytest.mark.parametrize("seed", range(3))
def test_two_wide_groups_that_overlap_are_not_shattered(seed):
    assert agreement(*groups([np.zeros(20), 4 * np.eye(20)[0]], 1000, seed), seed) > 0.85


@pytest.mark.parametrize("d", [10, 30])
def test_many_groups_with_no_empty_space_between_them(d):
    assert (
        agreement(
            *datasets.make_blobs(1200, d, centers=20, cluster_std=0.75 * d**0.5, random_state=1)
        )
        > 0.95
    )


@pytest.mark.parametrize(("k", "d"), [(8, 100), (10, 300)])
def test_rows_on_the_fringe_of_wide_groups_do_not_hide_them(k, d):
    assert agreement(*groups(3.9 * np.eye(k, d), 250)) > 0.85


def test_two_pairs_joined_by_thin_necks_beside_separate_groups():
    def discs(seed):
        random = np.random.default_rng(seed)
        y = np.repeat(np.arange(6), 120)
        cube = qmc.Halton(2, seed=seed).random(len(y))
        centres = np.array([0, 2.4, 3.5j, 2.4 + 3.5j, 6, 6 + 3.5j])
        points = centres[y] + cube[:, 0] ** 0.5 * np.exp(2j * np.pi * cube[:, 1])
        neck = np.linspace(1.03, 1.37, 4) + 0.02j * random.normal(size=4)
        points = np.concatenate([points, neck, neck + 3.5j])
        return np.column_stack([points.real, points.imag]), [*y, 0, 0, 1, 1, 2, 2, 3, 3]

    assert sum(agreement(*discs(seed), seed) > 0.95 for seed in range(5)) >= 4


def test_a_tight_group_is_not_split_before_loose_ones():
    X, y = datasets.load_iris(return_X_y=True)
    for seed in range(5):
        labels = EAC(3, random_state=seed).fit_predict(scale(X))
        assert np.bincount(labels[y == 0]).max() >= 49


@pytest.mark.parametrize(
    ("sizes", "d"), [((988, 12), 11), ((4980, 20), 10), ((199_600, 400), 2), ((999_000, 1000), 2)]
)
@pytest.mark.slow
def test_a_small_distant_group(sizes, d):
    assert agreement(*groups([np.zeros(d), 100 * np.eye(d)[0]], sizes)) == 1


@pytest.mark.parametrize(("k", "size"), [(150, 134), (500, 100)])
@pytest.mark.slow
def test_many_groups(k, size):
    assert agreement(*groups(grid(k), size)) == 1


def test_a_small_distant_group_beside_two_large_ones():
    for seed in range(3):
        assert agreement(*groups([[0, 0], [14, 0], [700, 700]], [1500, 1500, 14], seed), seed) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("draw", "seed"), [(0, 0), (1, 2)])
def test_a_coarse_partition_that_is_nearly_fine_bridges_no_gap(draw, seed):
    X, y = datasets.make_blobs(5000, 50, centers=20, random_state=draw)
    assert agreement(normalize(X), y, seed) == 1


def test_many_groups_in_many_features():
    assert agreement(*datasets.make_blobs(2000, 20, centers=100, random_state=0)) == 1


@pytest.mark.slow
def test_ratings_from_one_to_five():
    X, y = groups([[2.8] * 3, [7.2] * 3], 2500)
    assert agreement(np.clip((0.6 * X).round(), 1, 5), y) > 0.98
    X, _ = groups([[3] * 3], 5000)
    assert EAC(random_state=0).fit(np.clip(X.round(), 1, 5)).n_clusters_ == 1


def test_constant_columns_change_nothing():
    X, y = groups([[0, 0], [10, 0], [5, 9]], [500, 50, 10])
    plain, padded = (EAC(random_state=0).fit(Y) for Y in (X, np.pad(X, [(0, 0), (0, 9)])))
    assert ari(y, plain.labels_) == 1
    np.testing.assert_array_equal(padded.linkage_matrix_, plain.linkage_matrix_)
