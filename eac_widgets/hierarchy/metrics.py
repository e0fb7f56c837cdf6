"""From a user's data and metric to checked distances."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist, num_obs_y, pdist, squareform
from sklearn.utils import check_array

from eac_widgets._kernels.linkage.point_sources import DistanceTable, Points, points_source
from eac_widgets._kernels.linkage.table_check import LARGEST_VALUE, first_fault
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import check_choice, check_finite, check_table
from eac_widgets._support.intake import intake

METRICS = ("euclidean", "manhattan", "cosine", "precomputed")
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
            return DistanceTable(len(self), self.values, float(power))
        root = 2 if self.metric == "euclidean" else 1
        return points_source(self.values, self.metric == "manhattan", power / root)

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """The block of true distances from ``rows`` to ``columns``."""
        if self.metric == "precomputed":
            return self.values[rows[:, None], columns]
        name = {"manhattan": "cityblock", "cosine": "sqeuclidean"}.get(self.metric, self.metric)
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
        return _from_table(X, "The precomputed matrix")
    check_finite(X, columns)
    if callable(metric):
        return _from_table(squareform(pdist(X, metric)), "The metric's table of distances")
    _warn_if_distances(X)
    if metric == "cosine":  # 1 − cos is half the squared distance between the directions.
        return Dissimilarity(_directions(X), metric, 2.0)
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


def _directions(X: Floats) -> Floats:
    largest = np.abs(X).max(axis=1, keepdims=True)
    if not largest.all():
        raise ValueError(
            f"The cosine distance is undefined for row {largest.argmin()}: it is all zeros, so it "
            "has no direction. Drop it, or use another metric."
        )
    X = X / largest
    directions: Floats = X / np.linalg.norm(X, axis=1, keepdims=True)
    return directions


def _warn_if_distances(X: Floats) -> None:
    hollow = len(X) == X.shape[1] > 2 and not X.diagonal().any()
    if hollow and X.min() >= 0 and X.any() and np.allclose(X, X.T):
        message = (
            "The data looks like a matrix of distances, but its rows are taken for points. "
            "If it is one, pass metric='precomputed'."
        )
        warnings.warn(message, stacklevel=4)


def _from_table(D: Floats, name: str) -> Dissimilarity:
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"{name} must be square, with a row for each point; got {D.shape}.")
    precision = float(np.sqrt(np.finfo(D.dtype).eps))
    sample = np.abs(D[:: len(D) // 8 + 1])
    sample = sample[(sample > 0) & (sample < np.inf)]
    slack = precision * float(np.median(sample)) if len(sample) else 0.0
    D = D.astype(np.float64, copy=False)
    if (off := np.abs(D.diagonal()) > slack).any():
        raise ValueError(
            f"{name} has a non-zero diagonal: {D.diagonal()[off][0]:g} in row {off.argmax()}. "
            "It must hold distances; turn a similarity S into one first, such as 1 − S."
        )
    row, column = first_fault(D, precision, slack)
    if row >= 0:
        _refuse_cell(D, row, column, slack, name)
    return Dissimilarity(D, "precomputed", 1.0)


def _refuse_cell(D: Floats, row: int, column: int, slack: float, name: str) -> NoReturn:
    for i, j in ((row, column), (column, row)):
        if not -slack <= D[i, j] <= LARGEST_VALUE:
            value = "NaN" if np.isnan(D[i, j]) else f"{D[i, j]:g}"
            raise ValueError(
                f"{name} has {value} in row {i}, column {j}. A distance must be finite and not "
                f"negative (0 to {LARGEST_VALUE:g})."
            )
    raise ValueError(
        f"{name} is not symmetric: row {row}, column {column} has {D[row, column]:.10g}, "
        f"but row {column}, column {row} has {D[column, row]:.10g}."
    )
