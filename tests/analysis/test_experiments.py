import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eac_widgets as ew
from eac_widgets.analysis.diagnosis.k_map import MAP_LINKAGES, KMap
from eac_widgets.core.options import Options

X, Y = ew.make_dataset("moons", 150, noise=0.1)
METHODS = {
    "scaled": make_pipeline(StandardScaler(), KMeans(5, n_init=1)),
    "mixture": GaussianMixture(2),
    "density": DBSCAN(eps=0.2),
    "EAC": ew.EAC(2, n_partitions=20),
}


@pytest.mark.slow
def test_the_classic_experiment():
    repeats = ew.compare()
    assert repeats.summary["mean_ari"].tolist() == pytest.approx([0, 1, 0, 1], abs=0.02)
    assert repeats.labels("EAC-AL").shape == (600, 50)
    assert len(ew.plots.comparison(repeats).axes) == 4


def test_each_row_can_be_run_again_from_its_seed():
    table = ew.compare(METHODS, X, Y, n_repeats=4).table.query("method == 'scaled'")
    assert table["seed"].nunique() == table["ari"].nunique() == 4
    for row in table.itertuples():
        model = make_pipeline(StandardScaler(), KMeans(5, n_init=1, random_state=row.seed))
        assert row.ari == pytest.approx(adjusted_rand_score(Y, model.fit_predict(X)))


def test_an_interrupt_keeps_what_is_finished():
    class Interrupted(KMeans):
        fits = 0

        def fit_predict(self, X):
            Interrupted.fits += 1
            if Interrupted.fits > 3:
                raise KeyboardInterrupt
            return super().fit_predict(X)

    with pytest.warns(UserWarning, match="3 of 50"):
        repeats = ew.compare({"k-means": Interrupted(2)}, X, Y)
    assert (len(repeats.table), repeats.complete) == (3, False)


def test_noise_turns_the_ranking_over():
    fine = {"recipe": "classic", "k_range": (24, 47)}
    methods = {name: ew.EAC(2, linkage=name, **fine) for name in ("single", "average")}
    found = ew.sweep(methods, "circles", factor=0.5, noise=[0, 0.09, 0.2], n_repeats=4)
    assert found.summary.loc[0].tolist() == [1, 1]
    assert found.breaks == {"single": 0.09, "average": 0.2}
    curves = ew.plots.sweep_curves(found).lines
    assert np.allclose(curves[1].get_ydata(), found.summary["average"])


def test_a_setting_of_the_method_is_swept_on_your_own_data():
    found = ew.sweep(METHODS, (X, Y), n_clusters=[1, 2], eps=0.05, n_repeats=2).summary
    assert found.loc[1, "scaled"] == found.loc[1, "EAC"] == 0 < found.loc[2, "scaled"]
    assert found["density"].max() < 0.1
    ranges = ew.sweep({"EAC": METHODS["EAC"]}, "moons", k_range=[(2, 3), (20, 30)], n_repeats=1)
    assert ranges.table["k_range"].tolist() == [(2, 3), (20, 30)]


def test_turnovers_need_a_clear_lead_on_both_sides():
    methods = {"k-means": KMeans(2, n_init=1), "single": ew.classic_methods()["single linkage"]}
    found = ew.sweep(methods, "moons", noise=[0, 0.02, 0.25], n_repeats=2)
    assert found.turnovers == [(0.25, "k-means", "single")]


