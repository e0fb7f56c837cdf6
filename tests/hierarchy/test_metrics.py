import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import eac_widgets as ew

X = np.random.default_rng(0).normal(size=(70, 3))
D = squareform(pdist(X))


def changed(value, *cells):
    matrix = D.copy()
    for cell in cells:
        matrix[cell] = value
    return matrix


@pytest.mark.parametrize("build", [ew.agnes, ew.diana])
@pytest.mark.parametrize(
    ("data", "metric", "message"),
    [
        (np.exp(-D), "precomputed", "non-zero diagonal: 1 in row 0"),
        (X, "precomputed", "must be square"),
        (changed(9, (66, 2)), "precomputed", "not symmetric: row 2, column 66"),
        (changed(-1, (3, 4), (4, 3)), "precomputed", "-1 in row 3, column 4"),
        (changed(np.nan, (5, 1)), "precomputed", "NaN in row 5, column 1"),
        (changed(np.nan, (5, 5)), "precomputed", "NaN in row 5, column 5"),
        (changed(np.inf, (1, 5), (5, 1)), "precomputed", "inf in row 1, column 5"),
        ([[0, 0], [1, 2], [2, 1]], "cosine", "undefined for row 0"),
        ([[1], [2], [3]], lambda u, v: np.nan if v[0] == 3 else 1, "NaN in row 0, column 2"),
        (pd.DataFrame({"age": [1, np.nan]}), "euclidean", "row 1, column 'age'"),
        ([[0], [1e308]], "euclidean", "row 1, column 0 is too large"),
        (np.empty((0, 2)), "euclidean", "0 sample"),
        ([1, 2, 3], "euclidean", "Expected 2D"),
    ],
)
def test_bad_input_is_named(build, data, metric, message):
    with pytest.raises(ValueError, match=message):
        build(data, metric=metric)


@pytest.mark.parametrize("build", [ew.agnes, ew.diana])
def test_rounding_in_a_matrix_is_accepted(build):
    rough = D + np.random.default_rng(1).uniform(-1e-15, 1e-15, D.shape)
    np.testing.assert_allclose(build(rough, metric="precomputed"), build(X), rtol=1e-10)
    np.testing.assert_allclose(build(np.float32(D), metric="precomputed"), build(X), rtol=1e-5)


def test_distances_taken_for_points_get_a_warning():
    with pytest.warns(UserWarning, match="precomputed"):
        ew.agnes(D)


@pytest.mark.parametrize("form", [pd.DataFrame, csr_array, np.asfortranarray, np.ndarray.tolist])
def test_other_containers(form):
    np.testing.assert_array_equal(ew.agnes(form(X), "ward"), ew.agnes(X, "ward"))


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_input_may_be_read_only(metric):
    data = (D if metric == "precomputed" else X).copy()
    expected = ew.agnes(data.copy(), "single", metric)
    data.flags.writeable = False
    np.testing.assert_array_equal(ew.agnes(data, "single", metric), expected)


def test_cosine_resolves_small_angles_at_any_length():
    Z = ew.agnes([[1e-200, 0], [1e200, 1e191]], metric="cosine")
    assert Z[0, 2] == pytest.approx(0.5e-18, rel=1e-9, abs=0)


def test_columns_may_share_a_name():
    X = np.random.default_rng(0).normal(size=(9, 2))
    np.testing.assert_array_equal(ew.agnes(pd.DataFrame(X, columns=["a", "a"])), ew.agnes(X))
