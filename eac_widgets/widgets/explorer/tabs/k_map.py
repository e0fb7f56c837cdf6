"""Which ranges of k work, for single and for average linkage."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from eac_widgets._support.progress import Progress
from eac_widgets.analysis.diagnosis.k_map import MAP_LINKAGES, KMap
from eac_widgets.analysis.experiments.runs import class_count
from eac_widgets.plots.diagnosis.k_map import k_map_chart
from eac_widgets.plots.method.scatter import headline
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Pointer
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene

_MOSAIC = [*["single average"] * 3, *["now words"] * 2]
_MOVES = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
_FRAME_SECONDS = 0.15


class KMapTab(Tab):
    label = "k map"
    tooltip = "The score for each range of k, with single and with average linkage"

    def build(self) -> None:
        ex, hint = self.dashboard, "Click a cell, or use the arrow keys, to take its settings."
        self._shown: KMap | None = None
        self._words = controls.text_area()
        maps = [
            ex.attach(
                Canvas(linkage, k_map_chart, hint=hint, click="place"),
                partial(self._choose, linkage),
            )
            for linkage in MAP_LINKAGES
        ]
        now = lassoed(ex, "now")
        self.board = Board(_MOSAIC, [*maps, now], extras={"words": self._words})

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        result, truth = scene.result, scene.data.truth
        if truth is None or not scene.has_classes or scene.data.given:
            need = "makes its own partitions" if scene.data.given else "scores against true labels"
            yield partial(self._show, None, f"There is no map for this data: the map {need}.")
            return
        k = result.plan.n_clusters or class_count(scene.of_leaves(truth))
        free = dict.fromkeys(["k_range", "linkage", "k_rule", "distance_threshold"])
        options = replace(scene.options, n_clusters=k, **free)  # type: ignore[arg-type]
        k_map = self.memo(
            "map",
            (scene.data, options),
            lambda: KMap(result.leaves.points, scene.of_leaves(truth), options),
        )
        title = headline(result.labels, truth).partition(" · NMI")[0]
        what = "is" if k_map.exact else "estimates"
        words = [
            f"Each cell {what} a whole fit, cut into {k} clusters. Click one to use its settings."
        ]
        if not k_map.exact:
            words.append(
                f"Cells share partitions, and average linkage reads {k_map.n_groups:,} rows that "
                "stand for the rest. A fit may differ from its cell, as with another seed."
            )
        yield together(
            self.board.link(scene.cursor),
            self.board.canvases["now"].paint(scene.scatter(title)),
            self._paint(scene, k_map),
            partial(self._show, k_map, *words),
        )
        painted = time.monotonic()
        for _ in k_map.fill(progress):
            if time.monotonic() > painted + _FRAME_SECONDS:
                yield self._paint(scene, k_map)
                painted = time.monotonic()
        yield self._paint(scene, k_map)

    def _paint(self, scene: Scene, k_map: KMap) -> Update:
        plan = scene.result.plan
        return together(
            *(
                self.board.canvases[linkage].paint(
                    k_map.ks,
                    scores.copy(),
                    f"ARI with {linkage} linkage",
                    scene.result.k_range if linkage == plan.linkage else None,
                )
                for linkage, scores in zip(MAP_LINKAGES, k_map.scores, strict=True)
            )
        )

    def _show(self, k_map: KMap | None, *words: str) -> None:
        self._shown, self._words.value = k_map, controls.paragraphs(*words)
        self.board.arrange(_MOSAIC if k_map else ["words"])

    def _choose(self, linkage: str, pointer: Pointer) -> None:
        ex, k_map = self.dashboard, self._shown
        if k_map is None or ex.shown is None or pointer.kind == "clear":
            return
        ks = k_map.ks
        if pointer.kind == "click":
            i, j = int(pointer.y // 1), int(pointer.x // 1)
        else:
            here = ex.k_range or ex.shown.result.k_range
            move = _MOVES.get(pointer.key, (0, 0))
            i, j = (int(abs(ks - k).argmin()) + by for k, by in zip(here, move, strict=True))
        if 0 <= i <= j < len(ks):
            ex.set(k_range=(ks[i], ks[j]), linkage=linkage, n_clusters=k_map.options.n_clusters)
