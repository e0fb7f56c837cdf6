"""Limits on input, and errors that name what is wrong with it."""

from collections.abc import Collection
from numbers import Integral, Real
from os import PathLike
from typing import Any

import numpy as np
from scipy import sparse

from eac_widgets._support.arrays import Matrix

MAX_LEAVES = 20_000
MAX_PARTITIONS = 10_000
MAX_ROWS = 20_000_000
MAX_FEATURES = 2_000_000


def check_size(shape: tuple[int, ...]) -> None:
    """Refuse a table past the limits, before any of it is read."""
    if shape and shape[0] > MAX_ROWS:
        raise ValueError(
            f"The data has {shape[0]:,} rows; the limit is {MAX_ROWS:,}. "
            "Fit a sample, and predict the rest in parts."
        )
    if len(shape) > 1 and shape[1] > MAX_FEATURES:
        raise ValueError(
            f"The data has {shape[1]:,} features; the limit is {MAX_FEATURES:,}. "
            "Select some, or reduce them first, as with TruncatedSVD."
        )


def check_table(X: Any) -> None:
    """Refuse what cannot be a table of numbers, more plainly than its conversion would."""
    if isinstance(X, str | PathLike):
        raise ValueError(
            f"The data must be a table of numbers; got {X!r}. read_table reads a file, and "
            "make_dataset makes a built-in set."
        )
    check_size(getattr(X, "shape", ()))
    for position, dtype in enumerate(X.dtypes if hasattr(X, "iloc") and X.ndim == 2 else ()):
        try:
            if dtype.kind not in "biufc":
                X.iloc[:, position].dropna().astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Column {X.columns[position]!r} does not hold numbers ({error}). Drop it, or let "
                "prepare choose the features."
            ) from None


def check_finite(X: Matrix, columns: Any = None) -> None:
    """Refuse NaN and infinity, naming the first such cell."""
    bad = ~np.isfinite(X.data if sparse.issparse(X) else X)
    if bad.any():
        if sparse.issparse(X):
            row, column = (axis[bad.argmax()] for axis in X.tocoo().coords)
            X = X.tocsr()
        else:
            row, column = np.unravel_index(bad.argmax(), X.shape)
        what = "a missing value (NaN)" if np.isnan(X[row, column]) else "infinity"
        name = column if columns is None else repr(str(columns[column]))
        others = f" ({bad.sum():,} cells are not finite)" if bad.sum() > 1 else ""
        raise ValueError(
            f"The data has {what} in row {row}, column {name}{others}. "
            "Fill in or drop such values first."
        )


def too_far(X: Matrix, offsets: Matrix) -> ValueError:
    """The error for the cell of ``X`` whose offset is so large that distances overflow."""
    row, column = np.unravel_index(offsets.argmax(), X.shape)
    return ValueError(
        f"The value {X[row, column]:g} in row {row}, column {column} is too far from the "
        "others to measure distances. If it stands for a missing value, remove it."
    )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_integer(name: str, value: Any, low: int, high: int | None = None, why: str = "") -> int:
    """``value`` as an int from ``low`` to ``high``. ``why`` says what sets the upper end."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < low or (high is not None and value > high):
        span = f"of at least {low}" if high is None else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be a whole number {span}{why and ', '}{why}; got {value!r}.")
    return int(value)


def check_number(name: str, value: Any, low: float, high: float = np.inf) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not real or not (low <= value <= high and np.isfinite(value)):
        span = f"of at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be a number {span}; got {value!r}.")
    return float(value)
