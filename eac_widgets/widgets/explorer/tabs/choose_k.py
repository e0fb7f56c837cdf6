"""The evidence for each k side by side, and Monti's consensus clustering."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from eac_widgets._support.progress import Progress
from eac_widgets.analysis.reruns import UNCUT
from eac_widgets.analysis.stability.k_evidence import (
    FEWEST_ROWS,
    MEASURES,
    EvidenceForK,
    evidence_drafts,
    quick_stability,
    usual_k_range,
)
from eac_widgets.analysis.stability.stable_k import Stability
from eac_widgets.plots.stability.cdf import consensus_cdf
from eac_widgets.plots.stability.flow import assignment_flow
from eac_widgets.plots.stability.k_measures import k_measure_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Picture
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Draft, Update, together
from eac_widgets.widgets.explorer.gestures import Gestures
from eac_widgets.widgets.explorer.scene import Scene


class ChooseKTab(Tab):
    label = "Choose k"
    tooltip = "Lifetime, PAC, silhouette and agreement across seeds, for each k"

    def build(self) -> None:
        ex, use = self.dashboard, {"hint": "Click, or press ← →, to choose k.", "click": "place"}
        canvases = [Canvas(name, k_measure_chart, **use) for name in (*MEASURES, "delta_area")]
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
        data, options, result = scene.data, scene.options, scene.result
        if result.tree.n_leaves < FEWEST_ROWS:
            yield self._show({}, f"Comparing numbers of clusters takes {FEWEST_ROWS} rows or more.")
            return

        def resample(k_range: tuple[int, int]) -> Stability | None:
            if data.X is None:
                return None
            points = data.X if data.given else result.leaves.points  # Those follow the metric.
            return self.memo(
                "monti",
                (data, scene.metric, k_range, result.seed),
                lambda: quick_stability(points, k_range, result.seed, options.n_jobs, progress),
            )

        k_range = usual_k_range(result)
        inputs = data, scene.metric, k_range, replace(options, **UNCUT)  # No cut changes them.
        drafts = evidence_drafts(scene.reruns, k_range, resample, progress)
        for evidence in self.memo.unfolding("evidence", inputs, drafts):
            yield self._paint(evidence, result.n_clusters)

    def _paint(self, evidence: EvidenceForK, k: int) -> Update:
        canvases = self.board.canvases
        painted = {
            name: canvases[name].paint(evidence.table, name, favoured, k)
            for name, favoured in evidence.choices.items()
        }
        words = [f"The shaded k = {k} is the current one. Click to choose another."]
        if len(painted) < len(MEASURES):
            return Draft(self._show(painted, *words, "Measuring the rest…", evidence.note))
        if monti := evidence.stability:
            painted["cdf"] = canvases["cdf"].paint(monti)
            painted["flow"] = canvases["flow"].paint(monti)
            painted["delta_area"] = canvases["delta_area"].paint(monti.table, "delta_area", None, k)
            words += [f"{monti.verdict} PAC resamples k-means, which looks for round clusters."]
        return self._show(painted, *words, evidence.note, monti.note if monti else "")

    def _show(self, painted: dict[str, Update], *words: str) -> Update:
        return together(
            *painted.values(),
            partial(self.board.hide, *self.board.canvases.keys() - painted.keys()),
            partial(setattr, self._words, "value", controls.paragraphs(*words)),
        )
