import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import KNNImputer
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
