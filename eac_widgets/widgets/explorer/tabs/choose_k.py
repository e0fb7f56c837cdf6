"""The evidence for each k side by side, and Monti's consensus clustering."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from eac_widgets._support.progress import Progress
from eac_widgets.analysis.stability.k_evidence import (
    FEWEST_ROWS,
    EvidenceForK,
    evidence_for_k,
    quick_stability,
    usual_k_range,
)
from eac_widgets.plots.stability.cdf import consensus_cdf
from eac_widgets.plots.stability.flow import assignment_flow
from eac_widgets.plots.stability.k_measures import k_measure_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Picture
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.gestures import Gestures
from eac_widgets.widgets.explorer.scene import Scene

_MEASURES = ("lifetime", "pac", "silhouette", "agreement")


class ChooseKTab(Tab):
    label = "Choose k"
    tooltip = "Lifetime, PAC, silhouette and agreement across seeds, for each k"

    def build(self) -> None:
        ex, use = self.dashboard, {"hint": "Click, or press ← →, to choose k.", "click": "place"}
        canvases = [Canvas(name, k_measure_chart, **use) for name in (*_MEASURES, "delta_area")]
        canvases.append(Picture("flow", assignment_flow, **use))
        self._words = controls.text_area()
        self.board = Board(
            ["lifetime pac silhouette", "agreement delta_area words", "cdf flow words"],
            [
                *(ex.attach(c, Gestures(ex).k_axis) for c in canvases),
                Picture("cdf", consensus_cdf),
            ],
            height=1.15,
            extras={"words": self._words},
        )

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        canvases, k = self.board.canvases, scene.result.n_clusters
        painted, words = {}, [f"Comparing numbers of clusters takes {FEWEST_ROWS} rows or more."]
        if scene.result.tree.n_leaves >= FEWEST_ROWS:
            evidence = self._evidence(scene, progress)
            for name, favoured in evidence.choices.items():
                painted[name] = canvases[name].paint(evidence.table, name, favoured, k)
            words = [f"The shaded k = {k} is the current one. Click to choose another."]
            if monti := evidence.stability:
                painted["cdf"] = canvases["cdf"].paint(monti)
                painted["flow"] = canvases["flow"].paint(monti)
                painted["delta_area"] = canvases["delta_area"].paint(
                    monti.table, "delta_area", None, k
                )
                words += [f"{monti.verdict} PAC resamples k-means, which looks for round clusters."]
            words += [evidence.note, monti.note if monti else ""]
        yield together(
            *painted.values(),
            partial(self.board.hide, *canvases.keys() - painted.keys()),
            partial(setattr, self._words, "value", controls.paragraphs(*words)),
        )

    def _evidence(self, scene: Scene, progress: Progress) -> EvidenceForK:
        """The same object while only the cut moves."""
        data, options, result = scene.data, scene.options, scene.result
        k_range, seed, monti = usual_k_range(result), result.seed, None
        if data.X is not None:
            points = data.X if data.given else result.leaves.points  # Those follow the metric.
            monti = self.memo(
                "monti",
                (data, scene.metric, k_range, seed),
                lambda: quick_stability(points, k_range, seed, options.n_jobs, progress),
            )
        uncut = replace(options, n_clusters=None, distance_threshold=None)
        return self.memo(
            "evidence",
            (data, scene.metric, k_range, uncut),
            lambda: evidence_for_k(
                result, k_range, options=options, monti=monti, progress=progress
            ),
        )
