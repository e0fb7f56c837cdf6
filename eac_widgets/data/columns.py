"""A DataFrame's columns by name, whatever their labels and types are."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Floats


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


def as_text(column: pd.Series) -> pd.Series:
    """The cells that are present as text, even if they are bytes that spell none."""
    return (column.map(str, "ignore") if column.dtype == object else column).astype("string")


def check_row_order(values: Any, index: Any, what: str) -> None:
    """Values go to rows by position, so refuse a series whose index asks for another order."""
    if not isinstance(values, pd.Series) or len(values) != len(index):
        return
    own = values.index
    if not own.equals(index) and not own.equals(pd.RangeIndex(len(own))) and own.isin(index).all():
        raise ValueError(
            f"The {what} have the table's index in another order. Pass .loc[table.index] to match "
            "them by index, or .to_numpy() to match them by position."
        )


def one_spelling(classes: pd.Series) -> pd.Series:
    """With "Setosa" and "setosa " spelled as the first of them. "AA" and "Aa" stay apart."""
    if classes.dtype.kind != "O":
        return classes
    codes, spellings = pd.factorize(classes)
    first: dict[object, object] = {}
    merged = [
        first.setdefault(s.strip().casefold() if isinstance(s, str) and len(s) > 2 else s, s)
        for s in spellings.tolist()
    ]
    if len(first) == len(merged):
        return classes
    return pd.Series(np.array([*merged, None], object)[codes], classes.index)


def is_constant(values: Floats) -> bool:
    """Whether the values that are present differ by no more than rounding."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool(not high > low or high - low < 4 * np.finfo(float).eps * max(-low, high))
