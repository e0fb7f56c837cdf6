"""One step of a hierarchical clustering in the dendrogram."""

from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import CARETDOWN

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.steps import BY_HAND
from eac_widgets.plots.base.style import ALERT, INK, PALETTE
from eac_widgets.plots.method.tree import DendrogramPanel


class StepTreePanel(DendrogramPanel):
    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self._link = self.add_line(color=ALERT, linewidth=2.2, zorder=5)
        self._pointer = self.add_line(color=ALERT, marker=CARETDOWN, ms=11, zorder=5, clip_on=False)

    def update(  # type: ignore[override]
        self, tree: Tree, cut: Cut, styles: Ints, merge: int, ylabel: str
    ) -> None:
        n, title = tree.n_leaves, "This step is the marked link"
        self.set_backdrop(letters=tuple(tree.order.tolist()) if n <= BY_HAND else ())
        super().update(tree, cut, styles, title=title, ylabel=ylabel, ceiling=headroom(tree))
        nodes = np.array([tree.children[merge, 0], n + merge, n + merge, tree.children[merge, 1]])
        legs = tree.children[merge].repeat(2)
        heights = np.where(nodes < n, 0, tree.linkage_matrix[np.maximum(nodes - n, 0), 2])
        x = tree.starts[legs] + tree.sizes[legs] / 2
        self._link.set_data(x, heights)
        self._pointer.set_data([x.mean()], [heights[1]])
        self._caption.set_text(plural(cut.n_clusters, "cluster"))

    def show_letters(self, order: tuple[int, ...]) -> None:
        letters = [ascii_uppercase[row] for row in order]
        self.ax.set_xticks(np.arange(len(order)) + 0.5, letters, color=INK)
        self.ax.xaxis.label.set_visible(not order)
        self.backdrop.pop("xlim", None)  # Ticks widen the limits.


def headroom(tree: Tree) -> float | None:
    """A top for the height axis, in coarse steps so that it keeps still while the points move."""
    highest = tree.levels.max(initial=0.0)
    return float(1.2 ** np.ceil(np.log(1.04 * highest) / np.log(1.2))) if highest > 0 else None


def branch_styles(tree: Tree, heirs: Ints) -> Ints:
    """A style for each node. One child has its parent's, so a growing cluster keeps its colour."""
    n = tree.n_leaves
    styles = [0] * (2 * n - 1)
    for merge, children, heir in reversed(
        [*zip(range(n), tree.children.tolist(), heirs.tolist(), strict=False)]
    ):
        kept, new = styles[n + merge], n - 1 - merge
        styles[children[heir]] = kept
        styles[children[1 - heir]] = new + (new % len(PALETTE) == kept % len(PALETTE))
    return np.array(styles)
