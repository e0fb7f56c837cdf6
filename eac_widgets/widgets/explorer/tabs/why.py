"""The diagnosis of the result on show: its cause, the picture of that, and repairs to apply."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import ipywidgets

from eac_widgets._support.progress import Progress
from eac_widgets.analysis.diagnosis.findings import Diagnosis, Finding, diagnosis_drafts
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.marks import Points
from eac_widgets.plots.diagnosis import points, votes
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Picture
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Draft, Update, together
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene

_MOST_FINDINGS = 3
_CHARTS = {
    "bridging": votes.bridging,
    "votes": votes.class_votes,
    "links": votes.merge_links,
    "cuts": votes.cut_scores,
}
_MAPS = {
    "merge": points.wrong_merge_chart,
    "disputed": points.disputed_chart,
    "unstable": points.unstable_chart,
}
_CAUSES = {
    "bridging": (
        "Coarse partitions reach across the gap, so the tree joins two classes.",
        "bridging",
    ),
    "chaining": (
        "A thin chain of points joins two classes, and single linkage follows it.",
        "links",
    ),
    "outliers": ("Outliers took clusters of their own, and left classes together.", "cuts"),
    "cut": ("The tree holds a better answer, but it is cut at the wrong k.", "cuts"),
    "linkage": ("The tree joins two classes before each of them is whole.", "links"),
    "overlap": ("The classes overlap, so the votes cannot tell them apart.", "votes"),
}
"""For each cause, a plain sentence and the chart that backs it up."""


class WhyTab(Tab):
    label = "Why?"
    tooltip = "Why the result is wrong, and settings that repair it"

    def build(self) -> None:
        ex = self.dashboard
        self._findings: list[Finding] = []
        self._diagnosed: Scene | None = None
        self._lead, self._summary = controls.text_area().add_class("eac-lead"), controls.text_area()
        self._rows = [
            ipywidgets.HBox(
                [
                    controls.text_area(),
                    controls.button(ex, "Apply", "Use these settings", partial(self._apply, i)),
                ]
            ).add_class("eac-finding")
            for i in range(_MOST_FINDINGS)
        ]
        self._all = ipywidgets.ToggleButton(
            description="All the evidence", tooltip="Show the four charts behind the diagnosis"
        )
        self._all.observe(lambda _: ex.refresh(), "value")
        canvases = [
            *(lassoed(ex, name) for name in _MAPS),
            *(Picture(name, drawing) for name, drawing in _CHARTS.items()),
        ]
        extras = {
            "lead": ipywidgets.HBox([self._lead, self._all]).add_class("eac-first"),
            "words": ipywidgets.VBox([*self._rows, self._summary]).add_class("eac-findings"),
        }
        self.board = Board(
            _mosaic("merge bridging", "merge words"),
            canvases,
            extras=extras,
            alternative=_mosaic("bridging votes", "links cuts"),
        )
        self._show_words(None, None)

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        drafts = diagnosis_drafts(scene.reruns, scene.data.truth, progress)
        for diagnosis in self.memo.unfolding("diagnosis", (scene.result, scene.data), drafts):
            update = self._paint(diagnosis, scene)
            yield update if diagnosis.complete else Draft(update)

    def _paint(self, diagnosis: Diagnosis, scene: Scene) -> Update:
        canvases, evidence, doubts = self.board.canvases, diagnosis.evidence, diagnosis.doubts
        rows = ["disputed unstable", "disputed unstable", "words words"]
        if evidence and self._all.value:
            rows = ["bridging votes", "links cuts"]
        elif evidence:
            rows = [f"merge {_cause(diagnosis)[1]}", "merge words"]
        # A draft keeps the places of what it cannot show yet, so that nothing moves later.
        known = {"merge", *_CHARTS} if evidence else {"disputed"} if doubts else set()
        if doubts and doubts.n_seeds:
            known.add("unstable")
        shown = known.intersection(" ".join(rows).split())
        # The panels read only these, which the drafts share with the complete diagnosis.
        drawn = self.memo("drawn", (evidence, doubts), lambda: diagnosis)

        def map_of(name: str) -> Chart:
            return self.memo(name, (drawn, scene.points), lambda: _map(name, drawn, scene))

        return together(
            self.board.link(scene.cursor),
            *(canvases[name].paint(drawn) for name in _CHARTS if name in shown),
            *(canvases[name].paint(map_of(name)) for name in _MAPS if name in shown),
            partial(self.board.hide, *canvases.keys() - shown),
            partial(self.board.arrange, _mosaic(*rows)),
            partial(self._show_words, diagnosis, scene),
        )

    def _show_words(self, diagnosis: Diagnosis | None, scene: Scene | None) -> None:
        self._findings, self._diagnosed = diagnosis.findings if diagnosis else [], scene
        lead, summary = (_cause(diagnosis)[0], diagnosis.summary) if diagnosis else ("", "")
        self._lead.value = controls.paragraphs(lead)
        self._summary.value = controls.paragraphs(summary * (summary != lead))
        controls.set_visible(self._all, bool(diagnosis and diagnosis.evidence))
        for i, row in enumerate(self._rows):
            controls.set_visible(row, i < len(self._findings))
            if i < len(self._findings):
                text, button = row.children
                text.value = controls.paragraphs(self._findings[i].text)
                controls.set_visible(button, bool(self._findings[i].settings))

    def _apply(self, index: int) -> None:
        if self._diagnosed and self.dashboard.is_current(self._diagnosed.settings):
            self.dashboard.set(**self._findings[index].settings)


def _mosaic(*rows: str) -> list[str]:
    return ["lead lead", *(row for row in rows for _ in range(12 // len(rows)))]


def _cause(diagnosis: Diagnosis) -> tuple[str, str]:
    if not diagnosis.complete and diagnosis.evidence:
        return "The result misses the classes. Trying other settings to find the cause…", "."
    if not diagnosis.complete:
        return "Trying other linkages and seeds…", ""
    if diagnosis.evidence is None:
        doubted = "Without true classes, these are the points that the method is unsure of."
        return (
            doubted if diagnosis.findings else "Other linkages and seeds agree with this result.",
            "",
        )
    if not diagnosis.findings:
        return diagnosis.summary, "votes"
    main = diagnosis.findings[0]
    return _CAUSES.get(main.cause, (main.text.partition(". ")[0], "cuts"))


def _map(name: str, diagnosis: Diagnosis, scene: Scene) -> Chart:
    """A map of the leaves, whose points know their rows."""
    chart = _MAPS[name](diagnosis, scene.leaf_points())
    (leaves,) = chart.marks
    assert isinstance(leaves, Points)
    rows = scene.result.leaf_rows[leaves.rows]
    named = replace(leaves, rows=rows, names=RowNames(scene.data)(rows))
    groups = [
        replace(mark, rows=scene.result.leaf_rows[mark.rows]) if isinstance(mark, Points) else mark
        for mark in chart.overlay
    ]
    return replace(chart, marks=[named], overlay=groups)
