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
    """The mean over points of 1 − (height of the point's first merge) ÷ (greatest height).

    Near 1, points join their clusters early and the clusters join late. It grows with n, so
    compare it only between data of like size. NaN if no height is above 0.
    """
    tree = Tree(Z)
    heights, leaves = tree.linkage_matrix[:, 2], (tree.children < tree.n_leaves).sum(axis=1)
    top = heights.max(initial=0.0)
    return float(1 - heights @ leaves / (top * tree.n_leaves)) if top > 0 else np.nan


def divisive_coefficient(Z: ArrayLike) -> float:
    """The mean over points of 1 − (diameter of the point's last cluster) ÷ (diameter of all).

    DIANA's heights are diameters, so on its tree this is the agglomerative coefficient's formula.
    """
    return agglomerative_coefficient(Z)


def cophenetic_correlation(
    Z: ArrayLike, X: Any, metric: Metric = "euclidean", *, progress: Progress = no_progress
) -> float:
    """Pearson's correlation, over all pairs, of their distance with the height where they join.

    ``X`` and ``metric`` are as in ``agnes``. NaN if the distances or the heights are all equal.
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
