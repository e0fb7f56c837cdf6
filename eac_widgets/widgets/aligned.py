"""A result that lines up with a table of which some rows were left out."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.result import Result
from eac_widgets.widgets.source import Data


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AlignedResult(Result):
    """A row that was left out has label -1, leaf -1 and confidence NaN."""

    kept: Ints
    n_rows: int

    def _spread(self, per_leaf: Any, otherwise: float) -> Any:
        per_row = np.full(self.n_rows, otherwise)
        per_row[self.kept] = per_leaf[self.leaves.of_row]
        return per_row

    @cached_property
    def labels(self) -> Ints:
        return np.asarray(self._spread(self.cut.labels, -1))

    @cached_property
    def confidence(self) -> Floats:
        return np.asarray(self._spread(self.leaf_confidence, np.nan))

    @property
    def leaf_of_row(self) -> Ints:
        return np.asarray(self._spread(np.arange(self.tree.n_leaves), -1))

    @property
    def leaf_rows(self) -> Ints:
        return self.kept[self.leaves.rows]

    @property
    def cluster_confidence(self) -> Floats:
        labels = self.labels[self.kept]
        return np.bincount(labels, self.confidence[self.kept]) / np.bincount(labels)

    def coassociation_of_rows(self, rows: ArrayLike | None = None) -> Floats:
        shares = super().coassociation_of_rows(rows)
        absent = self.labels[slice(None) if rows is None else np.asarray(rows)] < 0
        shares[absent] = shares[:, absent] = np.nan
        return shares


def aligned(result: Result, data: Data) -> Result:
    if data.kept is None:
        return result
    parts = {field.name: getattr(result, field.name) for field in fields(result)}
    return AlignedResult(**parts, kept=data.kept, n_rows=len(data.frame()))
