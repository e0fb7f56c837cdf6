"""The co-association heatmap, in the tree's order, with a band for each cluster."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.core.cut import cut_tree
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.panel import Panel, Series, coloured, runs, strokes, thin
from eac_widgets.plots.base.style import ALERT, SHADES, axes_or_new, cluster_styles

Block = Callable[[Ints, Ints], Floats]
"""Gives the part of a co-association matrix at some rows and columns."""
_COLOURS = (255 * to_rgba_array(SHADES(np.arange(256)))).round().astype(np.uint8).view(np.uint32)
_BAND = 0.05
_GAMMA = 0.5  # On a linear scale, the weak links that hold a long cluster together look white.


class _Cells(Artist):
    """An image of a matrix, sampled once for each pixel. Much quicker than ``imshow``."""

    def __init__(self) -> None:
        super().__init__()
        self.source: tuple[Block, Tree] | None = None
        self._drawn: tuple[object, Any] = (None, None)

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        if self.source is None or not self.get_visible():
            return
        block, tree = self.source
        n, zoom = tree.n_leaves, renderer.get_image_magnification()
        (left, bottom), (right, top) = self.axes.transData.transform([(0, n), (n, 0)])
        width, height = (max(1, round(zoom * abs(side))) for side in (right - left, top - bottom))
        if self._drawn[0] != (self.source, width, height):
            leaves = tree.order[thin(n, max(width, height))]
            colours = _COLOURS[
                (255 * block(leaves, leaves).clip(0) ** _GAMMA + 0.5).astype(np.uint8), 0
            ]
            up, across = ((2 * np.arange(m) + 1) * len(leaves) // (2 * m) for m in (height, width))
            image = colours[up[::-1]].take(across, axis=1).view(np.uint8).reshape(height, width, 4)
            self._drawn = (self.source, width, height), image
        context = renderer.new_gc()
        renderer.draw_image(context, round(left), round(bottom), self._drawn[1])
        context.restore()


class HeatmapPanel(Panel):
    """Data coordinates are positions in the tree's order."""

    margins = (20, 22, 56, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.set(xticks=[], yticks=[], aspect="equal")
        ax.spines[:].set_visible(False)
        self.set_backdrop(title="How often pairs are joined")
        self.set_backdrop(xlabel="points in tree order", ylabel="clusters")
        self.add_colour_bar(SHADES, "co-association", _GAMMA)
        self._cells = self.add_live(_Cells())
        self._bands = Series(self, coloured, linewidth=5, solid_capstyle="butt")
        self._marks = self.add_line(color=ALERT, linewidth=4, solid_capstyle="projecting")
        self._boxes = self.add_line(color=ALERT, linewidth=1.2)

    def update(
        self, block: Block, tree: Tree, labels: Ints, styles: Ints, selection: Ints | None = None
    ) -> None:
        n = tree.n_leaves
        edge, middle = _BAND * n, _BAND * n * 0.55
        self.set_backdrop(xlim=(-edge, n + edge), ylim=(n + edge, -edge))
        self._cells.source = block, tree

        bounds = tree.boundaries(len(styles))
        a, b, looks = bounds[:-1], bounds[1:], styles[labels[tree.order[bounds[:-1]]]]
        bands = [strokes((a, -middle), (b, -middle)), strokes((-middle, a), (-middle, b))]
        self._bands.set(np.concatenate(bands), np.tile(looks, 2))

        a, b = runs(np.isin(tree.order, [] if selection is None else selection))
        far = n + middle
        marks = [strokes((a, far), (b, far)), strokes((far, a), (far, b))]
        self._marks.set_data(np.concatenate(marks).reshape(-1, 2).T)
        self._boxes.set_data(strokes((a, a), (b, a), (b, b), (a, b), (a, a)).reshape(-1, 2).T)
        self.description = (
            f"Heatmap of the co-association of {plural(n, 'point')} in tree order, with "
            f"{plural(len(styles), 'cluster')} as blocks on the diagonal."
        )


def coassociation(
    C: Any, Z: Any = None, n_clusters: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """The co-association of a fitted ``EAC`` or a ``Result``, or an (n, n) matrix ``C``.

    A matrix is ordered by the linkage matrix ``Z``, or else by average linkage on 1 − C.
    """
    result = getattr(C, "result_", C)
    if hasattr(result, "evidence"):
        block, k = result.evidence.block, n_clusters or result.n_clusters
        tree = result.tree if Z is None else Tree(Z)
    else:
        (block, tree), k = _from_matrix(np.asarray(C, dtype=float), Z), n_clusters or 1
    labels = cut_tree(tree, k).labels
    panel = HeatmapPanel(axes_or_new(ax, 420, 360))
    panel.update(block, tree, labels, cluster_styles(labels))
    return panel.ax


def _from_matrix(C: Floats, Z: Any) -> tuple[Block, Tree]:
    if C.ndim != 2 or len(C) != C.shape[1] or not ((C >= -1e-9) & (C <= 1 + 1e-9)).all():
        raise ValueError("A co-association is a square matrix of values from 0 to 1.")
    tree = Tree(linkage(squareform(1 - C.clip(0, 1), checks=False), "average") if Z is None else Z)
    if tree.n_leaves != len(C):
        raise ValueError(f"The tree has {tree.n_leaves} leaves but the matrix has {len(C)} rows.")
    return lambda rows, columns: C[np.ix_(rows, columns)], tree
