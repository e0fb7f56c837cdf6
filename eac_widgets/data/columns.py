"""A DataFrame's columns by name, whatever their labels and types are."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Bools, Floats

FORMULA_START = r"[=+\-@\t\r]"
"""What makes a spreadsheet take a CSV cell for a formula."""
_NO_CATEGORY = frozenset({"", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "?", ".", "#n/a"})
MISSING_MARKS = _NO_CATEGORY | (
    {"-nan", "none", "missing", "n.d.", "unknown", "-", "--", "–", "—", "#nv", "#div/0!"}
    | {"#value!", "#num!", "#ref!", "#name?", "#null!"}
)
"""What stands for a gap among numbers. Among words, "none" or "-" may be an answer."""
MAX_CATEGORIES = 100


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


def column_positions(frame: pd.DataFrame, names: Iterable[object] | None = None) -> dict[str, int]:
    """Where the columns called ``names``, or all of them, stand, under their ``unique_names``."""
    positions = {name: j for j, name in enumerate(unique_names(frame.columns))}
    chosen = list(positions if names is None else map(str, names))
    for name in chosen:
        if name not in positions:
            some = ", ".join(map(repr, list(positions)[:12])) + ", …" * (len(positions) > 12)
            raise ValueError(f"There is no column {name!r}; the columns are {some}.")
    return {name: positions[name] for name in chosen}


def named_columns(frame: pd.DataFrame, names: Iterable[object] | None = None) -> dict[str, Any]:
    return {name: frame.iloc[:, j] for name, j in column_positions(frame, names).items()}


def holds_numbers(column: pd.Series) -> bool:
    """Whether the column is meant as numbers, even if they are text or a few cells are slips."""
    if column.dtype.kind in "iufc":
        return True
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    sample = as_text(column.dropna().iloc[:1000])
    return not len(sample) or bool(pd.to_numeric(sample, errors="coerce").notna().mean() > 0.6)


def spelling_matters(cells: list[str], named_as_key: bool) -> bool:
    """Whether cells that look like numbers are phone numbers, or keys such as 1.1 and 1.10."""
    if cells and all(re.fullmatch(r"\+\d[\d ]{6,}", cell) for cell in cells):
        return True
    if len(set(cells)) < len(cells) or not all(re.fullmatch(r"\d+\.\d+", c) for c in cells):
        return False
    return bool(cells) and (named_as_key or _counts_within_parts(cells))


def _counts_within_parts(cells: list[str]) -> bool:
    """Whether the cells run 1.9, 1.10, 1.11: a number would fall back there."""
    written = set(cells)
    return any(
        {f"{cell[:-2]}9", f"{cell[:-2]}8", cell[:-1]} <= written
        and not any(".0" in other for other in written)
        for cell in cells
        if cell.endswith(".10")
    )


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


def as_categories(column: pd.Series) -> pd.Series:
    """The cells as trimmed text, with "2" for 2.0, and with "NA", "?" and the like as gaps."""
    codes, found = pd.factorize(column)
    whole = (int(c) if isinstance(c, float) and c.is_integer() else c for c in found.tolist())
    names = [None if name.lower() in _NO_CATEGORY else name for name in map(_trimmed, whole)]
    return one_spelling(pd.Series(np.array([*names, None], object)[codes], column.index, object))


def _trimmed(cell: object) -> str:
    return str(cell).strip()


def spelling_key(name: Any) -> Any:
    """The same for "Setosa", "setosa " and "Setosa.", but not for "AA" and "Aa"."""
    if not isinstance(name, str) or len(name) <= 2:
        return name
    return unicodedata.normalize("NFKC", name).strip().removesuffix(".").casefold()


def one_spelling(classes: pd.Series) -> pd.Series:
    """With "Setosa" and "setosa " spelled as the first of them."""
    if classes.dtype.kind != "O":
        return classes
    codes, spellings = pd.factorize(classes)
    first: dict[object, object] = {}
    merged = [first.setdefault(spelling_key(s), s) for s in spellings.tolist()]
    if len(first) == len(merged):
        return classes
    return pd.Series(np.array([*merged, None], object)[codes], classes.index)


def varies(values: Floats) -> Bools:
    """For each column, whether the values that are present differ by more than rounding."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    with np.errstate(invalid="ignore"):  # A column may be infinite throughout.
        rounding = high - low < 4 * np.finfo(float).eps * np.maximum(-low, high)
    return np.asarray((high > low) & ~rounding)
