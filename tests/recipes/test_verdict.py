import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.preprocessing import scale

from eac_widgets import EAC, make_dataset


def fit(X, **options):
    return EAC(random_state=0, **options).fit(X)


CLOUDS = {
    "round": lambda X, random: X,
    "stretched": lambda X, random: X @ random.normal(size=(X.shape[1], X.shape[1])),
    "with outliers": lambda X, random: np.vstack([X, 30 * random.normal(size=(3, X.shape[1]))]),
    "rounded": lambda X, random: (6 * X).round(),
}


@pytest.mark.parametrize("kind", CLOUDS)
@pytest.mark.parametrize("distribution", ["normal", "uniform"])
@pytest.mark.slow
def test_one_cloud_has_no_structure(distribution, kind):
    shapes, verdicts = [(60, 1), (300, 1), (100, 2), (600, 2), (300, 5), (100, 300)] * 4, []
    for seed, shape in enumerate(shapes):
        random = np.random.default_rng(seed)
        model = fit(
            CLOUDS[kind](getattr(random, distribution)(size=shape), random), n_partitions=20
        )
        assert (model.structure_ == "none") == (model.n_clusters_ == 1)
        verdicts.append(model.structure_)
    assert verdicts.count("none") >= len(shapes) - 2


def test_one_cloud_is_still_told_its_best_split():
    model = fit(np.random.default_rng(0).normal(size=(300, 2)))
    assert "no cluster structure" in model.explanation_
    assert f"best split is k = {2 + model.lifetimes_[1:].argmax()}" in model.explanation_


def test_one_outlier_beside_a_narrow_cloud_is_no_structure():
    X = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]], 1500)
    assert fit(np.vstack([X, [30, 0]])).n_clusters_ == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_skewed_cloud_is_never_separated(seed):
    assert fit(np.random.default_rng(seed).lognormal(size=(1500, 1))).structure_ != "separated"


def test_groups_that_touch_get_their_best_split():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    model = fit(scale(X))
    assert model.structure_ == "overlapping"
    assert ari(y, model.labels_) > 0.6


@pytest.mark.parametrize("linkage", ["robust", "single", "complete", "ward"])
def test_the_verdict_is_on_the_data_whatever_the_linkage(linkage):
    X, _ = datasets.make_moons(600, noise=0.05, random_state=0)
    assert fit(X, linkage=linkage).structure_ == "separated"


def test_a_k_that_is_nearly_as_good_is_named():
    model = fit(np.random.default_rng(1).lognormal(size=(1500, 1)))
    best, second = 2 + np.argsort(-model.lifetimes_[1:])[:2]
    assert model.lifetimes_[second - 1] > model.lifetimes_[best - 1] - 0.45
    assert f"but k = {second}" in model.explanation_
    assert "but k" not in fit(make_dataset("blobs")[0]).explanation_
