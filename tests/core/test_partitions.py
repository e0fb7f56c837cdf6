"""Subsamples, base estimators, and sparse or wide data."""

import pickle
import subprocess
import sys

import joblib
import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eac_widgets as ew
from eac_widgets.core.options import Options
from eac_widgets.recipes.planning import pipeline_for_data

X, Y = make_blobs(150, 6, centers=3, random_state=0)
WIDE = np.hstack([X, np.zeros((len(X), 300))])
MIXED = [KMeans(n_init=1), AgglomerativeClustering(), GaussianMixture(), DBSCAN(eps=2.5)]
KINDS = {
    "rows": (X, {"subsample": 0.6}),
    "features": (X, {"max_features": 3, "init": "random"}),
    "bases": (X, {"base_estimator": MIXED, "subsample": 0.8, "max_features": 0.9}),
    "local": (X, {"weighting": "local"}),
    "sparse": (sparse.csr_matrix(X), {"subsample": 0.8}),
    "sparse features": (sparse.coo_array(X), {"max_features": 0.7, "init": "random"}),
    "sparse bases": (sparse.csc_array(X), {"base_estimator": KMeans(n_init=1)}),
    "wide": (WIDE, {}),
}


def fit(data, **settings):
    usual = {"n_partitions": 16, "k_range": (3, 6), "linkage": "average", "random_state": 0}
    return ew.EAC(recipe="classic", **usual | settings).fit(data)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_right_repeatable_and_predicts(kind):
    data, settings = KINDS[kind]
    model = fit(data, n_clusters=3, n_jobs=1, **settings)
    assert adjusted_rand_score(Y, model.labels_) == 1
    larger = fit(data, n_jobs=3, n_partitions=24, linkage="single", **settings)
    np.testing.assert_array_equal(larger.partitions_[:, :16], model.partitions_)

    model = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(model.predict(data), model.labels_)
    np.testing.assert_array_equal(model.predict(data * 1.01), model.labels_)


@pytest.mark.parametrize("kind", KINDS)
def test_a_growing_ensemble_is_the_one_made_at_once(kind):
    data, settings = KINDS[kind]
    stages, shared = pipeline_for_data(data), {"recipe": "classic", "random_state": 1} | settings
    stages.run(Options(n_partitions=3, **shared))
    grown = stages.run(Options(n_partitions=8, **shared))
    fresh = pipeline_for_data(data).run(Options(n_partitions=8, **shared))
    np.testing.assert_array_equal(grown.partitions, fresh.partitions)


def test_subsample_leaves_out_its_share_of_different_rows():
    left_out = fit(X, subsample=0.6).partitions_ == -2
    assert set(left_out.sum(axis=0)) == {60}
    assert len(np.unique(left_out, axis=1).T) == 16


def test_one_feature_gives_intervals_of_that_feature():
    used = set()
    for labels in fit(X, max_features=1).partitions_.T:
        changes = [np.count_nonzero(np.diff(labels[column.argsort()])) for column in X.T]
        assert min(changes) == labels.max()
        used.add(np.argmin(changes))
    assert len(used) > 3


def inertia(data, labels):
    return sum(((data[labels == c] - data[labels == c].mean(0)) ** 2).sum() for c in set(labels))


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_sparse_kmeans_converges_and_is_as_good_as_scikit_learns(init):
    data = ew.make_dataset("digits", 300)[0]
    ours = fit(sparse.csr_array(data), k_range=(12, 12), init=init).partitions_.T
    theirs = [KMeans(12, init=init, n_init=1, random_state=s).fit(data).inertia_ for s in range(16)]
    assert np.mean([inertia(data, labels) for labels in ours]) < 1.02 * np.mean(theirs)
    for labels in ours:
        means = np.array([data[labels == c].mean(axis=0) for c in range(12)])
        np.testing.assert_array_equal(((data[:, None] - means) ** 2).sum(2).argmin(1), labels)


@pytest.mark.parametrize(
    "form", [sparse.csr_array, lambda a: np.hstack([a, np.zeros((len(a), 300))])]
)
@pytest.mark.parametrize(
    ("data", "labels"),
    [
        (np.c_[[0, 1, 2, 10, 11, 12]] + 1.7e9, [0, 0, 0, 1, 1, 1]),
        (np.c_[[0, 1, 2, 10, 11, 12, 1.7e9]], [0, 0, 0, 1, 1, 1, 2]),
        (np.repeat(np.eye(3), 3, 0) / 3, [0, 0, 0, 1, 1, 1, 2, 2, 2]),
        (np.zeros((6, 2)), [0] * 6),
    ],
)
def test_hard_inputs_through_products(form, data, labels):
    k = max(labels) + 1
    assert fit(form(data), n_clusters=k, k_range=(k, k + 1)).labels_.tolist() == labels


