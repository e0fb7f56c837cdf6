"""The dendrogram, coloured by cluster, with the cut line."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut, cut_tree
from eac_widgets.core.lifetime import LOG_FLOOR, log_heights
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.panel import Panel, Series, coloured, runs, strokes
from eac_widgets.plots.base.quick import QuickLine
from eac_widgets.plots.base.style import ALERT, INK, MUTED, axes_or_new, cluster_styles, round_up

_MOST_LINKS = 1200
_LOG_TICKS = (0, 0.9, 0.99, 0.999, 1)


def drawn_height(heights: Any, log: bool) -> Any:
    """Where a height lies on the y axis."""
    return log_heights(np.asarray(heights, dtype=float)) if log else heights


def height_at(y: float, log: bool) -> float:
    return max(0.0, 1 + LOG_FLOOR - float(np.exp(-y)) if log else y)


def node_at(tree: Tree, x: float, y: float, log: bool = False) -> int:
    """The branch that a click means: the largest one under that point."""
    position = int(np.clip(x, 0, tree.n_leaves - 1))
    covers = (tree.starts <= position) & (position < tree.starts + tree.sizes)
    covers[tree.n_leaves :] &= tree.levels <= height_at(y, log)
    return int(np.flatnonzero(covers)[-1])


class DendrogramPanel(Panel):
    """Leaf i of the tree's order lies from x = i to i + 1."""

    margins = (61, 22, 10, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.set_xticks([])
        self._above = self.add_live(QuickLine([], [], color=MUTED, linewidth=1))
        self._below = Series(self, coloured)
        self._bands = Series(self, coloured, linewidth=5, solid_capstyle="butt")
        self._chosen = self.add_line(color=ALERT, linewidth=1.4, zorder=3)
        self._marks = self.add_line(color=ALERT, linewidth=5, solid_capstyle="projecting", zorder=3)
        self._cut = self.add_line(color=INK, linewidth=1.3, linestyle=(0, (5, 3)), zorder=4)
        self._caption = self.add_caption("right")

    def update(
        self,
        tree: Tree,
        cut: Cut | None = None,
        styles: Ints | None = None,
        selection: Ints | None = None,
        *,
        title: str = "Where the tree is cut",
        ylabel: str = "height",
        ceiling: float | None = None,
        log: bool = False,
    ) -> None:
        """``ceiling`` is the greatest height possible. ``log`` spreads the heights near 1."""
        n, highest = tree.n_leaves, tree.levels.max(initial=0.0)
        top = float(drawn_height(ceiling or round_up(highest), log))
        foot = -0.035 * top
        self.set_backdrop(title=title, xlabel="points in tree order", ylabel=ylabel)
        self.set_backdrop(log=log, xlim=(-0.005 * n, 1.005 * n), ylim=(2 * foot, 1.03 * top))

        merges, links = _links(tree, log)
        k = cut.n_clusters if cut else 1
        labels = cut.labels if cut else np.zeros(n, np.intp)
        styles = cluster_styles(labels) if styles is None else styles
        first = tree.starts[n + merges]
        below = merges < n - k
        looks = styles[labels[tree.order[first[below]]]]
        self._above.set_data(links[~below].reshape(-1, 2).T)
        self._below.set(links[below], looks, linewidth=1.2 if n < 100 else 0.75)
        bounds = tree.boundaries(k)
        looks = styles[labels[tree.order[bounds[:-1]]]]
        self._bands.set(strokes((bounds[:-1], foot), (bounds[1:], foot)), looks)

        chosen = np.isin(tree.order, [] if selection is None else selection)
        so_far = np.concatenate([[0], np.cumsum(chosen)])
        sizes = tree.sizes[n + merges]
        self._chosen.set_data(
            links[so_far[first + sizes] - so_far[first] == sizes].reshape(-1, 2).T
        )
        a, b = runs(chosen)
        self._marks.set_data(strokes((a, foot), (b, foot)).reshape(-1, 2).T)

        caption = ""
        if cut:
            caption = f"{plural(k, 'cluster')} at {cut.height:.4g}{', a tie' * cut.splits_tie}"
            self._cut.set_data([0, n], [min(drawn_height(cut.height, log), 1.02 * top)] * 2)
        self._cut.set_visible(cut is not None)
        self._caption.set_text(caption)
        self.description = f"Dendrogram of {plural(n, 'point')}, {highest:.3g} high. {caption}"

    def show_log(self, log: bool) -> None:
        if log:
            self.ax.set_yticks(drawn_height(_LOG_TICKS, log), [f"{tick:g}" for tick in _LOG_TICKS])
            self.backdrop.pop("ylim", None)  # Ticks widen the limits.
        else:
            self.ax.set_yscale("linear")
            self.ax.locator_params("y", nbins=5, steps=[1, 2, 5, 10])


def _links(tree: Tree, log: bool) -> tuple[Ints, Floats]:
    """The merges that are worth drawing, and a ⊓ for each."""
    n = tree.n_leaves
    heights = drawn_height(np.concatenate([np.zeros(n), tree.linkage_matrix[:, 2]]), log)
    merges = np.arange(n - 1)
    if n > _MOST_LINKS:  # In each narrow column keep the last merge, and root its legs.
        columns = tree.starts[tree.children[::-1, 1]] * _MOST_LINKS // n
        merges = np.sort(n - 2 - np.unique(columns, return_index=True)[1])
        heights[n:][np.isin(np.arange(n - 1), merges, invert=True)] = heights[0]
    x, (left, right), top = (
        tree.starts + tree.sizes / 2,
        tree.children[merges].T,
        heights[n + merges],
    )
    corners = (x[left], heights[left]), (x[left], top), (x[right], top), (x[right], heights[right])
    return merges, strokes(*corners)


def dendrogram(
    Z: Any, n_clusters: int | None = None, *, height: float | None = None, ax: Axes | None = None
) -> Axes:
    """A linkage matrix, cut if a cut is given, or the tree and cut of a fitted ``EAC``."""
    result = getattr(Z, "result_", Z)
    tree, cut = (result.tree, result.cut) if hasattr(result, "tree") else (Tree(Z), None)
    if n_clusters is not None or height is not None:
        cut = cut_tree(tree, n_clusters, height)
    panel = DendrogramPanel(axes_or_new(ax, 640, 320))
    title = "Where the tree is cut" if cut else "The order of the merges"
    panel.update(tree, cut, title=title, log=hasattr(result, "plan") and result.plan.log_heights)
    return panel.ax
