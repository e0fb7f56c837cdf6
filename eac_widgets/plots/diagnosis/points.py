"""The scatter plots of a diagnosis: the points that it blames or doubts."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets.analysis.diagnosis.doubts import Doubts
from eac_widgets.analysis.diagnosis.findings import Diagnosis
from eac_widgets.analysis.embedding import embed
from eac_widgets.plots.base.panel import DOTS, thin
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import (
    ALERT,
    FAINT,
    INK,
    PALETTE,
    add_legend,
    axes_or_new,
    style_axes,
)
from eac_widgets.plots.diagnosis.votes import RIGHT_COLOUR, WRONG_COLOUR, evidence_of


class _Map:
    """All the leaves in grey, for some to be marked on."""

    def __init__(
        self, diagnosis: Diagnosis, leaves: Projection | None, ax: Axes | None, title: str
    ) -> None:
        result = diagnosis.result
        if leaves is None:
            points = result.leaves.points
            leaves = project(embed(result.evidence) if points is None else points)
        self.ax, self._xy = axes_or_new(ax), leaves.xy
        style_axes(self.ax, title, leaves.xlabel, leaves.ylabel)
        self.ax.set(xticks=[], yticks=[])
        self.ax.set_aspect("equal" if leaves.to_scale else "auto", "datalim")
        self.mark(thin(len(leaves), 5000), "", color=FAINT, ms=3)

    def mark(self, leaves: Ints, label: str, **look: Any) -> None:
        if len(leaves):
            look = {**DOTS, "ms": 4.5, **look}
            self.ax.plot(*self._xy[leaves].T, label=label, **look)

    def finish(self) -> Axes:
        if self.ax.get_legend_handles_labels()[0]:
            add_legend(self.ax, loc="center left", bbox_to_anchor=(1, 0.5), borderaxespad=0)
        return self.ax


def wrong_merge(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """The groups of the first wrong merge, the chain between two classes, and any outliers."""
    evidence = evidence_of(diagnosis)
    merge = evidence.wrong_merge
    title = (
        f"The first wrong merge, at {merge.n_left} clusters" if merge else "No merge is to blame"
    )
    chart = _Map(diagnosis, leaves, ax, title)
    if merge:
        chart.mark(merge.right.b, "right\npartner", color=RIGHT_COLOUR, marker="^", ms=5)
        chart.mark(merge.made.a, "a group", color=PALETTE[2])
        chart.mark(merge.made.b, "joined\nto it", color=WRONG_COLOUR, marker="s", ms=4)
    chart.mark(evidence.chain, "chain", color=INK, linestyle="-", lw=1.3, ms=4)
    chart.mark(evidence.strays, "outliers", color=ALERT, mfc="none", markeredgewidth=1.4, ms=9)
    return chart.finish()


def _doubts_of(diagnosis: Diagnosis) -> Doubts:
    if diagnosis.doubts is None:
        raise ValueError("This plot needs a diagnosis that was given no true labels.")
    return diagnosis.doubts


def disputed_points(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """Where single and average linkage disagree."""
    doubts = _doubts_of(diagnosis)
    chart = _Map(
        diagnosis, leaves, ax, f"Single against average linkage at k = {doubts.n_clusters}"
    )
    chart.mark(doubts.leaves[doubts.disputed], "they\ndisagree", color=WRONG_COLOUR)
    return chart.finish()


def unstable_points(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """The points that change cluster with the seed."""
    doubts = _doubts_of(diagnosis)
    chart = _Map(diagnosis, leaves, ax, "Which points change with the seed")
    often = doubts.moves >= 0.5
    chart.mark(doubts.leaves[np.logical_and(doubts.moves > 0, ~often)], "seldom", color=PALETTE[1])
    chart.mark(doubts.leaves[often], "often", color=ALERT, marker="^", ms=5)
    return chart.finish()
