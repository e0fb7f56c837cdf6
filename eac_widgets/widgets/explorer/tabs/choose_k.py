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
    with_pac,
)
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
        canvases, k = self.board.canvases, result.n_clusters
        shaded = f"The shaded k = {k} is the current one. Click to choose another."

        def measures(evidence: EvidenceForK) -> dict[str, Update]:
            return {
                name: canvases[name].paint(evidence.table, name, favoured, k)
                for name, favoured in evidence.choices.items()
            }

        # A moved cut changes none of these inputs.
        k_range, seed, monti = usual_k_range(result), result.seed, None
        inputs = data, scene.metric, k_range, replace(options, **UNCUT)
        drafts = evidence_drafts(scene.reruns, k_range, progress)
        for draft in self.memo.unfolding("drafts", inputs, drafts):
            yield Draft(self._show(measures(draft), shaded, "Measuring the rest…", draft.note))
        if data.X is not None:
            points = data.X if data.given else result.leaves.points  # Those follow the metric.
            monti = self.memo(
                "monti",
                (data, scene.metric, k_range, seed),
                lambda: quick_stability(points, k_range, seed, options.n_jobs, progress),
            )
        evidence = self.memo("evidence", inputs, lambda: with_pac(draft, monti, scene.reruns))
        painted, words = measures(evidence), [shaded]
        if monti and evidence.stability:
            painted["cdf"] = canvases["cdf"].paint(monti)
            painted["flow"] = canvases["flow"].paint(monti)
            painted["delta_area"] = canvases["delta_area"].paint(monti.table, "delta_area", None, k)
            verdict = evidence.stability.verdict
            words += [f"{verdict} PAC resamples k-means, which looks for round clusters."]
        yield self._show(painted, *words, evidence.note, monti.note if monti else "")

    def _show(self, painted: dict[str, Update], *words: str) -> Update:
        return together(
            *painted.values(),
            partial(self.board.hide, *self.board.canvases.keys() - painted.keys()),
            partial(setattr, self._words, "value", controls.paragraphs(*words)),
        )
