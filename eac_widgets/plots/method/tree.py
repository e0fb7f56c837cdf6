"""The dendrogram, coloured by cluster, with the cut line."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut, cut_tree
from eac_widgets.core.result import Result
from eac_widgets.core.tree import ROUNDING, Tree
from eac_widgets.plots.base.chart import Axis, ByK, Chart
from eac_widgets.plots.base.cuts import Cursor, cuts_of
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.fitted import result_of
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Bands, Mark, Points, Strokes
from eac_widgets.plots.base.style import ALERT, MUTED, axes_or_new

_CROWDED = 0.99
"""If two merges lie between this and 1, a linear axis cannot tell them apart."""
_NINES = ("0", "0.9", "0.99", "0.999", "1 − 10⁻⁴", "1 − 10⁻⁵", "1 − 10⁻⁶")


@dataclass(frozen=True)
class HeightAxis:
    """Where heights are drawn: as they are, or at −log(1 − height + ``floor``)."""

    label: str
    top: float
    floor: float | None = None

    def place(self, heights: Any) -> Any:
        if self.floor is None:
            return heights
        return np.log((1 + self.floor) / (np.maximum(1 - np.asarray(heights), 0) + self.floor))

    def axis(self) -> Axis:
        limits = (0.0, 1.04 * float(self.place(self.top)))
        if self.floor is None:
            return Axis(limits, self.label)
        nines = [(1 - 10.0**-power, text) for power, text in enumerate(_NINES)]
        shown = [tick for tick in nines if 1 - tick[0] > 2 * self.floor]
        ticks = [(float(self.place(tick)), text) for tick, text in (*shown, (1, "1"))]
        return Axis(limits, self.label, ticks)


def plain_heights(tree: Tree, label: str = "height") -> HeightAxis:
    """With a top in coarse steps, so that the axis keeps still while the points move."""
    highest = tree.levels.max(initial=0.0)
    top = 1.2 ** np.ceil(np.log(1.08 * highest) / np.log(1.2)) if highest > 0 else 1
    return HeightAxis(label, float(top))


def heights_of(result: Result) -> HeightAxis:
    """A log scale if the merges crowd near 1, which reaches just past the weakest of them."""
    tree, robust = result.tree, result.plan.linkage == "robust"
    label = "1 / (1 + link strength)" if robust else "1 − co-association"
    if result.plan.linkage == "ward" or tree.levels.max(initial=0.0) > 1 + ROUNDING:
        return plain_heights(tree, "Ward's distance" if result.plan.linkage == "ward" else "height")
    gaps = 1 - tree.levels[tree.levels < 1 - ROUNDING]
    crowded = (gaps < 1 - _CROWDED).sum() > 1
    if not len(gaps) or not (result.plan.log_heights or crowded):
        lives_to_1 = result.plan.k_rule == "lifetime"  # One cluster's life must then show.
        return HeightAxis(label, 1.0 if lives_to_1 else min(1.0, plain_heights(tree).top))
    return HeightAxis(label, 1.0, float(10 ** np.floor(np.log10(gaps[-1] / 2))))


def tree_chart(tree: Tree, heights: HeightAxis, title: str = "Where the tree is cut") -> Chart:
    """Leaf i of the tree's order lies from x = i to i + 1."""
    n = tree.n_leaves
    first = tree.starts[n:]
    links = Strokes(
        _links(tree, heights, np.arange(n - 1)),
        1.6 if n < 100 else 1,
        upright=True,
        colour=MUTED,
        leaves=np.column_stack([first, first + tree.sizes[n:] - 1]),
        by_cluster=True,
    )
    return Chart(
        title,
        f"Dendrogram of {plural(n, 'point')}, {tree.levels.max(initial=0.0):.3g} high.",
        Axis((0, n), "points in tree order", (), tree_order=True),
        heights.axis(),
        [links, Bands("bottom"), Bands("bottom", "selection", colour=ALERT)],
    )


def with_cut(
    chart: Chart, tree: Tree, heights: HeightAxis, worded: tuple[int, ...], at: Cut | None = None
) -> Chart:
    """Adds a line halfway up the life of each k, and words for the cuts that are ``worded``.

    ``at`` is a cut that was made at a given height, and is drawn there.
    """
    n, ks = tree.n_leaves, np.arange(1, tree.n_leaves + 1)
    edges = np.concatenate([[0], tree.levels, [heights.top]])[::-1]
    levels = heights.place(edges)
    y, middles = (levels[:-1] + levels[1:]) / 2, (edges[:-1] + edges[1:]) / 2
    notes = {}
    for k in worded:
        tie = 1 < k < n and edges[k - 1] - edges[k] <= ROUNDING * edges[k]
        height = "" if heights.floor else f" at {middles[k - 1]:.3g}"
        notes[k] = f"{plural(k, 'cluster')}{height}{', a tie' * bool(tie)}"
    if at:
        y[at.n_clusters - 1] = min(heights.place(at.height), 1.02 * levels[0])
        notes[at.n_clusters] = f"{plural(at.n_clusters, 'cluster')} at {at.height:.4g}"
    note = ByK(notes, "{k} clusters")
    return replace(
        chart,
        note=note,
        description=note.within(f"{chart.description} "),
        marks=[*chart.marks, Strokes(paths((0, y), (n, y)), 1.7, dashed=True, only_at=ks)],
        levels=levels[1:-1],
    )


def marked_link(tree: Tree, heights: HeightAxis, merge: int) -> list[Mark]:
    """One merge in red, under a pointer."""
    link = _links(tree, heights, np.array([merge]))
    tip = link[:, 1:3].mean(axis=1) + np.array([0, 0.025 * heights.place(heights.top)])
    return [Strokes(link, 3, colour=ALERT), Points(tip, 10, "v", colour=ALERT)]


def _links(tree: Tree, heights: HeightAxis, merges: Any) -> Floats:
    """A ⊓ for each merge."""
    n = tree.n_leaves
    y = heights.place(np.concatenate([np.zeros(n), tree.linkage_matrix[:, 2]]))
    x, (left, right), top = tree.starts + tree.sizes / 2, tree.children[merges].T, y[n + merges]
    return paths((x[left], y[left]), (x[left], top), (x[right], top), (x[right], y[right]))


def dendrogram(
    Z: Any, n_clusters: int | None = None, *, height: float | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a tree, with its cut as a line and its branches coloured by cluster.

    The axis of a fitted tree is logarithmic if its merges crowd near the height 1.

    Parameters
    ----------
    Z : EAC, Result or (n - 1, 4) array
        A fitted estimator or a result, which has its own cut, or a linkage matrix, which has none.
    n_clusters : int, optional
        Cut into this many clusters.
    height : float, optional
        Cut at this height. It overrides ``n_clusters``.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.dendrogram(ew.EAC(random_state=0).fit(X))
    >>> ax = ew.plots.dendrogram(ew.agnes(X), height=0.8)
    """
    result = result_of(Z)
    fitted = hasattr(result, "tree")
    tree, cut = (result.tree, result.cut) if fitted else (Tree(Z), None)
    at_height = fitted and result.plan.distance_threshold is not None
    if n_clusters is not None or height is not None:
        cut, at_height = cut_tree(tree, n_clusters, height), height is not None
    heights, k = heights_of(result) if fitted else plain_heights(tree), cut.n_clusters if cut else 1
    if cut:
        chart = with_cut(tree_chart(tree, heights), tree, heights, (k,), cut if at_height else None)
    else:
        chart = tree_chart(tree, heights, "The order of the merges")
    return draw(chart, axes_or_new(ax, 640, 320), cuts_of(tree, tree.labels(k)), Cursor(k))
