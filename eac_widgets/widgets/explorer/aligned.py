"""A result that speaks of the user's table: all of its rows, in its own units."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.core.result import Result
from eac_widgets.data.value import Data


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AlignedResult(Result):
    """A row that was left out has label -1, leaf -1 and confidence NaN."""

    data: Data

    def per_row(self, per_leaf: Any, otherwise: float) -> Any:
        return self.data.on_table(super().per_row(per_leaf, otherwise), otherwise)

    def predict(self, X: Any, n_jobs: int | None = None) -> Ints:
        """The cluster of each new row, given in the table's own units."""
        return super().predict(self.data.transform(X), n_jobs)

    def predict_with_confidence(self, X: Any, n_jobs: int | None = None) -> tuple[Ints, Floats]:
        return super().predict_with_confidence(self.data.transform(X), n_jobs)

    @property
    def leaf_rows(self) -> Ints:
        return np.asarray(self.data.table_rows(self.leaves.rows))


def aligned(result: Result, data: Data) -> Result:
    if data.preparation is None:
        return result
    parts = {field.name: getattr(result, field.name) for field in fields(result)}
    return AlignedResult(**parts, data=data)
