"""The one state that all of the explorer's tabs read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import plural
from eac_widgets.analysis.reruns import Reruns
from eac_widgets.core.metric import ANGULAR
from eac_widgets.core.options import Options
from eac_widgets.core.result import Result
from eac_widgets.data.columns import unique_names
from eac_widgets.data.export import label_table
from eac_widgets.data.value import Data
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.cuts import Cursor, Cuts
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.method.names import with_name_legend
from eac_widgets.plots.method.scatter import scatter_chart
from eac_widgets.plots.method.tracks import Colouring
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.explorer.naming import Names, add_names

ROW_SETTINGS = (
    "dataset",
    "n_samples",
    "data_seed",
    "_own_data",
    "_strokes",
    "read_options",
    "transposed",
)
"""Settings after which a row's position means another row."""
OWN_COLOURS = ("cluster", "confidence", "class")
"""The values of ``colour_by`` that are not columns."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Each part stays the same object while it is unchanged, which tells a tab what to redo."""

    settings: Settings
    data: Data
    options: Options
    result: Result
    reruns: Reruns  # Of that result. The tabs share its fits.
    points: Projection
    styles: Ints  # (n_clusters,) each cluster's colour and marker
    cuts: Cuts
    names: Names
    tracks: list[Colouring]
    colouring: Colouring | None  # Of the column that ``colour_by`` names.

    @cached_property
    def cursor(self) -> Cursor:
        rows, result = self.settings.selection, self.result
        if len(rows) and rows[-1] >= len(self.points):
            raise ValueError(f"The selection has row {rows[-1]}, of {len(self.points)} rows.")
        leaves = np.unique(result.tree.starts[result.leaf_of_row[rows]])
        return Cursor(result.n_clusters, rows, leaves, self.settings._gesture)

    def scatter(self, title: str, styles: Ints | None = None) -> Chart:
        """The rows in these styles, or else in their clusters'."""
        if styles is None:
            chart = self.scatter(title, self.styles[self.result.labels])
            return with_name_legend(chart, self.names, self.styles)
        names, kept = RowNames(self.data), self.settings.selection
        return scatter_chart(self.points, styles, title, names, kept)

    def name_of(self, cluster: int) -> str:
        """The user's name for it, or else its number."""
        return self.names.get(cluster, str(cluster))

    @property
    def metric(self) -> str:
        return self.data.metric(self.settings.metric)

    @property
    def has_classes(self) -> bool:
        return self.data.truth is not None and bool(self.data.truth.max() >= 0)

    @property
    def summary(self) -> str:
        """The status line."""
        count = len(self.settings.selection)
        selected = f"{plural(count, 'row')} selected" if count else ""
        parts = [selected, self.data.summary, self.about_result]
        return " · ".join(filter(None, parts))

    @property
    def about_result(self) -> str:
        result, metric = self.result, self.metric
        # The explanation gives the verdict where that has a say in k.
        untold = result.verdict and result.plan.cut_is_given and result.structure != "none"
        parts = [f"{metric} distance" * (metric in ANGULAR and not self.data.given)]
        parts += [result.note.removesuffix("."), f"{result.structure} groups" if untold else ""]
        parts += [result.explanation]
        return " · ".join(filter(None, parts))

    def labelled_table(self) -> pd.DataFrame:
        data, result = self.data, self.result
        table = label_table(data.frame(), result.labels, result.confidence, data.kept)
        add_names(table, table.iloc[:, -2], self.names)
        extras: dict[str, Any] = {}
        if len(selection := self.settings.selection):
            extras["selected"] = np.isin(np.arange(len(table)), data.table_rows(selection))
        if not result.leaves.exact:
            extras["leaf"] = data.on_table(result.leaf_of_row, -1)
        for name, values in extras.items():
            table.insert(table.shape[1], unique_names([*table.columns, name])[-1], values)
        return table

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
