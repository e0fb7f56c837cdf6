"""The five linked panels: partitions, co-association, clusters, dendrogram and lifetimes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from eac_widgets._support.progress import Progress
from eac_widgets.plots.method.tracks import extra_height
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.charts import MOSAIC, MethodCharts
from eac_widgets.widgets.explorer.gestures import AUTO_K, Gestures
from eac_widgets.widgets.explorer.scene import Scene

USES: dict[str, dict[str, Any]] = {
    "partitions": {
        "hint": "Click a tile to enlarge it. ← → turn the page.",
        "click": "place",
        "buttons": (
            ("‹", "Earlier partitions", "ArrowLeft"),
            ("›", "Later partitions", "ArrowRight"),
        ),
    },
    "coassociation": {
        "hint": "Point at a pair to see its votes. Drag over a block to select it. + − zoom.",
        "drag": "box",
        "zoom": True,
    },
    "clusters": {
        "hint": "Lasso points to select them. Click one to see its co-association. Esc clears.",
        "drag": "lasso",
        "click": "row",
        "zoom": True,
    },
    "dendrogram": {
        "hint": "Drag, or press ↑ ↓, to move the cut. Click a branch to select it. + − zoom.",
        "drag": "level",
        "click": "branch",
        "zoom": True,
    },
    "lifetimes": {
        "hint": "Click a bar, or press ← →, to choose k.",
        "click": "bar",
        "buttons": (("auto k", "Let the rule choose k (A)", AUTO_K),),
    },
}


class PanelsTab(Tab):
    label = "Panels"
    tooltip = "From the partitions to the clusters"

    def build(self) -> None:
        ex, gestures = self.dashboard, Gestures(self.dashboard)
        own = {"partitions": gestures.partitions, "clusters": gestures.clusters}
        canvases = [
            ex.attach(Canvas(name, **use), own.get(name, gestures.shared))
            for name, use in USES.items()
        ]
        self.board, self._charts = Board(MOSAIC, canvases), MethodCharts()

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        link, canvases = self.board.link(scene.cursor, scene.cuts), self.board.canvases
        charts = self._charts(scene)
        painted = [canvases[name].paint(chart) for name, chart in charts.items()]
        yield together(
            link, *painted, partial(self.board.arrange, MOSAIC, extra_height(scene.tracks))
        )