def test_two_methods_that_have_both_failed_do_not_turn_over():
    found = ew.sweep({"a": KMeans(2), "b": KMeans(3)}, "moons", noise=[0, 0.1], n_repeats=1)
    a, noisy = found.table["method"] == "a", found.table["noise"] > 0
    found.table["ari"] = np.where(noisy, np.where(a, 0.1, 0), np.where(a, 0.5, 1))
    assert found.turnovers == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"nois": [0]}, "'nois' is neither"), ({"noise": 0.1}, "list of values")],
)
def test_a_sweep_of_nothing_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        ew.sweep(METHODS, "moons", **settings)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_local_results(dask_client):
    def tables():
        compared = ew.compare(METHODS, X, Y, n_repeats=3)
        swept = ew.sweep(METHODS, "moons", n_samples=80, noise=[0, 0.1], n_repeats=2)
        return [found.table.drop(columns="seconds") for found in (compared, swept)]

    local = tables()
    before = dask_client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    with joblib.parallel_config(backend="dask"):
        remote = tables()
    assert dask_client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before
    assert all(a.equals(b) for a, b in zip(local, remote, strict=True))


def test_a_cell_of_the_k_map_is_a_whole_fit():
    k_map = KMap(X, Y, Options(2, recipe="classic", n_partitions=30, random_state=0))
    list(k_map.fill())
    k_range = k_map.ks[2], k_map.ks[5]
    model = ew.EAC(
        2, recipe="classic", n_partitions=30, k_range=k_range, linkage="average", random_state=0
    )
    assert k_map.scores[1, 2, 5] == pytest.approx(adjusted_rand_score(Y, model.fit_predict(X)))
    assert np.isnan(k_map.scores[:, 5, 2]).all()


@pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
@pytest.mark.parametrize("recipe", ["classic", "auto"])
def test_on_many_rows_the_k_map_estimates_whole_fits(recipe):
    data, truth = ew.make_dataset("circles", 1800, factor=0.6, noise=0.02)
    options = {"recipe": recipe, "n_partitions": 40, "random_state": 0}
    maps = [KMap(data, truth, Options(2, n_jobs=n_jobs, **options)) for n_jobs in (1, 3)]
    next(maps[1].fill())  # Work that was stopped goes on.
    for k_map in maps:
        list(k_map.fill())
    assert not k_map.exact
    np.testing.assert_array_equal(maps[0].scores, k_map.scores)
    for i, j in (0, 0), (0, 1), (1, 8), (3, 6), (4, 4):
        for scores, linkage in zip(k_map.scores, MAP_LINKAGES, strict=True):
            model = ew.EAC(2, k_range=k_map.ks[[i, j]], linkage=linkage, **options)
            expected = adjusted_rand_score(truth, model.fit_predict(data))
            exact = linkage == "single" and j - i <= 1
            assert scores[i, j] == pytest.approx(expected, abs=1e-9 if exact else 0.2)


def test_the_k_map_takes_many_rows_of_one_value():
    k_map = KMap(np.zeros((1600, 2)), np.arange(1600) % 3, Options(3, n_partitions=2))
    list(k_map.fill())
    assert np.nanmax(k_map.scores) < 0.01


class BySign:
    """A clusterer that has nothing of scikit-learn's but ``fit_predict``."""

    def fit_predict(self, X):
        return np.where(X[:, 0] > 0, "right", "left")


def test_a_varied_k_names_the_rows_of_a_method_that_ignores_it():
    methods = {"k-means": KMeans(), "sign": BySign()}
    found = ew.sweep(methods, "bridge", n_clusters=pd.Series([3, 4]), n_repeats=2)
    assert found.summary["sign"].to_dict() == {3: 1, 4: 1}


def test_a_function_gets_the_seed_and_the_number_of_classes():
    def by_kmeans(X, k, seed):
        labels = KMeans(k + 3, n_init=1, random_state=seed).fit_predict(X)
        X[:] = 0
        return labels

    methods = {"function": by_kmeans, "estimator": KMeans(5, n_init=1)}
    scores = ew.compare(methods, X, Y, n_repeats=4).table.groupby("method")["ari"].agg(list)
    assert scores["function"] == scores["estimator"]
    assert len(set(scores["function"])) > 1


