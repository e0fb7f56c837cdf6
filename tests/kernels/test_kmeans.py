import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import eac_widgets as ew


def partitions_of(X, **options):
    return ew.EAC(recipe="classic", random_state=0, **options).fit(X).partitions_


def means_of(X, labels):
    names, codes = np.unique(labels, return_inverse=True)
    return np.array([X[labels == name].mean(axis=0) for name in names]), codes


def inertia(X, labels):
    means, codes = means_of(X, labels)
    return np.square(X - means[codes]).sum()


@given(
    n=st.integers(2, 700),
    d=st.sampled_from([1, 2, 3, 5, 8, 21]),
    init=st.sampled_from(["k-means++", "random"]),
    grid=st.booleans(),
    seed=st.integers(0, 99),
)
def test_every_point_ends_with_its_nearest_mean(n, d, init, grid, seed):
    X = np.random.default_rng(seed).normal(size=(n, d)) * 3
    X = X.round() if grid else X
    for labels in partitions_of(X, n_partitions=4, k_range=(1, min(n, 40)), init=init).T:
        means, codes = means_of(X, labels)
        distances = cdist(X, means)
        assert (distances[np.arange(n), codes] <= distances.min(axis=1) + 1e-4).all()


@pytest.mark.parametrize("name", ["moons", "digits"])
@pytest.mark.parametrize(
    ("init", "max_iter"), [("k-means++", 300), ("k-means++", 1), ("random", 3)]
)
def test_inertia_is_that_of_scikit_learn(name, init, max_iter):
    X, _ = ew.make_dataset(name, 500, noise=0.05)
    settings = {"init": init, "max_iter": max_iter}
    ours = partitions_of(X, n_partitions=80, k_range=(12, 12), **settings)
    theirs = [KMeans(12, n_init=1, random_state=s, **settings).fit(X).labels_ for s in range(80)]
    ratio = np.mean([inertia(X, p) for p in ours.T]) / np.mean([inertia(X, p) for p in theirs])
    assert ratio == pytest.approx(1, abs=0.06 if init == "random" else 0.02)


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_k_covers_its_range_with_both_ends(init):
    X, _ = ew.make_dataset("uniform", 200)
    ks = {len(np.unique(p)) for p in partitions_of(X, k_range=(3, 7), init=init).T}
    assert ks == {3, 4, 5, 6, 7}


def test_empty_clusters_restart():
    X = np.repeat(np.arange(6.0)[:, None] ** 2, [200, 1, 1, 1, 1, 1], axis=0)
    found = partitions_of(X, n_partitions=20, k_range=(6, 6), init="random")
    assert all(len(np.unique(p)) == 6 for p in found.T)


@pytest.mark.parametrize("scale", [2.0**-500, 2.0**500])
def test_the_unit_does_not_matter(scale):
    X, _ = ew.make_dataset("moons", 100, noise=0.1)
    assert np.array_equal(partitions_of(X * scale), partitions_of(X))


def test_a_value_too_far_to_measure_is_named():
    X = np.append(np.arange(20.0), 1e300)[:, None]
    with pytest.raises(ValueError, match="row 20, column 0"):
        partitions_of(X)
