"""From a user's data and metric to checked distances."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist, num_obs_y, pdist, squareform
from sklearn.utils import check_array

from eac_widgets._kernels.linkage.point_sources import (
    DistanceTable,
    Points,
    points_source,
    table_source,
)
from eac_widgets._kernels.linkage.table_check import LARGEST_VALUE
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import check_choice, check_finite, check_table
from eac_widgets._support.intake import intake
from eac_widgets.core.distance_table import checked_distances
from eac_widgets.core.metric import ANGULAR, directions

METRICS = ("euclidean", "manhattan", *ANGULAR, "precomputed")
Metric = str | Callable[[Floats, Floats], float]

_WORKING_EXPONENT = 440


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    """Checked coordinates, or a checked table. True distances are those of ``values`` ÷ scale."""

    values: Floats
    metric: str
    scale: float

    def __len__(self) -> int:
        return len(self.values)

    def source(self, power: int = 1) -> Points | DistanceTable:
        """Rows of ``(scale · distance) ** power``."""
        if self.metric == "precomputed":
            return table_source(self.values, power)
        root = 2 if self.metric == "euclidean" else 1
        return points_source(self.values, self.metric == "manhattan", power / root)

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """The block of true distances from ``rows`` to ``columns``."""
        if self.metric == "precomputed":
            return self.values[rows[:, None], columns]
        name = {"manhattan": "cityblock", "euclidean": "euclidean"}.get(self.metric, "sqeuclidean")
        block: Floats = cdist(self.values[rows], self.values[columns], name)
        return block / self.scale


def dissimilarity(X: Any, metric: Metric, limit: int, why: str = "") -> Dissimilarity:
    """Check ``X``, of at most ``limit`` rows, for ``metric``. ``why`` explains the limit."""
    if not callable(metric):
        check_choice("metric", metric, METRICS)
    X = intake(X)
    if metric != "precomputed":
        check_table(X)
    columns, given = getattr(X, "columns", None), metric == "precomputed"
    X = X if hasattr(X, "shape") else np.asarray(X)
    condensed = given and len(X.shape) == 1 and X.shape[0] > 0
    n = num_obs_y(X) if condensed else X.shape[0] if X.shape else 0
    if n > limit:
        raise ValueError(
            f"The data has {n:,} rows, whose distances would take {8e-9 * n * n:,.1f} GB; "
            f"the limit is {limit:,} rows{why}."
        )
    if columns is not None and len(set(columns)) < len(columns):  # check_array refuses these.
        X = X.set_axis(range(len(columns)), axis=1)
    if issparse(X) and not given:
        X = X.toarray()
    X = check_array(
        squareform(X) if condensed else X,
        dtype=(np.float64, np.float32) if given else np.float64,
        order="C",
        ensure_all_finite=False,
    )
    if given:
        return Dissimilarity(checked_distances(X), "precomputed", 1.0)
    check_finite(X, columns)
    if callable(metric):
        D = checked_distances(squareform(pdist(X, metric)), "The metric's table of distances")
        return Dissimilarity(D, "precomputed", 1.0)
    _warn_if_distances(X)
    if metric in ANGULAR:  # 1 − cos is half the squared distance between the directions.
        return Dissimilarity(directions(X, metric), metric, 2.0)
    return _from_coordinates(X, metric)


def _from_coordinates(X: Floats, metric: str) -> Dissimilarity:
    """Shift and scale without rounding, so that no offset or unit costs precision."""
    low, high = X.min(axis=0), X.max(axis=0)
    if max(-low.min(), high.max()) > LARGEST_VALUE:
        row, column = np.unravel_index(np.abs(X).argmax(), X.shape)
        raise ValueError(
            f"The value {X[row, column]:g} in row {row}, column {column} is too large to "
            f"measure distances with; the limit is {LARGEST_VALUE:g}."
        )
    # Subtraction is exact between numbers within a factor of two.
    X = X - np.where(high - low <= np.minimum(np.abs(low), np.abs(high)), low, 0)
    exponent = min(_WORKING_EXPONENT - np.frexp(np.abs(X).max())[1], 1000)
    return Dissimilarity(np.ldexp(X, exponent, out=X), metric, float(np.ldexp(1.0, exponent)))


def _warn_if_distances(X: Floats) -> None:
    hollow = len(X) == X.shape[1] > 2 and not X.diagonal().any()
    if hollow and X.min() >= 0 and X.any() and np.allclose(X, X.T):
        message = (
            "The data looks like a matrix of distances, but its rows are taken for points. "
            "If it is one, pass metric='precomputed'."
        )
        warnings.warn(message, stacklevel=4)
