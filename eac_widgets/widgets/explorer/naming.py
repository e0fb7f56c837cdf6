"""The user's names for clusters. Numbers change with the cut, so a name stays with its rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_integer
from eac_widgets.data.columns import unique_names

Names = dict[int, str]


def checked_names(names: Any) -> Names:
    if isinstance(names, list | tuple):
        names = dict(enumerate(names))
    if not isinstance(names, Mapping | None):
        raise ValueError(f'cluster_names is a dict such as {{0: "Gentoo"}}; got {names!r}.')
    texts = {check_integer("A named cluster", k, 0): name for k, name in (names or {}).items()}
    return {k: str(name).strip() for k, name in texts.items() if name is not None and name != ""}


class Naming:
    """A name takes the rows of the first cluster that it meets with its number."""

    def __init__(self, names: Names) -> None:
        self._names = dict(names)
        self._rows: dict[int, Ints] = {}

    def of(self, labels: Ints) -> Names:
        """By cluster, for labels of the table's rows, with -1 for a row left out.

        A name goes to the cluster that holds most of its rows, if those are most of that cluster.
        """
        if not self._names:
            return {}
        sizes, found = np.bincount(labels + 1, minlength=2)[1:], {}
        for number, name in self._names.items():
            if number not in self._rows and number < len(sizes):
                self._rows[number] = np.flatnonzero(labels == number)
            if (rows := self._rows.get(number)) is not None:
                shared = np.bincount(labels[rows] + 1, minlength=2)[1:]
                if 2 * shared.max() > max(len(rows), sizes[shared.argmax()]):
                    found[int(shared.argmax())] = name
        return dict(sorted(found.items()))


def add_names(table: pd.DataFrame, clusters: pd.Series, names: Names) -> None:
    """Add ``cluster_name``, if there are any. A cluster without a name has its number there."""
    if names:
        words = {k: names.get(k, str(k)) for k in clusters.dropna().unique().tolist()}
        column = unique_names([*table.columns, "cluster_name"])[-1]
        table.insert(table.shape[1], column, clusters.map(words).array)
