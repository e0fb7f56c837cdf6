import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import eac_widgets as ew

COLUMNS = ["a", "b", "c", "d"]


def table(seed=0, gaps=0.0, n=60):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 4)) * [1, 1000, 0.01, 5] + [0, 1e6, 3, 0]
    X[:, 1:][rng.random((n, 3)) < gaps] = np.nan
    return pd.DataFrame(X, columns=COLUMNS, index=rng.choice(["p", "q"], n))


@pytest.mark.parametrize(("name", "peer"), [("standard", StandardScaler), ("range", MinMaxScaler)])
def test_scaling_agrees_with_scikit_learn(name, peer):
    expected = peer().fit_transform(table())
    np.testing.assert_allclose(ew.prepare(table(), COLUMNS, name).X, expected, atol=1e-9)


@given(st.integers(0, 1000))
def test_gaps_are_filled_as_by_one_nearest_neighbour(seed):
    frame = table(seed, 0.1)
    scaler = StandardScaler().fit(frame)
    expected = scaler.inverse_transform(
        KNNImputer(n_neighbors=1).fit_transform(scaler.transform(frame))
    )
    prepared = ew.prepare(frame, COLUMNS)
    np.testing.assert_allclose(prepared.X, expected)
    assert (prepared.n_imputed, prepared.n_left_out) == (frame.isna().any(axis=1).sum(), 0)
    pd.testing.assert_frame_equal(frame, table(seed, 0.1))


@given(st.integers(0, 1000))
def test_results_line_up_by_position_under_repeated_row_names(seed):
    frame = table(seed, 0.1)
    prepared = ew.prepare(frame, COLUMNS, missing="drop")
    np.testing.assert_array_equal(prepared.X, frame.dropna())
    assert prepared.n_left_out == len(frame) - len(frame.dropna())
    expected = frame["a"].where(frame.notna().all(axis=1).to_numpy())
    pd.testing.assert_series_equal(prepared.align(prepared.X[:, 0]), expected, check_names=False)


def test_a_row_without_any_value_is_left_out():
    frame = pd.DataFrame({"x": [1, None, 3, 4], "y": [1, None, None, 5]})
    prepared = ew.prepare(frame, ["x", "y"])
    assert prepared.X.tolist() == [[1, 1], [3, 5], [4, 5]]
    assert prepared.align([7, 8, 9]).tolist() == [7, pd.NA, 8, 9]


@pytest.mark.parametrize("constant", [0.1, [0.3, 0.1 + 0.2] * 500, [0.1, np.nan] * 500])
@pytest.mark.parametrize("missing", ["impute", "drop"])
def test_a_constant_column_has_no_effect(constant, missing):
    frame = table(n=1000).assign(e=constant)
    with_it = ew.prepare(frame, [*COLUMNS, "e"], "standard", missing)
    np.testing.assert_array_equal(with_it.X, ew.prepare(frame, COLUMNS, "standard").X)


def test_equal_rows_are_one_cluster():
    X = ew.prepare(pd.DataFrame(np.full((9, 2), 0.1)), [0, 1], "standard").X
    assert ew.EAC().fit(X).n_clusters_ == 1


def test_repeated_column_names_are_told_apart():
    frame = pd.DataFrame([[1, 2], [3, 5]], columns=["x", "x"])
    assert ew.prepare(frame, ["x (2)"]).X.tolist() == [[2], [5]]


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["t"], "'t' cannot be a feature: row 1 holds 'b'"),
        (["x", "far"], "infinity in row 2, column 'far'"),
        (["nope"], "no column 'nope'"),
        ([], "no feature"),
        (["void"], "Every row has a gap"),
    ],
)
def test_refusals(features, message):
    frame = pd.DataFrame({"t": ["1", "b", "3"], "x": [1, None, 3], "far": [1, 2, np.inf]})
    with pytest.raises(ValueError, match=message):
        ew.prepare(frame.assign(void=np.nan), features)


@given(st.integers(0, 1000))
def test_new_rows_get_the_training_scaling_and_imputing_by_name(seed):
    train, new = table(seed), table(seed + 1, 0.2, n=9)
    peer = make_pipeline(StandardScaler(), KNNImputer(n_neighbors=1)).fit(train)
    found = ew.prepare(train, COLUMNS, "standard").transform(new[COLUMNS[::-1]].assign(more="x"))
    np.testing.assert_allclose(found, peer.transform(new), atol=1e-9)


def test_it_is_a_step_of_a_pipeline():
    frame = table(gaps=0.1).assign(kind=["u", "v", None] * 20)
    steps = ew.Preparation([*COLUMNS, "kind"], "standard"), KMeans(3, random_state=0)
    model = pickle.loads(pickle.dumps(clone(make_pipeline(*steps)).fit(frame)))
    np.testing.assert_allclose(model[0].transform(frame), model[0].X)
    np.testing.assert_array_equal(model.predict(frame[7:9]), model[1].labels_[7:9])
    assert list(model[0].get_feature_names_out()) == [*COLUMNS, "kind = u", "kind = v"]
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(frame.drop(columns="b"))


def test_categories_alone_are_as_far_apart_as_they_differ():
    codes = np.random.default_rng(0).integers(0, 3, (30, 5))
    frame = pd.DataFrame(np.array(["red", "green", "blue"])[codes])
    prepared = ew.prepare(frame, range(5), "standard")
    np.testing.assert_allclose(pdist(prepared.X, "sqeuclidean"), 5 * pdist(codes, "hamming"))
    np.testing.assert_array_equal(prepared.transform(frame.map(str.upper)), prepared.X)
    assert not prepared.transform(frame[:1].map(lambda _: "pink")).any()


@pytest.mark.parametrize("scaling", ["none", "standard", "range"])
def test_a_flag_does_not_outvote_the_measurements(scaling):
    X, y = make_blobs(
        200, centers=[[0, 0], [4, 0], [0, 4], [4, 4]], cluster_std=0.6, random_state=0
    )
    frame = pd.DataFrame(X / 100).assign(flag=[0, 1] * 100)
    prepared = ew.prepare(frame, [0, 1, "flag"], scaling, categories=["flag"])
    labels = KMeans(4, n_init=5, random_state=0).fit_predict(prepared.X)
    assert adjusted_rand_score(y, labels) > 0.95


def test_the_log_scale_takes_skewed_amounts_in_any_unit():
    frame = table().assign(spent=np.random.default_rng(0).lognormal(0, 2, 60))
    prepared = ew.prepare(frame, [*COLUMNS, "spent"], log_scale=True)
    spent = frame["spent"]
    np.testing.assert_allclose(prepared.X, frame.assign(spent=np.log1p(spent / spent.min())))
    cents = ew.prepare(frame.assign(spent=100 * spent), [*COLUMNS, "spent"], log_scale=True)
    np.testing.assert_allclose(cents.X, prepared.X)


def test_the_most_variable_features():
    assert ew.prepare(table(), COLUMNS, "standard", most_variable=2).features == ("b", "d")


def test_a_full_stop_or_full_width_letters_make_no_new_level():
    prepared = ew.prepare(pd.DataFrame({"kind": ["oak", "elm"] * 3}), ["kind"])
    new = pd.DataFrame({"kind": ["Oak.", "\uff45\uff4c\uff4d"]})
    np.testing.assert_array_equal(prepared.transform(new), prepared.X[:2])
