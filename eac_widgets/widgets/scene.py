"""The one state that all of the explorer's views read."""

from dataclasses import dataclass, replace
from typing import Any

from eac_widgets.core.arrays import Ints
from eac_widgets.core.options import Options
from eac_widgets.core.result import Result
from eac_widgets.plots.projection import Projection
from eac_widgets.widgets.dashboard import Settings
from eac_widgets.widgets.source import Data


@dataclass(frozen=True, eq=False)
class Scene:
    """Each part stays the same object while it is unchanged, which tells a view what to redo."""

    settings: Settings
    data: Data
    options: Options
    result: Result
    points: Projection
    styles: Ints  # (n_clusters,) each cluster's colour and marker

    @property
    def has_classes(self) -> bool:
        return self.data.truth is not None and bool(self.data.truth.max() >= 0)

    def leaf_points(self) -> Projection:
        return replace(self.points, xy=self.of_leaves(self.points.xy))

    def of_leaves(self, per_row: Any) -> Any:
        """The entries of an array with one for each row that belong to the tree's leaves."""
        exact = self.result.tree.n_leaves == len(self.points)
        return per_row if exact else per_row[self.result.leaf_rows]


def on_own_rows(settings: Settings, data: Data) -> Settings:
    """The traits count the table's rows, and a scene counts only those that are clustered."""
    if data.kept is None:
        return settings
    focus = data.own_rows([] if settings.focus is None else [settings.focus]).tolist()
    moved = {"selection": data.own_rows(settings.selection), "focus": min(focus, default=None)}
    return Settings(**vars(settings) | moved)
