"""Which features set each cluster apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.scores import encode_classes
from eac_widgets.data.columns import as_numbers, check_row_order, unique_names

_MOST_CLUSTERS = 200


@dataclass(frozen=True, eq=False)
class Profiles:
    clusters: tuple[str, ...]
    features: tuple[str, ...]
    sizes: Ints
    means: Floats
    """(n_clusters, n_features), in the features' own units."""
    overall: Floats
    """(n_features,) the means of all rows that have a cluster."""
    contrasts: Floats
    """(cluster's mean − overall mean) ÷ overall standard deviation; 0 for a constant feature."""
    explained: Floats
    """(n_features,) the share of each feature's variance that lies between clusters, η²."""

    @property
    def table(self) -> pd.DataFrame:
        """One row for each cluster and feature, with each cluster's strongest contrast first."""
        order = np.argsort(-np.abs(self.contrasts), axis=1, kind="stable")
        return pd.DataFrame(
            {
                "cluster": np.repeat(self.clusters, len(self.features)),
                "size": np.repeat(self.sizes, len(self.features)),
                "feature": np.array(self.features)[order].ravel(),
                "mean": np.take_along_axis(self.means, order, 1).ravel(),
                "contrast": np.take_along_axis(self.contrasts, order, 1).ravel(),
            }
        )

    def _repr_html_(self) -> str:
        return str(self.table._repr_html_())


def profile_clusters(X: Any, labels: Any, names: Sequence[str] | None = None) -> Profiles:
    """Compare each cluster's mean with everyone's, on an array, sparse matrix or DataFrame.

    Gaps, rows without a cluster and a DataFrame's text columns are passed over. Of more than 200
    clusters, the largest are listed.
    """
    if isinstance(X, pd.DataFrame):
        check_row_order(labels, X.index, "labels")
        X = X.set_axis(unique_names(X.columns), axis=1).select_dtypes(["number", "bool"])
        names, X = list(X.columns), np.transpose([as_numbers(column) for _, column in X.items()])
    X = sparse.csr_array(X, dtype=float) if sparse.issparse(X) else np.asarray(X, float)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"The data must have rows and columns of numbers; got {X.shape}.")
    names = [f"feature {j}" for j in range(X.shape[1])] if names is None else names
    if len(names) != X.shape[1]:
        raise ValueError(f"Got {len(names):,} names for {X.shape[1]:,} features.")
    codes, clusters = encode_classes(labels, X.shape[0], "labels")
    if codes.min() < 0:
        X, codes = X[codes >= 0], codes[codes >= 0]
    if not len(codes):
        raise ValueError("No row has a cluster.")
    sizes = np.bincount(codes)
    members = sparse.csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))

    counts, origin = sizes[:, None], np.zeros(X.shape[1])
    if not sparse.issparse(X):
        origin = np.nan_to_num(np.fmin.reduce(X))  # Keeps precision, and constants exactly 0.
        X = X - origin
        if (gaps := np.isnan(X)).any():
            X[gaps], counts = 0, members @ ~gaps
    sums, total = members @ X, np.maximum(counts.sum(axis=0), 1)
    overall = sums.sum(axis=0) / total
    squares = (X * X).sum(axis=0) / total
    variance = np.where(squares - overall**2 > 1e-12 * squares, squares - overall**2, np.inf)
    between = (sums * sums / np.maximum(counts, 1)).sum(axis=0) / total - overall**2

    shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_CLUSTERS])
    sums = sums.tocsr()[shown].toarray() if sparse.issparse(sums) else sums[shown]
    means = sums / np.where(counts[shown], counts[shown], np.nan)
    return Profiles(
        tuple(clusters[i] for i in shown),
        tuple(map(str, names)),
        sizes[shown],
        means + origin,
        overall + origin,
        np.nan_to_num(means - overall) / np.sqrt(variance),
        (between / variance).clip(0, 1),
    )
