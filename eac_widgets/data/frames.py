"""A DataFrame's columns by name, whatever their labels and types are."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.core.arrays import Floats


def unique_names(labels: Iterable[object]) -> list[str]:
    """Labels as text. An empty one becomes "column 3", and a repeated one "x (2)"."""
    wanted = [str(label) or f"column {j + 1}" for j, label in enumerate(labels)]
    reserved, names = set(wanted), {}
    copies: dict[str, int] = {}
    for name in wanted:
        free = name
        while free in names or (free != name and free in reserved):
            copies[name] = copies.get(name, 1) + 1
            free = f"{name} ({copies[name]})"
        names[free] = True
    return list(names)


def named_columns(frame: pd.DataFrame, names: Iterable[object] | None = None) -> dict[str, Any]:
    """The columns called ``names``, or all of them, under their ``unique_names``."""
    columns = dict(zip(unique_names(frame.columns), (c for _, c in frame.items()), strict=True))
    chosen = list(columns if names is None else map(str, names))
    for name in chosen:
        if name not in columns:
            some = ", ".join(map(repr, list(columns)[:12])) + ", …" * (len(columns) > 12)
            raise ValueError(f"There is no column {name!r}; the columns are {some}.")
    return {name: columns[name] for name in chosen}


def as_numbers(column: pd.Series) -> Floats:
    """The column as floats, with NaN for gaps. Raises ValueError at a cell that is no number."""
    if column.dtype.kind in "mMc":
        raise ValueError("it holds dates, times or complex numbers")
    if column.dtype.kind not in "biuf":
        cells = column.astype(object)
        column = pd.to_numeric(cells, errors="coerce")
        if (bad := (column.isna() & cells.notna()).to_numpy()).any():
            row = int(bad.argmax())
            raise ValueError(f"row {row} holds {str(cells.iloc[row])[:30]!r}, not a number")
    return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))


def is_constant(values: Floats) -> bool:
    """Whether the values that are present differ by no more than rounding."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool(not high > low or high - low < 4 * np.finfo(float).eps * max(-low, high))
