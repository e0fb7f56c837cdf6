import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import eac_widgets as ew
from eac_widgets.data import limits

X = np.random.default_rng(0).integers(1, 9, (12, 3)).astype(float)
LABELS = pd.Series([0, 0, 0, 1] * 3, list("abcdefghijkl"))
FRAME = pd.DataFrame(X, LABELS.index, list("uvw"))


@pytest.mark.parametrize(
    "function",
    [
        *(ew.EAC().fit, ew.agnes, ew.diana, ew.stability, ew.consensus, ew.guess_columns),
        lambda data: ew.prepare(data, [0]),
        lambda data: ew.profile_clusters(data, LABELS),
        lambda data: ew.plots.clusters(data, LABELS),
        lambda data: ew.confusion(data.ravel(), X.ravel()),
    ],
)
def test_masked_cells_are_never_used(function):
    with pytest.raises(ValueError, match="masked"):
        function(np.ma.masked_greater(X, 7))


def test_series_in_two_orders_are_never_matched_by_position():
    for call in (
        lambda: ew.confusion(LABELS, LABELS[::-1]),
        lambda: ew.plots.clusters(FRAME, LABELS[::-1]),
        lambda: ew.plots.clusters(X, LABELS, LABELS[::-1]),
    ):
        with pytest.raises(ValueError, match="another order"):
            call()
    result = ew.consensus({"first": LABELS[::-1], "second": LABELS}, 2)
    assert ew.confusion(result.labels, LABELS[::-1].to_numpy()).accuracy == 1


def test_polars_is_taken_as_pandas_is():
    table = pl.DataFrame({"id": range(12), "u": X[:, 0] / 7, "kind": ["a", "b"] * 6})
    assert ew.guess_columns(table).features == ("u",)
    np.testing.assert_array_equal(ew.prepare(table, ["u"]).X[:, 0], X[:, 0] / 7)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_anndata(form, tmp_path, monkeypatch):
    anndata = pytest.importorskip("anndata")
    obs = pd.DataFrame({"type": pd.Categorical(LABELS), "depth": X.sum(1)}, LABELS.index)
    cells = anndata.AnnData(
        form(X), obs, pd.DataFrame(index=list("uvw")), obsm={"X_umap": X[:, 1:]}
    )
    cells.write_h5ad(tmp_path / "cells.h5ad")
    np.testing.assert_array_equal(ew.agnes(cells), ew.agnes(X))
    for table in (cells, ew.read_table(tmp_path / "cells.h5ad")):
        guess = ew.guess_columns(table)
        assert (guess.features, guess.true_labels) == (tuple("uvw"), "type")
        np.testing.assert_array_equal(ew.prepare(table, "X_umap").X, X[:, 1:])
        assert ew.label_table(table, LABELS).index.equals(LABELS.index)
    cells.obsm["X_pca"] = X[:, :2]
    assert ew.guess_columns(cells).features == ("X_pca 1", "X_pca 2")
    monkeypatch.setattr(limits, "MAX_COLUMNS", 4)
    monkeypatch.setattr("eac_widgets.data.frames._MOST_GENES", 1)
    assert ew.prepare(cells, "X").features == (FRAME.var().idxmax(),)
