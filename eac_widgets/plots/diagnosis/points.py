"""The scatter plots of a diagnosis: the points that it blames or doubts."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets.analysis.diagnosis.doubts import Doubts
from eac_widgets.analysis.diagnosis.findings import Diagnosis
from eac_widgets.analysis.embedding import embed
from eac_widgets.plots.base.chart import Chart, Key
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.marks import Points, Strokes
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import ALERT, INK, PALETTE, axes_or_new
from eac_widgets.plots.diagnosis.votes import RIGHT_COLOUR, WRONG_COLOUR, evidence_of
from eac_widgets.plots.method.scatter import scatter_chart


def _view_of(diagnosis: Diagnosis, leaves: Projection | None) -> Projection:
    if leaves is not None:
        return leaves
    points = diagnosis.result.leaves.points
    return project(embed(diagnosis.result.evidence) if points is None else points)


def _marked(view: Projection, title: str, groups: list[tuple[Ints, Key]]) -> Chart:
    """All the leaves in grey, and on them the groups that are not empty."""
    groups = [(leaves, key) for leaves, key in groups if len(leaves)]
    chart = scatter_chart(view, np.full(len(view), -1), title)
    marks = [
        Points(
            view.xy[leaves],
            12 if key.marker == "ring" else 6,
            key.marker,
            colour=key.colour,
            rows=leaves,
        )
        for leaves, key in groups
    ]
    return replace(
        chart,
        description=f"{title}. {', '.join(key.label for _, key in groups)}",
        x=replace(chart.x, ticks=()),
        y=replace(chart.y, ticks=()),
        overlay=marks,
        legend=[key for _, key in groups],
    )


def wrong_merge_chart(diagnosis: Diagnosis, view: Projection) -> Chart:
    evidence = evidence_of(diagnosis)
    title, groups = "No merge is to blame", []
    if merge := evidence.wrong_merge:
        title = f"The first wrong merge, with {merge.n_left} clusters left"
        groups = [
            (merge.made.a, Key("this group", PALETTE[2])),
            (merge.made.b, Key("was joined to this", WRONG_COLOUR, "s")),
            (merge.right.b, Key("but belongs with this", RIGHT_COLOUR, "^")),
        ]
    groups.append((evidence.chain, Key("the chain between them", INK)))
    groups.append((evidence.strays, Key("outliers that took a cluster", ALERT, "ring")))
    chart = _marked(view, title, groups)
    return replace(chart, overlay=[*chart.overlay, Strokes(view.xy[None, evidence.chain], 1.7)])


def disputed_chart(diagnosis: Diagnosis, view: Projection) -> Chart:
    doubts = _doubts_of(diagnosis)
    title = f"Single against average linkage at k = {doubts.n_clusters}"
    disputed = doubts.leaves[doubts.disputed]
    return _marked(view, title, [(disputed, Key("they disagree", WRONG_COLOUR))])


def unstable_chart(diagnosis: Diagnosis, view: Projection) -> Chart:
    doubts = _doubts_of(diagnosis)
    often = doubts.moves >= 0.5
    groups = [
        (doubts.leaves[np.logical_and(doubts.moves > 0, ~often)], Key("seldom", PALETTE[1])),
        (doubts.leaves[often], Key("often", ALERT, "^")),
    ]
    return _marked(view, "Which points change with the seed", groups)


def _doubts_of(diagnosis: Diagnosis) -> Doubts:
    if diagnosis.doubts is None:
        raise ValueError("This plot needs a diagnosis that was given no true labels.")
    return diagnosis.doubts


def wrong_merge(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the points of the first merge that joined two classes.

    It marks the two groups, the group that the first one belongs with, any chain of points between
    the classes, and any outliers that took a cluster.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` with true classes.
    leaves : Projection, optional
        Where a dashboard draws the tree's leaves. By default they are drawn as in
        :func:`clusters`, or without data at places derived from the co-association.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.wrong_merge(ew.diagnose(model, y))
    """
    return draw(wrong_merge_chart(diagnosis, _view_of(diagnosis, leaves)), axes_or_new(ax, 520))


def disputed_points(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the points, and mark those on which single and average linkage disagree.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` without true classes.
    leaves : Projection, optional
        Where a dashboard draws the tree's leaves. By default they are drawn as in
        :func:`clusters`, or without data at places derived from the co-association.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.disputed_points(ew.diagnose(model))
    """
    return draw(disputed_chart(diagnosis, _view_of(diagnosis, leaves)), axes_or_new(ax))


def unstable_points(
    diagnosis: Diagnosis, leaves: Projection | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the points, and mark those that change cluster with the seed.

    A point changes "often" if at least half of the other seeds move it.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` without true classes.
    leaves : Projection, optional
        Where a dashboard draws the tree's leaves. By default they are drawn as in
        :func:`clusters`, or without data at places derived from the co-association.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.unstable_points(ew.diagnose(model))
    """
    return draw(unstable_chart(diagnosis, _view_of(diagnosis, leaves)), axes_or_new(ax))
