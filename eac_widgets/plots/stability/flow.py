"""How the consensus clusters split and mix from each k to the next."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.style import axes_or_new, cluster_styles, colour_of, style_axes

if TYPE_CHECKING:
    from eac_widgets.analysis.stability.stable_k import Stability

_HALF_BAR = 0.14
_GAPS = 0.15
"""The share of the height that parts the clusters at the largest k."""


def assignment_flow(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """Draw how the consensus clusters split and mix from each k to the next.

    Each cluster is a bar, and a ribbon joins two clusters that share rows.

    Parameters
    ----------
    stability : Stability
        From :func:`~eac_widgets.stability`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.assignment_flow(ew.stability(X, (2, 5), n_references=0))
    """
    ax, ks = axes_or_new(ax), stability.table["k"].tolist()
    style_axes(ax, "Where rows go as k grows", "number of clusters, k", "rows, by cluster")
    columns = _in_flow_order(stability.labels.to_numpy().T)
    n, styles = len(columns[0]), cluster_styles(columns[0])
    gap, shapes, colours = _GAPS * n / ks[-1], [], []
    for i, (k, labels) in enumerate(zip(ks, columns, strict=True)):
        if i:
            ribbons, sources = _ribbons(columns[i - 1], labels, k, gap)
            look = [colour_of(style) for style in styles[sources]]
            ax.add_collection(PolyCollection(list(ribbons), facecolors=look, alpha=0.45, lw=0))
            styles = cluster_styles(labels, (columns[i - 1], styles))
        sizes = np.bincount(labels)
        low = _starts(sizes, np.arange(len(sizes)), gap)
        left, right, high = k - _HALF_BAR, k + _HALF_BAR, low + sizes
        shapes += list(paths((left, low), (left, high), (right, high), (right, low)))
        colours += [colour_of(style) for style in styles]
    ax.add_collection(PolyCollection(shapes, facecolors=colours, lw=0))
    reach = (1 + _GAPS) * n / 2
    ax.set(xlim=(ks[0] - 0.4, ks[-1] + 0.4), ylim=(reach, -reach), yticks=[])
    ax.xaxis.set_major_locator(MaxNLocator(9, integer=True, min_n_ticks=1))
    ax.spines["left"].set_visible(False)
    return ax


def _in_flow_order(columns: Ints) -> list[Ints]:
    """Number each k's clusters by where their rows were before, so that few ribbons cross."""
    ordered = [columns[0]]
    for labels in columns[1:]:
        places = np.bincount(labels, ordered[-1]) / np.bincount(labels)
        ordered.append(places.argsort(kind="stable").argsort()[labels])
    return ordered


def _starts(sizes: Ints, clusters: Ints, gap: float) -> Floats:
    """Where bands of these sizes start, stacked around 0 with a gap between their clusters."""
    starts: Floats = np.cumsum(sizes) - sizes + gap * clusters
    return starts - float(starts[-1] + sizes[-1]) / 2


def _ribbons(before: Ints, after: Ints, k: int, gap: float) -> tuple[Floats, Ints]:
    """(m, corners, 2) outlines from k - 1 to k, and the cluster that each one leaves."""
    (sources, targets), sizes = np.unique([before, after], axis=1, return_counts=True)
    arriving = np.lexsort((sources, targets))
    starts, ends = _starts(sizes, sources, gap), np.empty(len(sizes))
    ends[arriving] = _starts(sizes[arriving], targets[arriving], gap)
    t = np.linspace(0, 1, 12)
    x = k - 1 + _HALF_BAR + t * (1 - 2 * _HALF_BAR)
    edge = starts[:, None] + (ends - starts)[:, None] * t**2 * (3 - 2 * t)
    y = np.hstack([edge, edge[:, ::-1] + sizes[:, None]])
    return np.stack(np.broadcast_arrays(np.append(x, x[::-1]), y), axis=-1), sources
