"""A table's columns as a matrix: numbers as they are, and categories as indicators."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Floats
from eac_widgets._support.checks import check_finite
from eac_widgets.data.columns import (
    MAX_CATEGORIES,
    as_categories,
    as_numbers,
    column_positions,
    holds_numbers,
    spelling_key,
)
from eac_widgets.data.limits import check_cells


def split_columns(
    frame: pd.DataFrame, names: Iterable[object] | None, categories: Collection[object] = ()
) -> tuple[list[str], dict[str, list[str]]]:
    """The names of the columns of numbers, and the sorted levels of each of the others."""
    numbers, levels, forced = [], {}, set(map(str, categories))
    kinds = [dtype.kind for dtype in frame.dtypes]
    for name, j in column_positions(frame, names).items():
        if name not in forced and (kinds[j] in "iufcmM" or holds_numbers(frame.iloc[:, j])):
            numbers.append(name)
        else:
            levels[name] = sorted(as_categories(frame.iloc[:, j]).dropna().unique())
    return numbers, levels


def number_matrix(frame: pd.DataFrame, names: Sequence[str]) -> Floats:
    """(n, len(names)) with NaN for gaps. Refuses a cell that is no number, or infinite."""
    check_cells(len(frame) * len(names))
    positions = np.array(list(column_positions(frame, names).values()), int)
    plain = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], bool)[positions]
    X = np.empty((len(frame), len(names)), order="F")
    X[:, plain] = frame.iloc[:, positions[plain]].to_numpy(float, na_value=np.nan)
    for j in np.flatnonzero(~plain).tolist():
        try:
            X[:, j] = as_numbers(frame.iloc[:, positions[j]])
        except ValueError as error:
            raise ValueError(f"Column {names[j]!r} cannot be a feature: {error}.") from None
    if np.isinf(X).any():
        check_finite(np.where(np.isnan(X), 0, X), names)
    return X


def indicator_matrix(frame: pd.DataFrame, levels: Mapping[str, Sequence[str]]) -> Floats:
    """A column of 0 and 1 for each level, with NaN for a gap. An unknown level is 0 in all."""
    for name, found in levels.items():
        if len(found) > MAX_CATEGORIES:
            raise ValueError(
                f"Column {name!r} cannot be a feature: it has {len(found):,} different texts, and "
                f"a category may have {MAX_CATEGORIES}."
            )
    check_cells(len(frame) * sum(map(len, levels.values())))
    blocks = [np.empty((len(frame), 0))]
    for name, j in column_positions(frame, levels).items():
        codes, spellings = pd.factorize(as_categories(frame.iloc[:, j]))
        keys = list(map(spelling_key, levels[name]))
        rows = [[key == spelling_key(spelling) for key in keys] for spelling in spellings]
        blocks.append(np.array([*rows, [np.nan] * len(keys)], float)[codes])
    return np.hstack(blocks)


def indicator_names(levels: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{name} = {level}" for name, found in levels.items() for level in found]
