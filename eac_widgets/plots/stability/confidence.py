"""The confidence of each cluster."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.plots.base.fitted import result_of
from eac_widgets.plots.base.style import (
    INK,
    add_legend,
    axes_or_new,
    cluster_styles,
    colour_of,
    style_axes,
)

_MOST_BARS = 20


def cluster_confidence(
    fitted: Any,
    styles: Ints | None = None,
    names: dict[int, str] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw each cluster's mean confidence as a bar, and mark its most doubtful row.

    The least trusted cluster comes first, and at most 20 are drawn.

    Parameters
    ----------
    fitted : EAC or Result
        A fitted estimator, or a result with a tree.
    styles : (n_clusters,) int, optional
        The position of each cluster's colour in the palette. By default, the largest cluster has
        the first colour.
    names : dict, optional
        Names for the clusters, by their numbers.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> model = ew.EAC(3, random_state=0).fit(X)
    >>> ax = ew.plots.cluster_confidence(model, names={0: "seedlings"})
    """
    ax, result = axes_or_new(ax), result_of(fitted)
    means, labels = result.cluster_confidence, result.cut.labels
    styles = cluster_styles(labels) if styles is None else styles
    shown = np.argsort(means, kind="stable")[: min(_MOST_BARS, np.isfinite(means).sum())]
    title = "Confidence by cluster" if len(shown) == len(means) else "The least trusted clusters"
    style_axes(ax, title if len(shown) else "No cluster has two rows", "cluster", "mean confidence")
    places = np.arange(len(shown))
    ax.bar(places, means[shown], color=[colour_of(style) for style in styles[shown]])
    lowest = [result.leaf_confidence[labels == cluster].min() for cluster in shown]
    ax.plot(places, lowest, "v", color=INK, mec="white", mew=0.5, ms=6, label="most doubtful row")
    words = [shorten((names or {}).get(k, str(k)), 12) for k in shown.tolist()]
    crowded = len(words) * max([3, *map(len, words)]) > 40
    ax.set_xticks(places, words, rotation=90 * crowded, parse_math=False)
    ax.set(xlim=(-0.6, max(len(shown), 1) - 0.4), ylim=(-0.03, 1.2), yticks=[0, 0.5, 1])
    add_legend(ax, loc="upper right", borderaxespad=0)
    return ax
