"""The co-association heatmap, in the tree's order, with a band for each cluster."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.core.cut import cut_tree
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.chart import Axis, ByK, Chart, ColourBar
from eac_widgets.plots.base.cuts import Cursor, cuts_of
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.fitted import result_of
from eac_widgets.plots.base.geometry import thin
from eac_widgets.plots.base.marks import Bands, Matrix
from eac_widgets.plots.base.style import ALERT, SHADES, axes_or_new, colours_of

Block = Callable[[Ints, Ints], Floats]
"""Gives the part of a co-association matrix at some rows and columns."""
COARSE, FINE = 240, 800
"""The most rows and columns in a first picture, and in one that is zoomed or printed."""
_CODES = 255
_BAR = colours_of(SHADES(np.linspace(0, 1, 48)))
_TYPICAL_SHADE = 0.4
_SPARSE = 0.3
"""With votes for less than this share of the pairs, the clusters' blocks are tinted."""


def heatmap_chart(block: Block, tree: Tree, votes: int | None = None, most: int = COARSE) -> Chart:
    """``votes`` is the number of partitions, if every co-association is a count divided by it."""
    n = tree.n_leaves
    counted = votes if votes and votes <= _CODES else None
    if counted:
        values = np.arange(counted + 1) / counted
        readings = [
            f"{i} of {counted} votes, co-association {i / counted:.2f}" for i in range(counted + 1)
        ]
    else:  # Codes are closer near 0, where weighted votes lie.
        values = np.linspace(0, 1, _CODES + 1) ** 3
        readings = [f"co-association about {value:.2g}" for value in values.tolist()]

    def coded(window: tuple[int, int, int, int], most: int) -> tuple[Any, Ints, Ints]:
        columns, rows = (a + thin(b - a, most) for a, b in (window[:2], window[2:]))
        shares = block(tree.order[rows], tree.order[columns]).clip(0, 1)
        codes = shares * counted if counted else _CODES * np.cbrt(shares)
        return (codes + 0.5).astype(np.uint8), rows, columns

    whole = (0, n, 0, n)
    first = coded(whole, most)
    counts = np.bincount(first[0].ravel(), minlength=len(values))
    sparse = bool(counts[1:].sum() < _SPARSE * counts.sum())
    power = _power(values, counts, 0.3 if sparse else 0.7)
    palette = colours_of(SHADES(values**power))

    def detail(left: int, right: int, top: int, bottom: int) -> Matrix:
        window = whole if n <= FINE else (max(left, 0), min(right, n), max(top, 0), min(bottom, n))
        return Matrix(*coded(window, FINE), window, readings, palette=palette)

    ticks = [0, *([0.01] if power < 0.35 else []), 0.1, *([0.5] if power > 0.3 else []), 1]
    described = ByK({1: "1 cluster"}, "{k} clusters").within(
        f"Heatmap of the co-association of {plural(n, 'point')} in tree order, with ",
        " as blocks on the diagonal.",
    )
    return Chart(
        "How often pairs are joined",
        described,
        Axis((0, n), "points in tree order", (), tree_order=True),
        Axis((n, 0), "", (), tree_order=True),
        [
            Matrix(*first, whole, readings, palette=palette),
            Bands("diagonal", tint=0.16 * sparse),
            *(Bands("top"), Bands("left")),
            Bands("diagonal", "selection", colour=ALERT),
            Bands("bottom", "selection", colour=ALERT),
            Bands("right", "selection", colour=ALERT),
        ],
        colour_bar=ColourBar("co-association", _BAR, [(at**power, f"{at:g}") for at in ticks]),
        aspect="square",
        frame="none",
        detail=detail if most < min(n, FINE) else None,
    )


def _power(values: Floats, counts: Ints, quantile: float) -> float:
    """The power of the co-association that gives this quantile of the links a middling shade."""
    so_far = np.cumsum(counts[1:])
    weak = min(values[1 + np.searchsorted(so_far, quantile * so_far[-1])], 0.5)
    # In steps, so that the scale keeps still while a slider moves.
    return float(np.clip(round(np.log(_TYPICAL_SHADE) / np.log(weak), 1), 0.2, 0.5))


def coassociation(
    C: Any, Z: Any = None, n_clusters: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the co-association as a heatmap in the tree's order, with the clusters marked.

    Of more than 800 rows, an evenly spaced 800 are drawn.

    Parameters
    ----------
    C : EAC, Result or (n, n) array
        A fitted estimator, a result, or a matrix of values from 0 to 1.
    Z : (n - 1, 4) array, optional
        The linkage matrix that orders the rows. By default the fitted tree, or for a matrix,
        average linkage on 1 − C.
    n_clusters : int, optional
        How many clusters to mark. By default the fitted number, or for a matrix, one.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> model = ew.EAC(random_state=0).fit(X)
    >>> ax = ew.plots.coassociation(model)
    >>> ax = ew.plots.coassociation(model.coassociation_, model.linkage_matrix_, 3)
    """
    result = result_of(C)
    if hasattr(result, "evidence"):
        block, k = result.evidence.block, n_clusters or result.n_clusters
        tree = result.tree if Z is None else Tree(Z)
    else:
        (block, tree), k = _from_matrix(np.asarray(C, dtype=float), Z), n_clusters or 1
    cuts = cuts_of(tree, cut_tree(tree, k).labels)
    return draw(heatmap_chart(block, tree, most=FINE), axes_or_new(ax, 420, 360), cuts, Cursor(k))


def _from_matrix(C: Floats, Z: Any) -> tuple[Block, Tree]:
    if C.ndim != 2 or len(C) != C.shape[1] or not ((C >= -1e-9) & (C <= 1 + 1e-9)).all():
        raise ValueError("A co-association is a square matrix of values from 0 to 1.")
    tree = Tree(linkage(squareform(1 - C.clip(0, 1), checks=False), "average") if Z is None else Z)
    if tree.n_leaves != len(C):
        raise ValueError(f"The tree has {tree.n_leaves} leaves but the matrix has {len(C)} rows.")
    return lambda rows, columns: C[np.ix_(rows, columns)], tree
