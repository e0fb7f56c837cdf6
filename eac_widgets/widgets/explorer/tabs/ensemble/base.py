"""What the tabs on the ensemble share."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.scores import ari
from eac_widgets._support.words import plural
from eac_widgets.plots.base.chart import Chart, captioned
from eac_widgets.plots.base.style import two_places
from eac_widgets.plots.method.scatter import styled
from eac_widgets.plots.rivals.methods import styles_like
from eac_widgets.rivals.methods import Combiner
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import ARROW_STEPS, Canvas, Pointer
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.scene import Scene

Page = tuple[dict[str, Chart], list[str]]
"""Charts by the name of their canvas, and paragraphs."""


class EnsembleTab(Tab):
    """Charts over some words. A subclass writes ``canvases`` and ``page``."""

    MOSAIC: ClassVar[Sequence[str]]
    most_clusters: ClassVar[float] = 100
    """Past this k the other methods take long, and their pictures cannot be read."""

    def canvases(self) -> list[Canvas]:
        raise NotImplementedError

    def page(self, scene: Scene, progress: Progress) -> Page:
        raise NotImplementedError

    def build(self) -> None:
        self._words, self.turned = controls.text_area(), 0
        self.board = Board(self.MOSAIC, self.canvases(), extras={"words": self._words}, height=1.1)

    def turning(self, name: str, what: str) -> Canvas:
        """A canvas whose arrows count ``turned`` up and down."""

        def turn(pointer: Pointer) -> None:
            self.turned += ARROW_STEPS.get(pointer.key, 0)
            self.dashboard.refresh()

        buttons = ("‹", f"The {what} before", "ArrowLeft"), ("›", f"The next {what}", "ArrowRight")
        canvas = Canvas(name, hint=f"← → show the next {what}.", buttons=buttons)
        return self.dashboard.attach(canvas, turn)

    def combiner(self, scene: Scene) -> Combiner:
        ensemble, n_jobs = scene.result.ensemble, scene.options.n_jobs
        make = partial(Combiner, ensemble.partitions, ensemble.weights, n_jobs)
        return self.memo("combiner", ensemble, make)

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        if (k := scene.result.n_clusters) > self.most_clusters:
            words = f"The cut has {k:,} clusters. This tab takes up to {self.most_clusters}."
            yield partial(
                self._show, ["words"], [f"{words} Choose fewer with Clusters, under More."]
            )
            return
        inputs = scene.result, scene.points, self.turned
        charts, said = self.memo("page", inputs, lambda: self.page(scene, progress))
        yield together(
            self.board.link(scene.cursor),
            *(self.board.canvases[name].paint(chart) for name, chart in charts.items()),
            partial(self._show, self.MOSAIC, said),
        )

    def _show(self, mosaic: Sequence[str], words: list[str]) -> None:
        self._words.value = controls.paragraphs(*words)
        self.board.arrange(mosaic)


def eac_title(scene: Scene) -> str:
    plan = scene.result.plan
    return f"EAC, {plan.linkage} linkage" + ", weighted" * bool(plan.weighting)


def eac_styles(scene: Scene, labels: Ints, k: int = 0) -> Ints:
    """For each cluster of these leaves, the style of the explorer's most similar one."""
    return styles_like(labels, scene.styles[scene.result.cut.labels], k)


def leaves_chart(
    scene: Scene, title: str, labels: Ints, styles: Ints, caption: str | None = None
) -> Chart:
    """The rows by their leaves' clusters, with their count and ARI unless there is a caption."""
    of_rows, truth = labels[scene.result.leaf_of_row], scene.data.truth
    if caption is None:
        score = ari(truth, of_rows) if truth is not None and scene.has_classes else None
        caption = scored_caption(labels, score)
    return captioned(scene.scatter(title, styled(of_rows, styles)), caption)


def scored_caption(labels: Ints, score: float | None) -> str:
    """Such as "2 clusters · ARI 0.98". Some labels may be unused."""
    count = plural(len(np.unique(labels[labels >= 0])), "cluster")
    return count if score is None else f"{count} · ARI {two_places(score)}"