def test_a_function_may_return_a_result_and_keeps_its_own_default_k():
    def voted(X, n_clusters=3):
        return ew.consensus(np.digitize(X, [0, 0.5, 1]), n_clusters, method="hbgf")

    assert ew.compare({"voted": voted}, X, Y, n_repeats=1).table["n_clusters"].tolist() == [3]
    swept = ew.sweep({"voted": voted}, (X, Y), n_clusters=[1, 2], n_repeats=1).summary["voted"]
    assert swept.tolist() == pytest.approx([0, adjusted_rand_score(Y, voted(X, 2).labels)])


def test_mean_ranks_over_several_data_sets():
    def column(j):
        return lambda X: X[:, j]

    truth = np.arange(40) // 20
    near, far = np.where(np.arange(40) < 3, 1, truth), np.arange(40) % 2
    sets = {
        "one": (np.column_stack([truth, near, far]), truth),
        "two": (np.column_stack([far, truth, truth]), truth),
    }
    found = ew.compare({name: column(j) for j, name in enumerate("abc")}, sets, n_repeats=2)
    assert found.ranks.to_numpy().tolist() == [[1, 2, 3], [3, 1.5, 1.5]]
    assert list(found.mean_ranks.items()) == [("b", 1.75), ("a", 2), ("c", 2.25)]
    assert found.summary["mean_ari"]["a"] == pytest.approx(
        (1 + adjusted_rand_score(truth, far)) / 2
    )
    assert len(found.table) == 12
    assert (found["two"].labels("a")[:, 0] == far).all()


def test_each_data_set_is_run_as_it_would_be_alone():
    methods = {"k-means": lambda X, k, seed: KMeans(k, n_init=1, random_state=seed).fit(X)}
    found = ew.compare(methods, ["iris", (X, Y)], n_repeats=2)
    assert found.table["n_clusters"].tolist() == [3, 3, 2, 2]
    assert found["data 2"].table["ari"].equals(ew.compare(methods, X, Y, 2).table["ari"])
    with pytest.raises(ValueError, match=r"result\['iris'\]"):
        ew.plots.comparison(found)


@pytest.mark.parametrize(
    ("method", "data", "cause"),
    [
        (lambda: 0, "iris", "X as its first argument"),
        (lambda X, eps: 0, "iris", "needs 'eps'"),
        (lambda X: None, "iris", "a label for each of the 150 rows"),
        (KMeans, "iris", "clusterer with fit_predict, or a function"),
        (KMeans(2), {"bare": X}, "'bare' must be a built-in name or a pair"),
        (KMeans(2), {"bare": (X, None)}, "'bare' has none"),
        (KMeans(2), {"short": (X, Y[:5])}, "In the data set 'short'"),
        (KMeans(2), ["iris", "iris"], "listed twice"),
        (KMeans(2), [], "no data sets"),
    ],
)
def test_a_comparison_that_cannot_run_is_refused(method, data, cause):
    with pytest.raises(ValueError, match=cause):
        ew.compare({"method": method}, data, n_repeats=1)


def test_only_methods_that_were_given_one_cluster_are_said_to_be():
    methods = {
        "given": lambda X, k: np.zeros(len(X), int),
        "found": lambda X: np.zeros(len(X), int),
        "own default": lambda X, k=2: np.zeros(len(X), int),
        "piped": make_pipeline(StandardScaler(), KMeans(1)),
        "mixture": GaussianMixture(1),
    }
    assert repr(ew.compare(methods, "uniform", n_repeats=1)).endswith(": given, piped, mixture.")
    assert "k = 1" not in repr(ew.compare(methods, "moons", n_repeats=1))


def test_labels_given_with_a_built_in_name_are_the_ones_scored():
    X, _ = ew.make_dataset("iris")
    halves = KMeans(2, n_init=10, random_state=0).fit_predict(X)
    repeats = ew.compare({"k-means": KMeans(2, n_init=10)}, "iris", halves, n_repeats=1)
    assert repeats.table["ari"].tolist() == [1]
