import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import eac_widgets as ew

BOTH_RECIPES = pytest.mark.parametrize("recipe", ["auto", "classic"])
CIRCLES, RINGS = ew.make_dataset("circles")


def col(*values):
    return np.array(values, float)[:, None]


@pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
@parametrize_with_checks([ew.EAC(), ew.EAC(recipe="classic", n_partitions=30)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(3))
def test_on_circles_single_linkage_works_and_average_does_not(seed):
    classic = {"recipe": "classic", "random_state": seed}
    single, average = (
        ew.EAC(**classic).fit(CIRCLES),
        ew.EAC(2, linkage="average", **classic).fit(CIRCLES),
    )
    assert adjusted_rand_score(RINGS, single.labels_) == 1
    assert abs(adjusted_rand_score(RINGS, average.labels_)) < 0.02
    assert np.array_equal(single.partitions_, average.partitions_)


@BOTH_RECIPES
@pytest.mark.parametrize("name", ["moons", "digits"])
def test_threads_and_ensemble_size_do_not_change_a_partition(recipe, name):
    X, _ = ew.make_dataset(name, 400, noise=0.1)
    model = ew.EAC(recipe=recipe, n_partitions=200, random_state=5)
    whole = model.fit(X)
    for n_jobs in (1, 3, -1):
        again = clone(model).set_params(n_jobs=n_jobs).fit(X)
        assert np.array_equal(again.partitions_, whole.partitions_)
        assert np.array_equal(again.linkage_matrix_, whole.linkage_matrix_)
    for count in (2, 50):
        fewer = clone(model).set_params(n_partitions=count).fit(X)
        assert np.array_equal(fewer.partitions_, whole.partitions_[:, :count])
    assert not np.array_equal(
        clone(model).set_params(random_state=6).fit(X).partitions_, whole.partitions_
    )


@BOTH_RECIPES
def test_pipeline_and_pickle(recipe):
    pipeline = make_pipeline(StandardScaler(), ew.EAC(recipe=recipe, random_state=0))
    labels = pipeline.fit_predict(CIRCLES)
    C = pipeline[-1].coassociation_
    stored = pickle.dumps(pipeline)
    assert adjusted_rand_score(RINGS, labels) == 1
    assert len(stored) < C.nbytes / 4
    assert np.array_equal(pickle.loads(stored)[-1].coassociation_, C)


def test_a_height_counts_the_merges_at_it():
    model = ew.EAC(recipe="classic", random_state=0).fit(CIRCLES)
    top = round(model.linkage_matrix_[-1, 2], 3)  # A multiple of 1/200, as a user would type it.
    assert model.set_params(distance_threshold=top).fit(CIRCLES).n_clusters_ == 1
    assert model.set_params(distance_threshold=top - 1e-6).fit(CIRCLES).n_clusters_ == 2


@BOTH_RECIPES
def test_an_offset_loses_no_precision(recipe):
    X, model = col(0, 1, 2, 10, 11, 12), ew.EAC(2, recipe=recipe, random_state=0)
    assert np.array_equal(clone(model).fit(X + 1.7e9).partitions_, model.fit(X).partitions_)
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]


@BOTH_RECIPES
def test_one_far_value(recipe):
    labels = ew.EAC(3, recipe=recipe, random_state=0).fit_predict(col(0, 1, 2, 10, 11, 12, 1.7e9))
    assert labels.tolist() == [0, 0, 0, 1, 1, 1, 2]


@BOTH_RECIPES
@pytest.mark.filterwarnings("error")
def test_few_distinct_rows(recipe):
    model = ew.EAC(recipe=recipe, random_state=0)
    assert model.fit_predict(np.repeat(np.eye(3), 10, 0)).tolist() == [0] * 10 + [1] * 10 + [2] * 10
    assert model.fit(np.ones((20, 3))).n_clusters_ == 1
    assert model.fit_predict(col(1, 2)).shape == (2,)


@BOTH_RECIPES
def test_a_constant_column_has_no_effect(recipe):
    X, _ = ew.make_dataset("blobs", 1000)
    pipeline = make_pipeline(StandardScaler(), ew.EAC(recipe=recipe, random_state=0))
    padded = np.column_stack([X, np.full(1000, 0.1)])
    assert np.array_equal(pipeline.fit_predict(padded), pipeline.fit_predict(X))


@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_a_bad_cell_is_named(value, word):
    X = pd.DataFrame(np.ones((5, 2)), columns=["a", "b"])
    X.loc[3, "b"] = value
    with pytest.raises(ValueError, match=f"{word}.* row 3, column 'b'"):
        ew.EAC().fit(X)


def test_empty_data_is_refused():
    with pytest.raises(ValueError, match="0 sample"):
        ew.EAC().fit(np.empty((0, 2)))


@pytest.mark.parametrize(
    "settings",
    [
        {"n_clusters": 0},
        {"n_clusters": 11},
        {"n_clusters": 2, "distance_threshold": 0.5},
        {"distance_threshold": np.nan},
        {"k_range": (5, 3)},
        {"k_range": (2, 11)},
        {"k_range": 4},
        {"n_partitions": 0},
        {"n_partitions": 10**6},
        {"linkage": "median"},
        {"k_rule": "lifetime", "linkage": "ward"},
        {"recipe": "best"},
        {"init": np.zeros((2, 2))},
        {"max_iter": 0},
        {"n_jobs": 0},
        {"random_state": -1},
    ],
    ids=str,
)
def test_an_impossible_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        ew.EAC(**settings).fit(CIRCLES[:10])


@pytest.mark.parametrize("analyse", [ew.EAC().fit, ew.stability, ew.agnes, ew.diana])
def test_what_is_not_numbers_is_named(analyse):
    frame = pd.DataFrame({"x": np.arange(8.0), "digits": list("01234567")})
    for values in "setosa", pd.Timestamp("2020-01-01"), pd.Categorical(list("abababab")):
        with pytest.raises(ValueError, match="Column 'kind' does not hold numbers"):
            analyse(frame.assign(kind=values))
    with pytest.raises(ValueError, match="read_table"):
        analyse("iris.csv")