def test_a_sparse_gap_is_named():
    data = sparse.lil_array((9, 7))
    data[1, 2], data[4, 5] = 1, np.nan
    with pytest.raises(ValueError, match="row 4, column 5"):
        fit(data.tocsr())


def test_k_and_seeds_vary_where_an_estimator_has_them():
    pipeline = make_pipeline(StandardScaler(), KMeans(n_init=1))
    own_k = AgglomerativeClustering(None, distance_threshold=30)
    model = fit(X, base_estimator=[pipeline, own_k], n_partitions=30, max_iter=7)
    assert set(model.partitions_[:, ::2].max(axis=0) + 1) == {3, 4, 5, 6}
    assert all(adjusted_rand_score(Y, labels) == 1 for labels in model.partitions_.T[1::2])
    fitted = [placer.model[-1] for placer in model.result_.ensemble.placers[::2]]
    assert len({kmeans.random_state for kmeans in fitted}) == 15
    assert {kmeans.max_iter for kmeans in fitted} == {7}
    assert pipeline[-1].get_params() == KMeans(n_init=1).get_params()


def test_a_base_estimators_noise_stays_noise():
    base = DBSCAN(eps=1.8)
    labels = base.fit_predict(X)
    assert (labels == -1).any()
    np.testing.assert_array_equal(fit(X, base_estimator=base).partitions_[:, 0], labels)


def test_a_changed_base_estimator_is_run_again():
    base, stages = DBSCAN(eps=1.8), pipeline_for_data(X)
    options = Options(base_estimator=base, n_partitions=2, random_state=0)
    assert stages.run(options).ensemble is stages.run(options).ensemble
    base.set_params(eps=100)
    assert not stages.run(options).partitions.any()


def test_base_estimators_report_progress_and_stop():
    seen = []

    def progress(stage, done):
        if stage == "Running the base estimators":
            seen.append(done)
        if seen and done > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pipeline_for_data(X).run(
            Options(base_estimator=KMeans(n_init=1), n_partitions=40), progress
        )
    assert seen == [i / 40 for i in range(6)]


@pytest.mark.slow
def test_a_dask_cluster_gives_the_local_result(dask_client):

    class Slicer(ClusterMixin, BaseEstimator):
        """Cuts a random direction into slices, and notes where it ran."""

        def __init__(self, n_clusters=2, random_state=None):
            self.n_clusters, self.random_state = n_clusters, random_state

        def fit(self, X, y=None):
            import os

            self.direction_ = np.random.default_rng(self.random_state).normal(size=X.shape[1])
            self.edges_ = np.quantile(X @ self.direction_, np.linspace(0, 1, self.n_clusters + 1))
            self.labels_, self.process_ = self.predict(X), os.getpid()
            return self

        def predict(self, X):
            return np.digitize(X @ self.direction_, self.edges_[1:-1])

    settings = {"base_estimator": [Slicer(), KMeans(n_init=1)], "subsample": 0.9}
    local = fit(X, **settings)
    with joblib.parallel_config(backend="dask"):
        remote = fit(X, **settings)
    np.testing.assert_array_equal(remote.partitions_, local.partitions_)
    here, there = (one.result_.ensemble.placers[0].model.process_ for one in (local, remote))
    assert here != there


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"subsample": 0}, "subsample"),
        ({"subsample": 1.5}, "subsample"),
        ({"subsample": 0.02}, "subsample=0.02 leaves 3 rows"),
        ({"max_features": 7}, "n_features=6"),
        ({"max_features": "sqrt"}, "max_features"),
        ({"base_estimator": KMeans}, "base_estimator"),
        ({"base_estimator": []}, "base_estimator"),
        ({"base_estimator": StandardScaler()}, "base_estimator"),
    ],
)
def test_impossible_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        fit(X, **settings)


@pytest.mark.slow
def test_python_exits_only_once_abandoned_fits_have_ended():
    script = """
import time, numpy, eac_widgets
from sklearn.cluster import KMeans

class Interrupted(KMeans):
    calls = iter(range(9))

    def fit_predict(self, X):
        if next(self.calls):
            raise KeyboardInterrupt
        time.sleep(1)
        print("ended")

eac_widgets.EAC(base_estimator=Interrupted(), n_jobs=2).fit(numpy.eye(20))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "KeyboardInterrupt" in run.stderr
    assert run.stdout == "ended\n"


@pytest.mark.parametrize("n", [2, 3, 4, len(X)])
def test_a_base_without_a_seed_still_gives_every_row_a_vote(n):
    model = ew.EAC(base_estimator=AgglomerativeClustering(), n_partitions=2, random_state=0)
    assert model.fit(X[:n]).partitions_.min() == 0
