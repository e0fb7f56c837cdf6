"""The five linked panels: partitions, co-association, clusters, dendrogram and lifetimes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import ipywidgets
import numpy as np

from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.plots.method.heatmap import HeatmapPanel
from eac_widgets.plots.method.lifetime import LifetimePanel
from eac_widgets.plots.method.partitions import PartitionsPanel
from eac_widgets.plots.method.scatter import ScatterPanel, headline
from eac_widgets.plots.method.tree import DendrogramPanel
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.gestures import TILES, Gestures, first_partition
from eac_widgets.widgets.explorer.scene import Scene

_HEIGHTS = {"ward": "Ward's distance", "robust": "≈ 1 − co-association"}


class PanelsTab(Tab):
    label = "Panels"
    tooltip = "From the partitions to the clusters"

    def build(self) -> None:
        ex = self.dashboard
        gestures = Gestures(ex)

        def canvas(name: str, panel: Any, hint: str, **traits: Any) -> Canvas:
            return ex.attach(Canvas(name, panel, hint=hint, **traits), getattr(gestures, name))

        canvases = [
            canvas("partitions", PartitionsPanel, "Click a tile to enlarge it. ← → turn the page."),
            canvas(
                "coassociation",
                HeatmapPanel,
                "Point at a pair to see its votes. Drag over a block to select it.",
                drag="box",
                hover=True,
            ),
            canvas(
                "clusters",
                ScatterPanel,
                "Lasso points to select them. Click one to see its co-association. Esc clears.",
                drag="lasso",
            ),
            canvas(
                "dendrogram",
                DendrogramPanel,
                "Drag, or press ↑ ↓, to move the cut. Click a branch to select it.",
                drag="level",
            ),
            canvas("lifetimes", LifetimePanel, "Click a bar, or press ← →, to choose k."),
        ]
        pager = [
            controls.button(ex, "‹", "Earlier partitions", partial(gestures.turn_page, -1)),
            controls.button(ex, "›", "Later partitions", partial(gestures.turn_page, 1)),
        ]
        self._release = controls.button(
            ex,
            "auto k",
            "Let the rule choose k again",
            lambda: ex.set(n_clusters=None, distance_threshold=None),
        )
        self.board = Board(
            ["partitions coassociation clusters", "dendrogram dendrogram lifetimes"],
            canvases,
            corners={
                "partitions": ipywidgets.HBox(pager),
                "lifetimes": ipywidgets.HBox([self._release]),
            },
        )

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        settings, result, canvases = scene.settings, scene.result, self.board.canvases
        plan, tree = result.plan, result.tree
        leaves = self.memo("leaves", (scene.points, tree.n_leaves), scene.leaf_points)
        rows = settings.selection
        if len(rows) and rows[-1] >= len(scene.points):
            raise ValueError(f"The selection has row {rows[-1]}, of {len(scene.points)} rows.")
        chosen = self.memo(
            "selection",
            (rows.tobytes(), len(rows) and result.tree),
            lambda: np.unique(result.leaf_of_row[rows]),
        )
        partitions = self.memo("partitions", result.ensemble, lambda: result.partitions)
        shape = TILES if settings.enlarged is None else (1, 1)
        first = first_partition(settings, partitions.shape[1])
        ward = plan.linkage == "ward"
        tip, pair = _pair(scene)
        yield together(
            canvases["dendrogram"].paint(
                tree,
                result.cut,
                scene.styles,
                chosen,
                ylabel=_HEIGHTS.get(plan.linkage, "1 − co-association"),
                ceiling=None if ward else 1.0,
                log=plan.log_heights,
            ),
            canvases["clusters"].paint(
                scene.points, selection=rows, **self._colouring(scene, pair)
            ),
            canvases["lifetimes"].paint(result.lifetimes, result.n_clusters, plan.k_rule),
            canvases["coassociation"].paint(
                result.evidence.block, tree, result.cut.labels, scene.styles, chosen
            ),
            canvases["partitions"].paint(
                leaves, partitions, first, shape, chosen, newest=settings.step is not None
            ),
            partial(setattr, canvases["coassociation"], "tip", tip),
            partial(controls.set_visible, self._release, plan.cut_is_given),
        )

    def _colouring(self, scene: Scene, pair: tuple[int, ...]) -> dict[str, Any]:
        result, focus, memo = scene.result, scene.settings.focus, self.memo
        title = memo(
            "title", (result, scene.data), lambda: headline(result.labels, scene.data.truth)
        )
        labels = result.labels
        drawn = {"labels": labels, "styles": scene.styles, "title": title, "path": pair}
        if focus is not None:
            if not 0 <= focus < len(labels):
                raise ValueError(f"The focus is row {focus}, of {len(labels)} rows.")
            leaf_of_row = result.leaf_of_row
            values = memo(
                "focus",
                (result.evidence, focus),
                lambda: result.evidence.block(leaf_of_row[[focus]])[0][leaf_of_row],
            )
            return drawn | {
                "values": values,
                "value_name": "co-association",
                "title": f"Who lands with row {scene.data.row_label(focus)}",
                "path": pair or (focus,),
            }
        if scene.settings.colour_by == "confidence":
            return drawn | {"values": result.confidence, "value_name": "confidence"}
        if scene.settings.colour_by == "class" and scene.has_classes:
            return drawn | {"labels": scene.data.truth, "styles": None, "title": "The true classes"}
        return drawn


def _pair(scene: Scene) -> tuple[str, tuple[int, ...]]:
    """The words for the pair of leaves under the pointer, and their rows."""
    result, positions = scene.result, scene.settings._pair
    if not positions or max(positions) >= result.tree.n_leaves:
        return "", ()
    leaves: Ints = result.tree.order[list(positions)]
    a, b = result.partitions[leaves]
    votes, held = ((a == b) & (a >= 0)).sum(), ((a != LEFT_OUT) & (b != LEFT_OUT)).sum()
    share = result.evidence.block(leaves[:1], leaves[1:])[0, 0]
    first, second = scene.of_leaves(np.arange(len(scene.points)))[leaves].tolist()
    rows = " and ".join(map(scene.data.row_label, (first, second)))
    words = f"Rows {rows}\n{votes} of {held} votes, co-association {share:.2f}"
    return words, (first, second)
