"""The names that the pointer shows for rows."""

from dataclasses import dataclass, replace

from eac_widgets._support.arrays import Ints
from eac_widgets.data.value import Data
from eac_widgets.plots.base.cuts import Cuts


@dataclass(frozen=True)
class RowNames:
    """Equal for the same data, so that a canvas sees that nothing changed."""

    data: Data

    def __call__(self, rows: Ints) -> list[str]:
        return self.data.row_labels(rows)

    def on_leaves(self, cuts: Cuts, leaf_rows: Ints) -> Cuts:
        rows = leaf_rows[cuts.tree.order]
        return replace(cuts, rows=rows, names=self(rows))
