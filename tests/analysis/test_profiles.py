import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.datasets import load_iris

import eac_widgets as ew


@given(st.integers(0, 1000), st.sampled_from([0, 1.7e9]))
def test_profiles_agree_with_pandas_despite_gaps_and_rows_left_out(seed, offset):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(80, 3))).mask(rng.random((80, 3)) < 0.1)
    labels = rng.integers(-1, 3, 80)
    found = ew.profile_clusters((frame + offset).assign(text="a"), labels)
    kept = frame[labels >= 0]
    means = kept.groupby(labels[labels >= 0]).mean()
    np.testing.assert_allclose(found.means - offset, means, atol=1e-5)
    np.testing.assert_allclose(found.contrasts, (means - kept.mean()) / kept.std(ddof=0), atol=1e-5)


def test_explained_variance_agrees_with_anova_dense_and_sparse():
    X, y = load_iris(return_X_y=True)
    F = stats.f_oneway(*(X[y == k] for k in range(3))).statistic
    for form in (np.asarray, sparse.csr_matrix):
        found = ew.profile_clusters(form(np.column_stack([X, np.full(150, 0.1)])), y)
        np.testing.assert_allclose(found.explained, [*(2 * F / (2 * F + 147)), 0])
        assert not found.contrasts[:, -1].any()
        assert found.table["feature"][0] == "feature 2"


def test_categories_are_shares_and_markers_are_the_raised_features():
    frame = pd.DataFrame(
        {"lat": [48.1371, 48.1373, 48.1521, 48.1523], "pays": ["cash", "cash", "cash", "card"]}
    )
    found = ew.profile_clusters(frame.assign(name=list("abcd")), [0, 0, 1, 1])
    np.testing.assert_allclose(
        found.means[:, 1:], pd.crosstab(np.array([0, 0, 1, 1]), frame["pays"]) / 2
    )
    assert found.markers(1)["feature"].tolist() == ["pays = cash", "lat"]
    assert found.describe(1) == [
        "high lat: 48.1522 against 48.1447",
        "pays = card: 50% against 25%",
    ]
