"""Where two results on the same rows differ: in their clusters, and in their trees."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from eac_widgets._support.arrays import Ints
from eac_widgets.core.tree import Tree


def moved_rows(before: Ints, after: Ints) -> Ints:
    """The rows that change cluster, once the clusters are matched one to one by overlap."""
    counts = contingency_matrix(before, after)
    partner = np.full(len(counts), -1)
    matched, partners = linear_sum_assignment(counts, maximize=True)
    partner[matched] = partners
    return np.flatnonzero(partner[before] != after)


def first_foreign_merge(tree: Tree, other: Tree) -> int | None:
    """The first merge of ``tree`` that makes a group which is no branch of ``other``."""
    n = tree.n_leaves
    branches = set(zip(other.starts.tolist(), other.sizes.tolist(), strict=True))
    # So far every group is a branch of the other tree, and so a stretch of its order.
    starts, sizes = other.starts[:n].tolist(), tree.sizes.tolist()
    for merge, children in enumerate(tree.children.tolist()):
        a, b = sorted(children, key=starts.__getitem__)
        if starts[a] + sizes[a] != starts[b] or (starts[a], sizes[n + merge]) not in branches:
            return merge
        starts.append(starts[a])
    return None


def first_crossing_merge(tree: Tree, n_clusters: int, labels: Ints) -> int | None:
    """The first merge under the cut that joins leaves which ``labels`` keep apart."""
    n = tree.n_leaves
    changes = np.append(0, np.cumsum(np.diff(labels[tree.order]) != 0))
    first, sizes = tree.starts[n : 2 * n - n_clusters], tree.sizes[n : 2 * n - n_clusters]
    mixed = np.flatnonzero(changes[first + sizes - 1] != changes[first])
    return int(mixed[0]) if len(mixed) else None
