"""The robust linkage: average linkage in which a few stray rows are not a cluster.

A split is a merge of two branches that are both large enough to be clusters, and k clusters undo
the k − 1 highest splits. Smaller branches on the way down are strays. Once they and the rows on
the borders have found their clusters, they are grafted there, so that the tree shows the result.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances

from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.linkage.trees import linkage_matrix
from eac_widgets._kernels.neighbours.nearest_rows import placed
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets.core.lifetime import LOG_FLOOR
from eac_widgets.core.tree import ROUNDING, Tree
from eac_widgets.recipes.auto import borders
from eac_widgets.recipes.auto.borders import STRAY
from eac_widgets.recipes.auto.links import softened

_SAMPLE_PER_ISLAND = 16


class Grafted(NamedTuple):
    tree: Tree
    reassigned: Bools  # (n,) the leaves that average linkage had elsewhere


def least_size(n: int) -> int:
    """The rows that make a cluster: those of a typical k-means cluster in the votes."""
    return max(isqrt(n) // 2, min(3, n // 2), 1)


def splits_of(tree: Tree, size: int) -> Ints:
    """The merges of two branches of at least ``size`` leaves each, highest first."""
    return np.flatnonzero(tree.sizes[tree.children].min(axis=1) >= size)[::-1]


def clusters_above(tree: Tree, height: float) -> int:
    """The number of clusters, strays aside, that a cut at ``height`` leaves."""
    splits = splits_of(tree, least_size(tree.n_leaves))
    return 1 + int(np.count_nonzero(splits >= tree.n_leaves - tree.clusters_at(height)))


def count_islands(tree: Tree) -> int:
    """The number of groups that share no vote with each other."""
    return 1 + int(np.count_nonzero(tree.levels >= 1 - ROUNDING))


def order_islands(tree: Tree, points: Matrix | None) -> Tree:
    """Decide the merges at height 1, where the votes are silent.

    The smallest island joins its nearest, and so on. Those too small to be clusters come last.
    """
    n, count = tree.n_leaves, count_islands(tree)
    if count <= 2:
        return tree
    bounds = tree.boundaries(count)
    by_size = np.argsort(-np.diff(bounds), kind="stable")
    starts, sizes = bounds[by_size], np.diff(bounds)[by_size]
    n_large = max(1, int(np.count_nonzero(sizes >= least_size(n))))
    gaps = np.ones((n_large, n_large))
    if points is not None and n_large > 2:
        steps = np.arange(_SAMPLE_PER_ISLAND) * sizes[:n_large, None] // _SAMPLE_PER_ISLAND
        sample = placed(points[tree.order[starts[:n_large, None] + steps].ravel()])
        gaps = pairwise_distances(sample).reshape(steps.shape * 2).min(axis=(1, 3))
    joins, weights = [], sizes[:n_large].astype(float)
    for _ in range(n_large - 1):
        small = int(weights.argmin())
        size, weights[small] = weights[small], np.inf
        near = int(np.where(weights < np.inf, gaps[small], np.inf).argmin())
        weights[near] += size
        gaps[near] = gaps[:, near] = np.minimum(gaps[near], gaps[small])
        joins.append((small, near))
    joins += [(small, 0) for small in range(n_large, count)]
    pairs = np.vstack([tree.starts[tree.children[: n - count]], starts[np.array(joins)]])
    return Tree(linkage_matrix(tree.order[pairs], tree.levels))


def unite_islands(tree: Tree, groups: Ints) -> Tree:
    """Join, just below height 1, the islands that lie in the same one of the leaves' ``groups``."""
    n, count = tree.n_leaves, count_islands(tree)
    firsts = tree.order[tree.boundaries(count)[:-1]]
    firsts = firsts[np.argsort(groups[firsts], kind="stable")]
    joins = np.column_stack([firsts[:-1], firsts[1:]])
    below = tree.levels[: n - count].max(initial=1 - LOG_FLOOR)
    heights = np.where(groups[joins[:, 0]] == groups[joins[:, 1]], below, 1.0)
    pairs = np.vstack([tree.order[tree.starts[tree.children[: n - count]]], joins])
    return Tree(linkage_matrix(pairs, np.append(tree.levels[: n - count], heights)))


