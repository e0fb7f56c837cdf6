"""From a table and the user's choices to the matrix that is clustered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.checks import check_choice, check_finite
from eac_widgets.data.columns import as_numbers, is_constant, named_columns
from eac_widgets.data.limits import check_shape

SCALINGS = ("none", "standard", "range")
MISSING = ("impute", "drop")
_DONORS = (200, 5_000)
"""Among how many rows the nearest is sought: fewer, the more gaps there are."""
_COMPARISONS = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """The matrix to cluster, and how its rows stand in the table."""

    X: Floats
    """(len(rows), len(features)), complete and scaled."""
    features: tuple[str, ...]
    """The chosen columns that are not constant."""
    rows: Ints
    """The position in the table of each row of ``X``."""
    index: Any
    """The whole table's index."""
    n_imputed: int
    """Rows in which a gap was filled."""

    @property
    def n_left_out(self) -> int:
        return len(self.index) - len(self.rows)

    def align(self, values: Any) -> pd.Series:
        """One value for each row of ``X``, on the table's index: missing where it was left out."""
        return align(values, self.rows, self.index)

    def __repr__(self) -> str:
        return (
            f"<Prepared: {len(self.X):,} rows × {len(self.features):,} features; "
            f"{self.n_imputed:,} rows imputed, {self.n_left_out:,} left out>"
        )


def align(values: Any, rows: Ints, index: Any) -> pd.Series:
    """Put ``values`` at the positions ``rows`` of a series on ``index``."""
    if len(values) != len(rows):
        raise ValueError(f"Got {len(values):,} values for {len(rows):,} clustered rows.")
    series = pd.Series(np.asarray(values), rows)
    if len(rows) < len(index) and series.dtype.kind in "iu":
        series = series.astype("Int64")
    return series.reindex(range(len(index))).set_axis(index)


def prepare(
    frame: pd.DataFrame, features: Sequence[object], scaling: str = "none", missing: str = "impute"
) -> Prepared:
    """The ``features`` of ``frame`` as a matrix without gaps. Constant columns are left out.

    Parameters
    ----------
    scaling : {"none", "standard", "range"}
        ``"standard"`` gives each column mean 0 and standard deviation 1; ``"range"``, 0 to 1.
    missing : {"impute", "drop"}
        Fill a gap from the most similar row, or leave its row out. A row with no value at all is
        always left out.
    """
    check_choice("scaling", scaling, SCALINGS)
    check_choice("missing", missing, MISSING)
    frame = pd.DataFrame(frame)
    names, X = _matrix(frame, [features] if isinstance(features, str) else features)
    names, X = _varying(names, X)  # First, so that a constant column's gaps cost no rows.
    gaps = np.isnan(X)
    rows = np.flatnonzero(~(gaps.any(axis=1) if missing == "drop" else gaps.all(axis=1)))
    if not len(rows):
        raise ValueError(
            f"Every row has a gap, most often in column {names[gaps.sum(axis=0).argmax()]!r}. "
            'Choose other features, or set missing="impute".'
        )
    if len(rows) < len(X):
        names, X = _varying(names, X[rows])
        gaps = np.isnan(X)
    if gaps.any():
        _impute(X, gaps)
    X = np.ascontiguousarray(_scale(X, scaling))
    return Prepared(X, tuple(names), rows, frame.index, int(gaps.any(axis=1).sum()))


def _matrix(frame: pd.DataFrame, features: Sequence[object]) -> tuple[list[str], Floats]:
    columns = named_columns(frame, features)
    if not len(frame):
        raise ValueError("The table has no rows.")
    if not columns:
        raise ValueError("There is no feature to cluster on. Choose a column of numbers.")
    check_shape(len(frame), len(columns))
    X = np.empty((len(frame), len(columns)), order="F")
    for j, (name, column) in enumerate(columns.items()):
        try:
            X[:, j] = as_numbers(column)
        except ValueError as error:
            raise ValueError(f"Column {name!r} cannot be a feature: {error}.") from None
    if np.isinf(X).any():
        check_finite(np.where(np.isnan(X), 0, X), list(columns))
    return list(columns), X


def _varying(names: list[str], X: Floats) -> tuple[list[str], Floats]:
    """Without the constant columns, unless there are no others."""
    kept = [j for j in range(len(names)) if not is_constant(X[:, j])]
    kept = kept or [int(np.isnan(X).sum(axis=0).argmin())]
    return [names[j] for j in kept], X if len(kept) == len(names) else X[:, kept]


def _scale(X: Floats, scaling: str) -> Floats:
    if scaling == "none":
        return X
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    X = np.array(X)
    X -= low
    X /= np.where(high > low, high - low, 1)  # Squares can then not overflow.
    if scaling == "standard":
        X -= np.nanmean(X, axis=0)
        X /= np.where(high > low, np.nanstd(X, axis=0), 1)
    return X


def _impute(X: Floats, gaps: Bools) -> None:
    """Copy from the nearest row. A mean would put points between clusters, and join them."""
    from sklearn.metrics.pairwise import nan_euclidean_distances

    standard = _scale(X, "standard")
    needy = np.flatnonzero(gaps.any(axis=1))
    n_donors = int(np.clip(_COMPARISONS // len(needy), *_DONORS))
    donors = np.random.default_rng(0).permutation(len(X))[:n_donors]
    for rows in np.array_split(needy, len(needy) // 1000 + 1):
        distances = nan_euclidean_distances(standard[rows], standard[donors], squared=True)
        distances[np.isnan(distances)] = np.inf
        for j in np.flatnonzero(gaps[rows].any(axis=0)):
            lacking, able = gaps[rows, j], ~gaps[donors, j]
            if able.any():
                X[rows[lacking], j] = X[donors[able][distances[lacking][:, able].argmin(1)], j]
            else:
                X[rows[lacking], j] = np.median(X[~gaps[:, j], j])
