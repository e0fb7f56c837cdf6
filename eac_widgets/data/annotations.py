"""Columns that describe the rows without being clustered on, such as a sample's batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.data.columns import as_categories, as_numbers, holds_numbers, unique_names


@dataclass(frozen=True, eq=False)
class Annotation:
    """A value for each clustered row, for a track or for the points' colours."""

    name: str
    values: Any
    """(n,) positions in ``levels``, with -1 for a gap; or without levels, floats with NaN."""
    levels: tuple[str, ...] | None


def annotation_of(name: str, column: pd.Series, is_category: bool) -> Annotation:
    if not is_category and holds_numbers(column):
        try:
            return Annotation(name, as_numbers(column), None)
        except ValueError:
            pass  # Words among the numbers make them all levels.
    codes, levels = pd.factorize(as_categories(column))
    if isinstance(column.dtype, pd.CategoricalDtype):
        keys = column.cat.codes.to_numpy()[np.unique(codes, return_index=True)[1][-len(levels) :]]
    else:
        numbers = pd.to_numeric(levels, errors="coerce")
        keys = np.asarray(levels if numbers.hasnans else numbers)
    order = np.argsort(keys[: len(levels)], kind="stable")
    return Annotation(name, np.append(np.argsort(order), -1)[codes], tuple(levels[order]))


def match_rows(table: pd.DataFrame, row_names: Sequence[Any]) -> pd.DataFrame:
    """The second table with a row for each of ``row_names``, empty where it has none.

    Its own names are in its index or in a column: whichever matches most of them.
    """
    wanted = pd.Series(np.asarray(row_names, object))
    candidates = [column for _, column in table.iloc[:, :100].items()]
    # Row numbers would match any names that are numbers, so they come last.
    numbered = isinstance(table.index, pd.RangeIndex)
    places = [*range(len(candidates)), -1] if numbered else [-1, *range(len(candidates))]
    candidates.append(table.index.to_series())
    for digits in (False, True):  # A spreadsheet turns "007" into 7.
        keys = _keys(wanted, digits)
        own = {j: _keys(candidates[j], digits) for j in places}
        counts = {j: own[j].dropna().drop_duplicates().isin(keys).sum() for j in places}
        if numbered and 2 * max([counts[j] for j in places[:-1]], default=0) > len(table):
            del counts[-1]
        best = max(counts, key=counts.__getitem__)
        if keys.isin(own[best]).all():
            break
    if not counts[best]:
        raise ValueError(
            f"The annotations have none of the rows' names, such as {str(wanted[0])!r}. Put the "
            "names in their index or in a column."
        )
    names = own[best].where(own[best].isin(keys)).dropna()
    if names.duplicated().any():
        twice = names[names.duplicated()].iloc[0]
        raise ValueError(f"The annotations have several rows called {twice!r}. Keep one of them.")
    matched = table.set_axis(unique_names(table.columns), axis=1)
    matched = matched.drop(columns=matched.columns[[best] if best >= 0 else []])
    return matched.iloc[names.index].set_axis(names).reindex(keys).reset_index(drop=True)


def _keys(names: pd.Series, digits: bool) -> pd.Series:
    text = names.astype(object).map(lambda name: str(name).strip(), "ignore").astype("string")
    if digits:
        text = text.str.replace(r"^0*(\d+?)(\.0)?$", r"\1", regex=True)
    return text.reset_index(drop=True)