def _splits_for(tree: Tree, n_clusters: int, found: int) -> Ints | None:
    """Enough splits for ``n_clusters``, where the k rule finds ``found``.

    None if single rows must count as clusters, which is the plain cut.
    """
    n, islands = tree.n_leaves, count_islands(tree)
    size = least_size(n)
    if n_clusters != found:
        large = int(np.count_nonzero(np.diff(tree.boundaries(islands)) >= size))
        if (islands, large) == (n_clusters, found):
            return None  # The clusters found and the isolated specks add up to what is asked.
        size = min(size, max(2, n // (3 * n_clusters)))
    while size > 1:
        if len(splits := splits_of(tree, size)) >= max(n_clusters - 1, 1):
            return splits
        size = (size + 1) // 2
    return None


def branch_labels(tree: Tree, splits: Ints) -> Ints:
    """The cluster of each leaf once ``splits`` are undone, or STRAY."""
    sides = tree.children[splits].ravel()
    cuts = np.sort(tree.starts[tree.children[splits, 1]])
    starts, stops = tree.starts[sides], tree.starts[sides] + tree.sizes[sides]
    whole = np.searchsorted(cuts, starts, "right") == np.searchsorted(cuts, stops, "left")
    labels = np.full(tree.n_leaves, STRAY if len(splits) else 0)
    for label, node in enumerate(sides[whole]):
        labels[tree.leaves(node)] = label
    return labels


def graft(tree: Tree, n_clusters: int, found: int, links: Matrix, points: Matrix | None) -> Grafted:
    """The tree whose plain cut into ``n_clusters`` gives the settled clusters."""
    splits = _splits_for(tree, n_clusters, found)
    if splits is None:
        return Grafted(tree, np.full(tree.n_leaves, False))
    branches, links = branch_labels(tree, splits[: n_clusters - 1]), softened(links)
    labels = adopted = borders.adopt_strays(branches, links, points)
    if 1 < n_clusters <= borders.MOST_CLUSTERS:
        labels = borders.flatten(borders.settle(labels, links), links, points)
    # Strays are cleared well below the cut, so that the branches there are clusters too.
    shown = splits[: 2 * n_clusters + 10]
    in_branch = branch_labels(tree, shown) != STRAY
    kept = (labels == branches) & in_branch
    if len(np.unique(labels[kept])) < n_clusters:  # A cluster has lost all that could hold it.
        labels, kept = adopted, in_branch

    # Two leaves that follow each other meet at the latest merge that lies between them.
    between = np.zeros(tree.n_leaves, np.intp)
    between[tree.starts[tree.children[:, 1]] - 1] = np.arange(tree.n_leaves - 1)
    places = np.flatnonzero(kept[tree.order])
    merges = (
        np.maximum.reduceat(between[: places[-1]], places[:-1]) if len(places) > 1 else places[:0]
    )
    is_split = np.isin(merges, shown)
    ceiling = tree.levels[shown[-1] - 1]
    heights = np.where(is_split, tree.levels[merges], np.minimum(tree.levels[merges], ceiling))
    chain = np.column_stack([tree.order[places[:-1]], tree.order[places[1:]]])
    order = np.lexsort((merges, is_split))  # Among equal heights, splits stay on top.

    scions = np.flatnonzero(~kept)
    stocks = np.unique(labels[kept], return_index=True)[1]
    stocks = np.flatnonzero(kept)[stocks][labels[scions]]
    strengths = _find_stocks(links.indptr, links.indices, links.data, labels, kept, scions, stocks)
    pairs = np.vstack([np.column_stack([scions, stocks]), chain[order]])
    heights = np.append(np.clip(1 - strengths**2, 0, ceiling), heights[order])
    return Grafted(Tree(linkage_matrix(pairs, heights)), labels != branches)


@kernel
def _find_stocks(
    starts: Ints,
    columns: Ints,
    weights: Floats,
    labels: Ints,
    kept: Bools,
    scions: Ints,
    stocks: Ints,
) -> Floats:
    """Set each scion's stock to the kept leaf of its cluster with the strongest link, if any."""
    strengths = np.zeros(len(scions))
    for at, i in enumerate(scions):
        for link in range(starts[i], starts[i + 1]):
            j = columns[link]
            if kept[j] and labels[j] == labels[i] and weights[link] > strengths[at]:
                stocks[at], strengths[at] = j, weights[link]
    return strengths
