"""Which assignments to distrust, and whether the ensemble is large enough."""

from collections.abc import Iterator
from functools import partial

import ipywidgets
import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.analysis.stability.convergence import settling_of
from eac_widgets.core.result import Result
from eac_widgets.plots.method.scatter import by_value
from eac_widgets.plots.stability import convergence
from eac_widgets.plots.stability.confidence import cluster_confidence
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Picture
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Draft, Update, together
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene

_LISTED = 20


class TrustTab(Tab):
    label = "Trust"
    tooltip = "The confidence of each row and cluster, and whether the result has settled"

    def build(self) -> None:
        ex = self.dashboard
        self._rows, self._words = controls.text_area(), controls.text_area()
        self._button = controls.button(
            ex, "Select", "Light up these rows in every panel", self._select
        )
        self.board = Board(
            [*["confidence rows"] * 3, *["by_cluster settling"] * 3, "words words"],
            [
                lassoed(ex, "confidence"),
                Picture("by_cluster", cluster_confidence),
                Picture("settling", convergence.settling),
            ],
            extras={"rows": self._rows, "words": self._words},
            height=1.15,
            corners={"rows": ipywidgets.HBox([self._button])},
        )

    def _select(self) -> None:
        if scene := self.dashboard.shown:
            self.dashboard.selection = scene.data.table_rows(_doubtful(scene.result))

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        result, canvases = scene.result, self.board.canvases
        show_words = partial(setattr, self._words, "value")
        doubts = self.memo("doubts", result, lambda: len(_doubtful(result)) > 0)
        updates: list[Update] = [
            partial(controls.set_visible, self._button, doubts),
            self.board.link(scene.cursor),
            canvases["confidence"].paint(
                by_value(scene.scatter("Which rows to distrust"), result.confidence, "confidence")
            ),
            canvases["by_cluster"].paint(result, scene.styles, scene.names),
            partial(
                setattr,
                self._rows,
                "value",
                self.memo("rows", (result, scene.names), lambda: _listing(scene)),
            ),
        ]
        yield Draft(
            together(
                *updates,
                partial(self.board.hide, "settling"),
                partial(show_words, controls.paragraphs("Growing other ensembles to compare…")),
            )
        )
        settled = self.memo(
            "settling", result, lambda: settling_of(scene.reruns, progress, quick=True)
        )
        yield together(
            *updates,
            canvases["settling"].paint(settled),
            self.board.hide,
            partial(show_words, controls.paragraphs(settled.verdict, settled.note)),
        )


def _doubtful(result: Result) -> Ints:
    rows = result.most_doubtful(_LISTED)
    return rows[result.confidence[rows] < 0.995]  # The others would be listed as 1.00.


def _listing(scene: Scene) -> str:
    result, rows = scene.result, _doubtful(scene.result)
    lone = int(np.isnan(result.cluster_confidence).sum())
    remark = f"Clusters of one point have no confidence: there are {lone:,}." if lone else ""
    if not len(rows):
        why = "With one cluster, no" if result.n_clusters == 1 else "No"
        return controls.paragraphs(f"{why} row is in doubt.", remark)
    cells = [
        (
            scene.data.row_name(row),
            scene.name_of(result.labels[row]),
            f"{result.confidence[row]:.2f}",
        )
        for row in rows.tolist()
    ]
    table = controls.table(["row", "cluster", "confidence"], cells)
    return controls.paragraphs("The most doubtful rows") + table + controls.paragraphs(remark)
