"""Each cluster's mean on the features that tell the clusters apart."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.analysis.profiles import Profiles, profile_clusters
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.cuts import cluster_keys
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Points, Strokes
from eac_widgets.plots.base.style import FAINT, MUTED, axes_or_new, cluster_styles

_MOST_FEATURES = 8
_MOST_CLUSTERS = 8


def profile_chart(profiles: Profiles, styles: Ints) -> Chart:
    """``styles`` has a style for each of the profiles' clusters."""
    clusters = np.sort(np.argsort(-profiles.sizes, kind="stable")[:_MOST_CLUSTERS])
    features = _telling_features(profiles, clusters)
    contrasts = profiles.contrasts[np.ix_(clusters, features)]
    offsets = 0.75 * ((np.arange(len(clusters)) + 0.5) / len(clusters) - 0.5)
    x, y = contrasts.ravel(), (offsets[:, None] + np.arange(len(features))).ravel()
    looks, reach = np.repeat(styles[clusters], len(features)), np.ceil(1.08 * abs(x).max()) or 1.0
    names = [profiles.features[j] for j in features]
    entries = (f"{shorten(profiles.clusters[i], 14)} ({profiles.sizes[i]:,})" for i in clusters)
    which = "each cluster" if len(clusters) == len(styles) else f"the {len(clusters)} largest"
    described = (
        f"Cluster {profiles.clusters[i]} stands out most in {names[j]}, by {row[j]:+.1f} "
        "standard deviations."
        for i, row, j in zip(clusters, contrasts, np.abs(contrasts).argmax(1), strict=True)
    )
    rules, limits = np.arange(len(names) - 1) + 0.5, (len(names) - 0.5, -0.5)
    return Chart(
        f"What sets {which} apart",
        f"Cluster profiles. {' '.join(described)}",
        Axis((-reach, reach), "standard deviations from the mean"),
        Axis(limits, ticks=[(i, shorten(name, 18)) for i, name in enumerate(names)]),
        [
            Strokes(paths((-reach, rules), (reach, rules)), 0.7, colour=FAINT),
            Strokes(paths((0, limits[0]), (0, limits[1])), colour=MUTED),
            Strokes(paths((0, y), (x, y)), 1.6, styles=looks),
            Points(np.column_stack([x, y]), 8, styles=looks),
        ],
        note="cluster (rows)",
        legend=cluster_keys(entries, styles[clusters]),
    )


def _telling_features(profiles: Profiles, clusters: Ints) -> Ints:
    """Each cluster's own strongest feature, then those that separate all clusters best."""
    merit = profiles.explained.copy()
    merit[np.abs(profiles.contrasts[clusters]).argmax(axis=1)] += 1
    chosen = np.argsort(-merit, kind="stable")[:_MOST_FEATURES]
    return chosen[np.argsort(-profiles.explained[chosen], kind="stable")]


def profiles(X: Any, labels: Any, *, ax: Axes | None = None) -> Axes:
    """Draw how far each cluster's means lie from the overall ones, in standard deviations.

    It shows the 8 largest clusters, on the 8 features that best tell them apart.

    Parameters
    ----------
    X, labels
        As in :func:`~eac_widgets.profile_clusters`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("wine")
    >>> ax = ew.plots.profiles(X, y)
    """
    found = profile_clusters(X, labels)
    styles = cluster_styles(np.repeat(np.arange(len(found.sizes)), found.sizes))
    return draw(profile_chart(found, styles), axes_or_new(ax, 520))
