"""The confusion matrix of clusters against true classes, with the size of each cluster."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.analysis import confusion as analysis
from eac_widgets.plots.base.cells import headings, shaded_cells
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.marks import Points, Texts
from eac_widgets.plots.base.style import axes_or_new

_MOST_SHOWN = 12


def confusion_chart(
    labels: Any,
    true_labels: Any,
    class_names: tuple[str, ...] = (),
    styles: Ints | None = None,
    names: dict[int, str] | None = None,
) -> Chart:
    """With ``styles``, each cluster is marked as in the other panels. ``names`` go by number."""
    found = analysis.confusion(labels, true_labels, class_names)
    pairs = zip(found.clusters.tolist(), found.cluster_names, strict=True)
    counts, row_names = _lumped(found.counts, tuple((names or {}).get(*pair) for pair in pairs))
    by_class, column_names = _lumped(counts.T, found.class_names)
    counts, (width, height) = by_class.T, by_class.shape
    sizes, middles = counts.sum(axis=1), np.arange(height) + 0.5

    matched = found.matches[:height, None] == np.arange(width)
    matched[-1] &= height == len(found.counts)
    matched[:, -1] &= width == len(found.class_names)
    marks = shaded_cells(counts.astype(str), counts / sizes[:, None], matched)
    beside = np.column_stack([np.full(height, width + 0.5), middles])
    marks.append(Texts(beside, list(map(str, sizes)), (0.9, 1)))
    left = -0.06 * (width + 1) * (styles is not None)
    if styles is not None:
        clusters = found.clusters[: height - (height < len(found.counts))]
        marked = np.flatnonzero(clusters >= 0)
        places = np.column_stack([np.full(len(marked), left / 2), middles[marked]])
        marks.append(Points(places, 8, styles=styles[clusters[marked]]))

    title = f"{found.accuracy:.1%} in the matched cells (boxed)"
    title = "No point has a class" if np.isnan(found.accuracy) else title
    held = (f"{name} holds {row.tolist()}" for name, row in zip(row_names, counts, strict=True))
    columns = [*(shorten(name, max(3, 44 // (width + 1))) for name in column_names), "size"]
    return Chart(
        title,
        f"Confusion matrix. {title}. Of the classes {', '.join(column_names)}, "
        f"cluster {'; cluster '.join(held)}.",
        Axis((left, width + 1), "true class (shade: share of the cluster)", headings(columns)),
        Axis((height, 0), "cluster", headings([shorten(name, 14) for name in row_names])),
        marks,
        frame="none",
    )


def _lumped(counts: Ints, names: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """The first rows, and one for the sum of those that there is no room for."""
    if len(counts) <= _MOST_SHOWN:
        return counts, names
    kept = _MOST_SHOWN - 1
    lumped = np.vstack([counts[:kept], counts[kept:].sum(axis=0)])
    return lumped, (*names[:kept], f"+{len(names) - kept}")


def confusion(
    labels: Any,
    true_labels: Any,
    class_names: tuple[str, ...] = (),
    styles: Ints | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw how many points of each true class each cluster holds, and the cluster's size.

    The cells where a cluster meets its matched class are boxed. Of more than 12 rows or columns,
    the last ones are summed.

    Parameters
    ----------
    labels, true_labels, class_names
        As in :func:`eac_widgets.confusion`.
    styles : (n_clusters,) int, optional
        Marks each cluster with the colour at this position in the palette.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("iris")
    >>> ax = ew.plots.confusion(ew.cut(ew.agnes(X, linkage="ward"), 3), y)
    """
    return draw(confusion_chart(labels, true_labels, class_names, styles), axes_or_new(ax))
