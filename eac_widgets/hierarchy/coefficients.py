"""How much structure a tree has found, and how faithful it is to the distances."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eac_widgets._kernels.linkage.cophenetic import sum_pairs
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._support.checks import MAX_LEAVES
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.tree import ROUNDING, Tree
from eac_widgets.hierarchy.algorithms import MAX_POINTS
from eac_widgets.hierarchy.metrics import Dissimilarity, Metric, dissimilarity


def agglomerative_coefficient(Z: ArrayLike) -> float:
    """Measure the structure in a tree by how early its points join a cluster.

    It is the mean over points of 1 − (height of the point's first merge) ÷ (greatest height). It
    grows with the number of points, so compare it only between data of like size.

    Parameters
    ----------
    Z : (n_samples - 1, 4) array
        A linkage matrix, as from :func:`agnes`.

    Returns
    -------
    float
        From 0 to 1, where 1 is tight clusters far apart. NaN if no height is above 0.

    Examples
    --------
    >>> Z = ew.agnes([[0], [1], [9], [10]], linkage="complete")
    >>> round(ew.agglomerative_coefficient(Z), 2)
    0.9
    """
    tree = Tree(Z)
    heights, leaves = tree.linkage_matrix[:, 2], (tree.children < tree.n_leaves).sum(axis=1)
    top = heights.max(initial=0.0)
    return float(1 - heights @ leaves / (top * tree.n_leaves)) if top > 0 else np.nan


def divisive_coefficient(Z: ArrayLike) -> float:
    """Measure the structure in DIANA's tree by how late its points are split off.

    It is the mean over points of 1 − (diameter of the point's last cluster) ÷ (diameter of all).
    DIANA's heights are diameters, so this equals :func:`agglomerative_coefficient` of its tree.

    Parameters
    ----------
    Z : (n_samples - 1, 4) array
        A linkage matrix from :func:`diana`.

    Returns
    -------
    float
        From 0 to 1, where 1 is tight clusters far apart. NaN if no height is above 0.

    Examples
    --------
    >>> round(ew.divisive_coefficient(ew.diana([[0], [1], [9], [10]])), 2)
    0.9
    """
    return agglomerative_coefficient(Z)


def cophenetic_correlation(
    Z: ArrayLike, X: Any, metric: Metric = "euclidean", *, progress: Progress = no_progress
) -> float:
    """Measure how faithful a tree is to the distances between its points.

    It is Pearson's correlation, over all pairs, of their distance with the height where they join.

    Parameters
    ----------
    Z : (n_samples - 1, 4) array
        A linkage matrix.
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        The tree's points, or their distances as in :func:`agnes`.
    metric, progress : optional
        As in :func:`agnes`.

    Returns
    -------
    float
        From -1 to 1. NaN if the distances or the heights are all equal.

    Examples
    --------
    >>> X = [[0], [1], [9], [10]]
    >>> round(ew.cophenetic_correlation(ew.agnes(X), X), 2)
    0.99
    """
    tree = Tree(Z)
    distances = dissimilarity(X, metric, MAX_LEAVES if callable(metric) else MAX_POINTS)
    if len(distances) != tree.n_leaves:
        raise ValueError(
            f"The tree has {tree.n_leaves:,} leaves, but the data has {len(distances):,} rows."
        )
    return tree_correlation(tree, distances, progress)


def tree_correlation(
    tree: Tree, distances: Dissimilarity, progress: Progress = no_progress
) -> float:
    """``cophenetic_correlation`` on checked input."""
    n, heights = tree.n_leaves, tree.linkage_matrix[:, 2]
    if n < 3 or np.ptp(heights) <= ROUNDING * heights.max():
        return np.nan
    pairs = tree.sizes[tree.children].prod(axis=1)
    heights = heights / np.abs(heights).max()
    heights -= np.average(heights, weights=pairs)
    merge_before = np.zeros(n, np.intp)
    merge_before[tree.starts[tree.children[:, 1]]] = np.arange(n - 1)

    # Sums around a typical distance, so that the variance is not lost in cancellation.
    typical = distances.scale * distances.between(np.arange(1), np.arange(1, n)).mean() or 1.0
    source, sums = distances.source(), np.zeros((n, 3))

    def run(rows: range) -> None:
        sum_pairs(source, tree.order, merge_before, heights, typical, rows.start, rows.stop, sums)

    run_jobs(run, batches(range(n), None, distances.values.size), None, "Correlating", progress)
    mean, square, product = sums.sum(axis=0) / pairs.sum()
    if (variance := square - mean**2) <= ROUNDING**2:
        return np.nan
    return float(
        np.clip(product / np.sqrt(variance * np.average(heights**2, weights=pairs)), -1, 1)
    )
