import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.preprocessing import scale

from eac_widgets import EAC, make_dataset

MOONS, _ = datasets.make_moons(300, noise=0.1, random_state=0)


def col(*values):
    return np.array(values, float)[:, None]


@pytest.mark.parametrize(
    ("name", "scaled", "slack"),
    [("iris", False, 0.1), ("iris", True, 0), ("digits", False, 0), ("wine", True, 0.05)],
)
def test_it_keeps_up_with_kmeans_on_tables(name, scaled, slack):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    X, k = scale(X) if scaled else X, y.max() + 1
    ours = np.mean([ari(y, EAC(k, random_state=seed).fit_predict(X)) for seed in range(3)])
    assert ours >= ari(y, KMeans(k, n_init=10, random_state=0).fit_predict(X)) - slack


@pytest.mark.parametrize(
    ("X", "k", "labels"),
    [
        (col(0, 1, 2, 10, 11, 12) + 1.7e9, None, [0, 0, 0, 1, 1, 1]),
        (col(0, 1, 2, 10, 11, 12, 1.7e9), 3, [0, 0, 0, 1, 1, 1, 2]),
        (col(0, 1, 2, 99), 2, [0, 0, 0, 1]),
        (np.repeat(np.eye(3), 10, 0), None, [0] * 10 + [1] * 10 + [2] * 10),
        (np.ones((30, 5)), None, [0] * 30),
        (col(0, 1), None, [0, 0]),
        (col(0, 1), 2, [0, 1]),
        (col(0), None, [0]),
    ],
)
def test_hard_inputs(X, k, labels):
    for seed in range(5):
        assert EAC(k, random_state=seed).fit_predict(X).tolist() == labels


def test_partitions_depend_on_the_seed_alone():
    whole = EAC(random_state=3, n_jobs=1).fit(MOONS).partitions_
    others = [{"n_jobs": 3}, {"n_partitions": 50}, {"linkage": "ward"}, {"n_clusters": 5}]
    for options in [*others, {"k_rule": "gap"}]:
        partitions = EAC(random_state=3, **options).fit(MOONS).partitions_
        np.testing.assert_array_equal(partitions, whole[:, : partitions.shape[1]])


def test_the_coassociation_is_the_share_of_the_partitions():
    model = EAC(random_state=0).fit(MOONS)
    votes = model.partitions_
    np.testing.assert_allclose(model.coassociation_, (votes[:, None] == votes).mean(axis=2))


@pytest.mark.parametrize(
    ("options", "linkage", "k_rule"),
    [
        ({}, "robust", "contrast"),
        ({"linkage": "single"}, "single", "contrast"),
        ({"linkage": "ward"}, "ward", "gap"),
        ({"k_rule": "lifetime"}, "single", "lifetime"),
        ({"k_rule": "log-lifetime"}, "average", "log-lifetime"),
        ({"k_range": (2, 8)}, "robust", "contrast"),
        ({"k_range": (20, 30)}, "robust", "contrast"),
    ],
)
def test_unset_options_suit_those_that_are_set(options, linkage, k_rule):
    model = EAC(random_state=0, **options).fit(MOONS)
    assert (model.result_.plan.linkage, model.result_.plan.k_rule) == (linkage, k_rule)
    if "k_range" in options:
        counts = model.result_.partition_ks
        assert (counts.min(), counts.max()) == options["k_range"]


@pytest.mark.parametrize(
    "options",
    [
        {"k_range": (2, 23), "weighting": "local"},
        {"base_estimator": AgglomerativeClustering(), "n_partitions": 30},
    ],
)
def test_other_votes_count_plain_blobs_too(options):
    X, y = datasets.make_blobs(150, centers=[[0, 0], [8, 0], [4, 7]], random_state=0)
    assert ari(y, EAC(random_state=0, **options).fit_predict(X)) == 1


@pytest.mark.parametrize(("n", "seed"), [(600, 74), (600, 109), (1000, 32), (2000, 55)])
@pytest.mark.slow
def test_a_hairline_gap_does_not_part_a_moon(n, seed):
    X, y = datasets.make_moons(n, noise=0.05, random_state=seed)
    assert ari(y, EAC(random_state=seed).fit_predict(X)) == 1


@pytest.mark.parametrize(("noise", "k"), [(0.015, None), (0.02, 2)])
@pytest.mark.slow
def test_a_little_noise_does_not_hide_the_close_circles(noise, k):
    draws = [make_dataset("circles", noise=noise, random_state=seed) for seed in range(12)]
    fits = [EAC(k, random_state=seed).fit_predict(X) for seed, (X, _) in enumerate(draws)]
    assert sum(ari(y, labels) > 0.95 for (_, y), labels in zip(draws, fits, strict=True)) >= 11


def test_the_robust_linkage_refuses_a_rule_on_heights():
    with pytest.raises(ValueError, match="Use k_rule='contrast'"):
        EAC(linkage="robust", k_rule="gap").fit(MOONS)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_hundreds_of_features(form):
    X, y = datasets.make_blobs(200, 400, centers=4, random_state=0)
    assert ari(y, EAC(random_state=0).fit_predict(form(X))) == 1


@pytest.mark.parametrize(
    "name", ["k_range", "init", "max_iter", "split_at_gaps", "linkage", "k_rule", "n_clusters"]
)
def test_setting_an_option_to_what_the_recipe_chose_changes_nothing(name):
    found = EAC(random_state=0).fit(MOONS)
    plan = found.result_.plan
    chosen = vars(plan.ensemble) | vars(plan) | {"n_clusters": found.n_clusters_}
    asked = EAC(random_state=0, **{name: chosen[name]}).fit(MOONS)
    np.testing.assert_array_equal(asked.linkage_matrix_, found.linkage_matrix_)
    np.testing.assert_array_equal(asked.labels_, found.labels_)


def test_one_tree_serves_every_k():
    trees = [EAC(k, random_state=0).fit(MOONS).linkage_matrix_ for k in (None, 2, 9)]
    np.testing.assert_array_equal(trees[:2], trees[1:])


def test_a_refit_that_fails_changes_nothing():
    model = EAC(2, random_state=0).fit(MOONS)
    with pytest.raises(ValueError, match="n_clusters"):
        model.set_params(n_clusters=99).fit(np.eye(5))
    assert model.n_features_in_ == 2
    np.testing.assert_array_equal(model.predict(MOONS), model.labels_)


def test_the_log_lifetime_rule_answers_one_cluster_only_for_one_cloud():
    model = EAC(k_rule="log-lifetime", random_state=0)
    assert model.fit(datasets.load_iris().data).n_clusters_ == 2
    assert model.fit(np.random.default_rng(0).normal(size=(300, 2))).n_clusters_ == 1
