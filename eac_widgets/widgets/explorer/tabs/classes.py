"""The clusters against the true classes."""

from collections.abc import Iterator

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.plots.agreement import confusion_chart
from eac_widgets.plots.base.style import cluster_styles
from eac_widgets.plots.method.scatter import headline, styled
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene

_NO_CLASSES = "No true classes were given"


class ClassesTab(Tab):
    label = "Classes"
    tooltip = "The confusion matrix of the clusters against the true classes"

    def build(self) -> None:
        canvases = [lassoed(self.dashboard, name) for name in ("found", "classes")]
        canvases.append(Canvas("confusion", confusion_chart))
        rows = [f"{name} {name} confusion confusion confusion" for name in ("found", "classes")]
        self.board = Board(rows, canvases)

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        data, result, canvases = scene.data, scene.result, self.board.canvases
        labels = self.memo("labels", result, lambda: result.labels)
        truth, styles = self.memo("truth", (data, result), lambda: _classes(scene, labels))
        title = "True classes, in their clusters' colours" if scene.has_classes else _NO_CLASSES
        yield together(
            self.board.link(scene.cursor),
            canvases["found"].paint(scene.scatter(headline(labels, truth))),
            canvases["classes"].paint(scene.scatter(title, styled(truth, styles))),
            canvases["confusion"].paint(labels, truth, data.class_names, scene.styles, scene.names),
        )


def _classes(scene: Scene, labels: Ints) -> tuple[Ints, Ints]:
    """Each row's class, and for each class the style of the cluster that it overlaps most."""
    truth = np.full(len(labels), -1) if scene.data.truth is None else scene.data.truth
    known = truth >= 0
    return truth, cluster_styles(truth[known], (labels[known], scene.styles))
