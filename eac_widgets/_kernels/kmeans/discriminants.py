"""Linear discriminants: k-means in the metric of the clusters' shared covariance."""

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import transposed_tiles
from eac_widgets._support.arrays import Floats, Ints

_SHRINKAGE = 0.3
"""Towards the diagonal, as correlations within clusters are estimated roughly."""


def refine_by_discriminants(points: Floats, labels: Ints, rounds: int) -> None:
    """Move each of the centred (n, d) points to the cluster whose discriminant is highest there.

    ``labels`` is (n_partitions, n), and is overwritten. Negative ones stay.
    """
    tiles, scatter = transposed_tiles(points), points.T @ points
    moving = np.arange(len(labels))
    for _ in range(rounds):
        before = labels[moving]
        after = before.copy()
        _discriminate(tiles, _fit(points, scatter, before), after)
        labels[moving] = after
        moving = moving[(after != before).any(axis=1)]
        if not len(moving):
            break


def _fit(points: Floats, scatter: Floats, labels: Ints) -> Floats:
    """(n_partitions, k, d + 1) each cluster's weights and intercept, which is −∞ if it is empty."""
    d, k = points.shape[1], int(labels.max()) + 1
    means, sizes = np.zeros((len(labels), k, d)), np.zeros((len(labels), k))
    within = np.tile(scatter, (len(labels), 1, 1))
    _summarise(points, labels, means, sizes, within)
    spreads = _SHRINKAGE * np.abs(within.diagonal(axis1=1, axis2=2))
    spreads += 1e-6 * scatter.diagonal() + 1e-300
    within = (1 - _SHRINKAGE) * within + spreads[:, None] * np.eye(d)
    weights = means @ np.linalg.inv(within)
    intercepts = np.where(sizes > 0, -(weights * means).sum(axis=2) / 2, -np.inf)
    return np.concatenate([weights, intercepts[..., None]], axis=2)


@kernel
def _summarise(points: Floats, labels: Ints, means: Floats, sizes: Floats, scatter: Floats) -> None:
    """Find the means and sizes, and take from the total scatter what is not within clusters."""
    n, d = points.shape
    for p in range(len(labels)):
        for i in range(n):
            c = labels[p, i]
            if c >= 0:
                sizes[p, c] += 1
                for f in range(d):
                    means[p, c, f] += points[i, f]
            else:
                _subtract_outer(scatter[p], points[i], 1.0)
        for c in range(sizes.shape[1]):
            if sizes[p, c]:
                for f in range(d):
                    means[p, c, f] /= sizes[p, c]
                _subtract_outer(scatter[p], means[p, c], sizes[p, c])


@subroutine
def _subtract_outer(matrix: Floats, vector: Floats, weight: float) -> None:
    for f in range(len(vector)):
        for g in range(len(vector)):
            matrix[f, g] -= weight * vector[f] * vector[g]


@kernel
def _discriminate(tiles: Floats, discriminants: Floats, labels: Ints) -> None:
    d, n = tiles.shape[1], labels.shape[1]
    for p in range(len(labels)):
        planes, k = discriminants[p], discriminants.shape[1]
        while k > 1 and planes[k - 1, d] == -np.inf:
            k -= 1
        for t in range(len(tiles)):
            highest, best = simd.fill(tiles, -np.inf), simd.fill(tiles, 0)
            for c in range(k):
                score = simd.fill(tiles, planes[c, d])
                for f in range(d):
                    column = simd.load(tiles, (t * d + f) * WIDTH)
                    score = simd.add_product(score, column, simd.fill(tiles, planes[c, f]))
                best = simd.where_less(highest, score, simd.fill(tiles, c), best)
                highest = simd.where_less(highest, score, score, highest)
            for lane in range(min(WIDTH, n - t * WIDTH)):
                if labels[p, t * WIDTH + lane] >= 0:
                    labels[p, t * WIDTH + lane] = simd.lane(best, lane)
