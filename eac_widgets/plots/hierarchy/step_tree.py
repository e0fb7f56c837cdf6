"""One step of a hierarchical clustering in the dendrogram."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.steps import BY_HAND
from eac_widgets.plots.base.cells import headings
from eac_widgets.plots.base.chart import ByK, Chart
from eac_widgets.plots.base.style import PALETTE
from eac_widgets.plots.method.tree import HeightAxis, marked_link


def step_tree_chart(chart: Chart, tree: Tree, heights: HeightAxis, merge: int) -> Chart:
    """The tree's ``chart`` with one merge marked."""
    x = chart.x
    if tree.n_leaves <= BY_HAND:
        x = replace(x, label="", ticks=headings([ascii_uppercase[row] for row in tree.order]))
    return replace(
        chart,
        title="This step is the marked link",
        note=ByK({1: "1 cluster"}, "{k} clusters"),
        x=x,
        overlay=[*chart.overlay, *marked_link(tree, heights, merge)],
    )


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
