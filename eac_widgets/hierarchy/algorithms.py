"""Hierarchical clustering of data: AGNES merges from the points up, DIANA splits down."""

from typing import Any

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource
from eac_widgets._kernels.linkage.divisive import SPLINTER_RULES, Division, divide
from eac_widgets._kernels.linkage.point_sources import Points, tabulate
from eac_widgets._kernels.linkage.trees import division_matrix, link, link_centroids
from eac_widgets._support.arrays import Floats
from eac_widgets._support.checks import MAX_LEAVES, check_choice
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.hierarchy.metrics import METRICS, Dissimilarity, Metric, dissimilarity

CLUSTER_DISTANCES = (
    "single",
    "complete",
    "average",
    "weighted",
    "mean-squared",
    "centroid",
    "ward",
)
BY_CENTROIDS = ("centroid", "ward")
MAX_POINTS = 200_000
"""The limit where no distances are stored. Time still grows with the square."""
# From this many features on, a table of the distances is quicker than measuring each row.
_WIDE_TO_MERGE, _WIDE_TO_DIVIDE = 48, 24


def agnes(
    X: Any,
    linkage: str = "average",
    metric: Metric = "euclidean",
    *,
    progress: Progress = no_progress,
) -> Floats:
    """Build a tree by merging the two closest clusters until one is left (AGNES).

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        With ``metric="precomputed"``, the (n, n) distances or SciPy's condensed form of them. The
        limit is 20,000 rows, or 200,000 for single, centroid and Ward linkage on points with a
        named metric.
    linkage : str, default "average"
        The distance between two clusters, over the pairs with a point in each: the smallest
        (``"single"``), the largest (``"complete"``), the mean (``"average"``) or the mean square
        (``"mean-squared"``). ``"weighted"`` is the mean of the distances of a cluster's two
        parts, whatever their sizes. ``"centroid"`` is the distance between the means, and
        ``"ward"`` is √(2 × the rise in the sum of squares); these two are Euclidean only.
    metric : str or callable, default "euclidean"
        ``"euclidean"``, ``"manhattan"``, ``"cosine"``, ``"correlation"`` (1 − Pearson's r between
        two rows), ``"spearman"`` (the same on their ranks) or ``"precomputed"``. A callable takes
        two rows and returns their distance.
    progress : callable, optional
        Called as ``progress(stage, share)`` with a text and a number from 0 to 1. It can stop the
        work by raising.

    Returns
    -------
    (n_samples - 1, 4) float
        The tree, in SciPy's format. Under ``"centroid"`` a height can be below the one before.

    References
    ----------
    Kaufman and Rousseeuw, "Finding Groups in Data", 1990.

    Examples
    --------
    >>> Z = ew.agnes([[0], [2], [7], [15]], linkage="complete")
    >>> Z[:, 2].tolist()
    [2.0, 7.0, 15.0]
    """
    check_linkage(linkage, metric)
    if linkage in ("single", *BY_CENTROIDS) and metric in METRICS and metric != "precomputed":
        distances = dissimilarity(X, metric, MAX_POINTS, ", even with none stored")
    else:
        why = f". Single, centroid and Ward linkage on points take up to {MAX_POINTS:,}"
        distances = dissimilarity(X, metric, MAX_LEAVES, why)
    return agglomerate(distances, linkage, progress)


def diana(
    X: Any,
    metric: Metric = "euclidean",
    splinter: str = "average",
    *,
    progress: Progress = no_progress,
) -> Floats:
    """Build a tree by splitting the cluster of the largest diameter until only points are left.

    This is divisive analysis (DIANA). The point that is farthest from the rest on average starts a
    splinter group, and others move over to it one at a time. The last point always stays.

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        At most 20,000 rows, or their distances as in :func:`agnes`.
    metric : str or callable, default "euclidean"
        As in :func:`agnes`.
    splinter : {"average", "nearest"}, default "average"
        ``"average"`` (Kaufman and Rousseeuw) moves a point over if it is nearer to the splinter
        group than to the rest on average, the clearest case first. ``"nearest"`` moves a point
        if its nearest splinter point is no farther than its nearest remaining point, the nearest
        first.
    progress : callable, optional
        As in :func:`agnes`.

    Returns
    -------
    (n_samples - 1, 4) float
        The tree, in SciPy's format. Its heights are the diameters of the clusters that were split.

    References
    ----------
    Kaufman and Rousseeuw, "Finding Groups in Data", 1990.

    Examples
    --------
    >>> Z = ew.diana([[0], [2], [12], [15]])
    >>> Z[:, 2].tolist(), ew.cut(Z, n_clusters=2).tolist()
    ([2.0, 3.0, 15.0], [0, 0, 1, 1])
    """
    check_choice("splinter", splinter, SPLINTER_RULES)
    return division_matrix(split_up(dissimilarity(X, metric, MAX_LEAVES), splinter, progress))


def check_linkage(linkage: str, metric: Metric) -> None:
    check_choice("linkage", linkage, CLUSTER_DISTANCES)
    if linkage in BY_CENTROIDS and metric != "euclidean":
        reason = (
            "A table of distances has no centroids: pass the points"
            if metric == "precomputed"
            else "A mean is a cluster's centre only under Euclidean distance: use that"
        )
        raise ValueError(
            f"linkage={linkage!r} measures between centroids, so it cannot go with "
            f"metric={getattr(metric, '__name__', metric)!r}. {reason}, or choose a linkage "
            "such as 'average'."
        )


def agglomerate(distances: Dissimilarity, linkage: str, progress: Progress = no_progress) -> Floats:
    """``agnes`` on checked input."""
    if linkage in BY_CENTROIDS:
        Z = link_centroids(distances.values, linkage == "ward", progress)
    elif linkage == "single":
        Z = link(distances.source(), linkage, progress=progress)
    elif linkage == "mean-squared":
        source = _quickest(distances.source(2), _WIDE_TO_MERGE, progress)
        Z = link(source, "average", distances.scale, progress)
    else:
        source = _quickest(distances.source(), _WIDE_TO_MERGE, progress)
        Z = link(source, linkage, progress=progress)
    Z[:, 2] /= distances.scale
    return Z


def split_up(
    distances: Dissimilarity,
    splinter: str,
    progress: Progress = no_progress,
    with_moves: bool = False,
) -> Division:
    """``diana`` on checked input, if asked with the order in which each splinter group grew."""
    source = _quickest(distances.source(), _WIDE_TO_DIVIDE, progress)
    division = divide(source, splinter, progress, with_moves)
    return division._replace(diameters=np.divide(division.diameters, distances.scale))


def _quickest(source: DistanceSource, wide: int, progress: Progress) -> DistanceSource:
    if isinstance(source, Points) and source.points.shape[1] >= wide:
        return tabulate(source, progress)
    return source
