"""The clusters against the true classes."""

from collections.abc import Iterator

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.plots.agreement import ConfusionPanel
from eac_widgets.plots.base.style import cluster_styles
from eac_widgets.plots.method.scatter import ScatterPanel, headline
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.scene import Scene

_NO_CLASSES = "No true classes were given"


class ClassesTab(Tab):
    label = "Classes"
    tooltip = "The confusion matrix of the clusters against the true classes"

    def build(self) -> None:
        panels = {"found": ScatterPanel, "classes": ScatterPanel, "confusion": ConfusionPanel}
        canvases = [self.dashboard.attach(Canvas(name, panel)) for name, panel in panels.items()]
        rows = [f"{name} {name} confusion confusion confusion" for name in ("found", "classes")]
        self.board = Board(rows, canvases)

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        data, result, canvases = scene.data, scene.result, self.board.canvases
        labels = self.memo("labels", result, lambda: result.labels)
        truth, styles = self.memo("truth", (data, result), lambda: _classes(scene, labels))
        title = "True classes, in their clusters' colours" if scene.has_classes else _NO_CLASSES
        yield together(
            canvases["found"].paint(scene.points, labels, scene.styles, headline(labels, truth)),
            canvases["classes"].paint(scene.points, truth, styles, title),
            canvases["confusion"].paint(labels, truth, data.class_names, scene.styles),
        )


def _classes(scene: Scene, labels: Ints) -> tuple[Ints, Ints]:
    """Each row's class, and for each class the style of the cluster that it overlaps most."""
    truth = np.full(len(labels), -1) if scene.data.truth is None else scene.data.truth
    known = truth >= 0
    return truth, cluster_styles(truth[known], (labels[known], scene.styles))
