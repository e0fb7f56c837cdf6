"""The diagnosis of the result on show, with a button for each repair."""

from collections.abc import Iterator
from functools import partial

import ipywidgets

from eac_widgets._support.progress import Progress
from eac_widgets.analysis.diagnosis.findings import Diagnosis, Finding, diagnose
from eac_widgets.plots.diagnosis import points, votes
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.scene import Scene

_MOST_FINDINGS = 3
_CHARTS = {
    "bridging": votes.bridging,
    "votes": votes.class_votes,
    "links": votes.merge_links,
    "cuts": votes.cut_scores,
}
_DOUBTS = {"disputed": points.disputed_points, "unstable": points.unstable_points}
_WITH_CLASSES = [
    "bridging bridging votes votes links links cuts cuts",
    "merge merge merge words words words words words",
]
_WITHOUT = ["disputed " * 4 + "unstable " * 4] * 3 + ["words " * 8]


class WhyTab(Tab):
    label = "Why?"
    tooltip = "Why the result is wrong, and settings that repair it"

    def build(self) -> None:
        ex = self.dashboard
        self._findings: list[Finding] = []
        self._summary = controls.text_area()
        self._rows = [
            ipywidgets.HBox(
                [
                    controls.text_area(),
                    controls.button(ex, "Apply", "Use these settings", partial(self._apply, i)),
                ]
            ).add_class("eac-finding")
            for i in range(_MOST_FINDINGS)
        ]
        drawings = _CHARTS | {"merge": points.wrong_merge} | _DOUBTS
        self.board = Board(
            _WITH_CLASSES,
            [ex.attach(Canvas(name, drawing)) for name, drawing in drawings.items()],
            extras={
                "words": ipywidgets.VBox([self._summary, *self._rows]).add_class("eac-findings")
            },
            alternative=_WITHOUT,
        )
        self._show_words(None)

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        result, canvases, truth = scene.result, self.board.canvases, scene.data.truth
        diagnosis = self.memo(
            "diagnosis",
            (result, scene.data),
            lambda: diagnose(result, truth, options=scene.options, progress=progress),
        )
        leaves = self.memo("leaves", (scene.points, result.leaves), scene.leaf_points)
        if diagnosis.evidence:
            mosaic = _WITH_CLASSES
            pictures = [canvases[name].paint(diagnosis) for name in _CHARTS]
            pictures.append(canvases["merge"].paint(diagnosis, leaves))
        else:
            mosaic, pictures = (
                _WITHOUT,
                [canvases[name].paint(diagnosis, leaves) for name in _DOUBTS],
            )
        yield together(
            *pictures, partial(self.board.arrange, mosaic), partial(self._show_words, diagnosis)
        )

    def _show_words(self, diagnosis: Diagnosis | None) -> None:
        self._findings = diagnosis.findings if diagnosis else []
        self._summary.value = controls.paragraphs(diagnosis.summary if diagnosis else "")
        for i, row in enumerate(self._rows):
            controls.set_visible(row, i < len(self._findings))
            if i < len(self._findings):
                text, button = row.children
                text.value = controls.paragraphs(self._findings[i].text)
                controls.set_visible(button, bool(self._findings[i].settings))

    def _apply(self, index: int) -> None:
        self.dashboard.set(**self._findings[index].settings)
