"""Three tests against one cloud. Each gives 1 where about 1 in 100 such clouds would."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import chdtrc, ndtri
from sklearn.metrics import pairwise_distances_argmin_min

from eac_widgets._kernels.tiles import MANY_FEATURES
from eac_widgets._support.arrays import Floats
from eac_widgets._support.memo import Memo
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.work import Work
from eac_widgets.core.gaps import NeighbourGraph, least_size
from eac_widgets.core.partitions import EnsemblePlan

_CENTRES = (2, 3, 4, 6, 9, 14, 20)
_MOST_GROUPS, _MOST_MEASURED, _BORDER_ROWS = 3, 2500, 64


def lopsidedness(shape: Floats) -> float:
    """Hotelling's test that the third moments of centred points are 0, as symmetry has them."""
    n, d = shape.shape
    triples = np.array(list(combinations_with_replacement(range(d), 3)))

    def cubes(points: Floats) -> Floats:
        # Far rows are drawn in, so that a few cannot decide.
        near = points / np.sqrt(1 + np.square(points).sum(axis=1, keepdims=True) / (2 * d))
        return np.asarray(near[:, triples].prod(axis=2))

    # The centre is an estimate too, and these slopes take its error out.
    slopes = [
        (cubes(shape + step) - cubes(shape - step)).mean(axis=0) / 0.2 for step in np.eye(d) / 10
    ]
    moments = cubes(shape) - shape @ np.array(slopes)
    mean = moments.mean(axis=0)
    statistic = n * mean @ np.linalg.pinv(moments.T @ moments / n) @ mean
    return float(-ndtri(max(chdtrc(len(triples), statistic), 1e-99)) / 2.35)


def valley_evidence(shape: Floats) -> float:
    """How much emptier it is halfway between two k-means centres than at both."""
    points, n = np.ascontiguousarray(shape[:, :2]), len(shape)
    ks = np.array([k for k in _CENTRES if k <= max(n / 15, min(n, 2))])
    plan, deepest = EnsemblePlan((2, 2), "k-means++", 10, 0), 0.0
    for labels in plan.kmeans(points, ks, ks.astype(np.uint64), Work(Memo(), 1)):
        members = labels == np.unique(labels)[:, None]
        centres = members @ points / members.sum(axis=1, keepdims=True)
        squares = cdist(centres, centres, "sqeuclidean")
        # Of many centres, only those pairs with no third in the circle between them.
        paired = (len(centres) <= 6) | ((squares[:, None] + squares).min(axis=2) >= squares)
        a, b = np.nonzero(np.triu(paired, 1))
        at_a, at_b, between = (
            np.exp(-12 * cdist(points, probes, "sqeuclidean") / squares[a, b])
            for probes in (centres[a], centres[b], (centres[a] + centres[b]) / 2)
        )
        drops = np.array([at_a - between, at_b - between])
        scores = drops.sum(axis=1) / np.sqrt(np.square(drops).sum(axis=1) + 1)
        deepest = max(deepest, scores.min(axis=0).max(initial=0.0))
    return float(deepest / (1.08 + np.log(n) / 4))  # More rows bring more pairs to choose from.


def gap_evidence(points: Floats, graph: NeighbourGraph) -> float:
    """How unlikely the empty space is around the largest groups that neighbours hold together."""
    n, least, widest = len(points), least_size(len(points)), 0.0
    chance = 3.9 * (np.log(n) + 2.3) / (1 + (5 / n) ** 2)  # Fitted to draws of single clouds.
    for groups in graph.islands():
        sizes = np.bincount(groups)
        large = np.flatnonzero(sizes >= max(least, 2))
        if len(large) > 1:
            counted, largest = np.isin(groups, large), large[np.argsort(-sizes[large])]
            sides = [
                _emptiness(points[groups == group], points[counted & (groups != group)], least)
                for group in largest[:_MOST_GROUPS]
            ]
            # A cloud's edge towards scattered outliers is abrupt from one side only.
            widest = max(widest, np.minimum(sides, 1.5 * sorted(sides)[-2]).sum() / chance)
        if widest > 2:
            break
    return float(widest)


def _emptiness(group: Floats, others: Floats, least: int) -> float:
    """−log of the chance of the gap g to ``others``, if the rows beside it went on as they are.

    With j rows within a depth t of the border, that chance is (1 + g / t) ** −j.
    """
    rows = group[sample_rows(len(group), _MOST_MEASURED)]
    if group.shape[1] < MANY_FEATURES:
        # Far rows are slow to look up, and only those on the border count.
        tree = KDTree(others, balanced_tree=False, compact_nodes=False)
        to_some = cdist(rows, others[tree.query(rows[:: 1 + len(rows) // 16])[1]]).min(axis=1)
        reach = np.sort(to_some)[:_BORDER_ROWS][-1]
        distances = tree.query(rows, distance_upper_bound=1.001 * reach + 1e-99)[0]
    else:
        distances = pairwise_distances_argmin_min(rows, others)[1]
    border, gap = np.argsort(distances)[:_BORDER_ROWS], distances.min()
    # No depth is less than the rows' own spacing, and only a gap wider than that counts.
    spacings = np.partition(cdist(rows[border], group), least - 1, axis=1)[:, least - 1]
    depths = np.sort(np.maximum(distances[border] - gap, spacings))
    depths = np.maximum(depths[depths < gap], 1e-9 * gap)
    return float((np.arange(1, len(depths) + 1) * np.log1p(gap / depths)).max(initial=0.0))
