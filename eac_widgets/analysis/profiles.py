"""Which features set each cluster apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import encode_classes
from eac_widgets._support.words import shorten
from eac_widgets.data.columns import unique_names
from eac_widgets.data.encoding import (
    indicator_matrix,
    indicator_names,
    number_matrix,
    split_columns,
)

_MOST_CLUSTERS = 200
_MOST_LEVELS = 50
_STANDS_OUT = 0.5
"""Standard deviations from the mean: Cohen's medium effect."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """What :func:`~eac_widgets.profile_clusters` found. A notebook shows it as its table.

    Attributes
    ----------
    table : DataFrame
        A row for each cluster and feature, with each cluster's strongest contrast first:
        ``cluster``, ``size``, ``feature``, ``mean``, ``overall`` and ``contrast``.
    clusters, features : tuple of str
        The names of the rows and of the columns of ``means``.
    sizes : (n_clusters,) int
        The rows in each cluster.
    means : (n_clusters, n_features) float
        In the features' own units.
    overall : (n_features,) float
        The means of all rows that have a cluster.
    contrasts : (n_clusters, n_features) float
        (cluster's mean − overall mean) ÷ overall standard deviation; 0 for a constant feature.
    explained : (n_features,) float
        The share of each feature's variance that lies between the clusters, η².
    n_numbers : int
        The features past this many are levels, such as "island = Dream", whose means are shares.

    Examples
    --------
    >>> table = pd.DataFrame({"age": [20, 22, 60, 62], "visits": [9, 7, 1, 3]})
    >>> found = ew.profile_clusters(table, [0, 0, 1, 1])
    >>> found.markers(1)["feature"].tolist()
    ['visits', 'age']
    >>> found.describe(1)
    ['high age: 61 against 41', 'low visits: 2 against 5']
    """

    clusters: tuple[str, ...]
    features: tuple[str, ...]
    sizes: Ints
    means: Floats
    overall: Floats
    contrasts: Floats
    explained: Floats
    n_numbers: int

    def markers(self, n: int = 10) -> pd.DataFrame:
        """Return the rows of ``table`` for the features that are most raised in each cluster.

        Parameters
        ----------
        n : int, default 10
            The most features for one cluster.
        """
        table = self.table
        return table[table["contrast"] > 0].groupby("cluster").head(n).reset_index(drop=True)

    def describe(self, position: int, n: int = 3) -> list[str]:
        """Return phrases, such as "high age: 52.1 against 38.9", for what sets a cluster apart.

        Only contrasts of at least half a standard deviation count.

        Parameters
        ----------
        position : int
            The cluster's position in ``clusters``.
        n : int, default 3
            The most phrases.
        """
        contrasts, phrases = self.contrasts[position].copy(), []
        contrasts[self.n_numbers :] = contrasts[self.n_numbers :].clip(0)  # What it is, only.
        for j in np.argsort(-np.abs(contrasts), kind="stable")[:n]:
            own, overall, name = self.means[position, j], self.overall[j], shorten(self.features[j])
            if abs(contrasts[j]) < _STANDS_OUT:
                break
            if j >= self.n_numbers:
                phrases.append(f"{name}: {own:.0%} against {overall:.0%}")
            else:
                level, gap = "high" if contrasts[j] > 0 else "low", abs(own - overall)
                phrases.append(f"{level} {name}: {_shown(own, gap)} against {_shown(overall, gap)}")
        return phrases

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
                "overall": self.overall[order].ravel(),
                "contrast": np.take_along_axis(self.contrasts, order, 1).ravel(),
            }
        )

    def _repr_html_(self) -> str:
        return str(self.table._repr_html_())


def profile_clusters(X: Any, labels: Any, names: Sequence[str] | None = None) -> Profiles:
    """Find the features that set each cluster apart, by comparing its means with the overall ones.

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        A DataFrame's categories are compared by the share of each level. Missing values, dates and
        columns of names are left out.
    labels : (n_samples,) array
        The clusters. Rows with -1 or NaN are left out. Of more than 200 clusters, the largest are
        listed.
    names : sequence of str, optional
        The names of an array's features. A DataFrame keeps its own.

    Returns
    -------
    Profiles

    Examples
    --------
    >>> table = pd.DataFrame({"age": [20, 22, 60, 62], "visits": [9, 7, 1, 3]})
    >>> ew.profile_clusters(table, [0, 0, 1, 1]).means.tolist()
    [[21.0, 8.0], [61.0, 2.0]]
    """
    labels, X, n_levels = intake(labels, "labels", beside=X), intake(X), 0
    if isinstance(X, pd.DataFrame):
        X = X.iloc[:, [dtype.kind not in "mMc" for dtype in X.dtypes]]
        numbers, levels = split_columns(X, None)
        kinds = dict(zip(unique_names(X.columns), X.dtypes, strict=True))
        numbers = [name for name in numbers if kinds[name].kind != "O" or _converts(X, name)]
        most = min(_MOST_LEVELS, max(2, 0.7 * len(X)))
        levels = {name: found for name, found in levels.items() if 1 < len(found) <= most}
        names, n_levels = [*numbers, *indicator_names(levels)], sum(map(len, levels.values()))
        X = np.hstack([number_matrix(X, numbers), indicator_matrix(X, levels)])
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
        len(names) - n_levels,
    )


def _converts(frame: pd.DataFrame, name: str) -> bool:
    try:
        number_matrix(frame, [name])
    except ValueError:
        return False
    return True


def _shown(value: float, gap: float) -> str:
    """With at least three digits, and enough to show two digits of ``gap``."""
    size = int(np.floor(np.log10(abs(value)))) if value else 0
    digits = min(max(3, size - int(np.floor(np.log10(gap))) + 2), 15)
    return f"{value:,.{max(digits, size + 1 if size < 12 else 0)}g}"
