"""Where an ensemble and its tree part from the true classes. Classes are per leaf, -1 for none."""

from collections import deque
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.scores import ari
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.result import Result
from eac_widgets.core.tree import ROUNDING, Tree

_MOST_PAIRED = 1500
_STRAY_SHARE = 0.02
"""A group under this share of a class is a stray at its border, not a part of it."""


@dataclass(frozen=True, eq=False)
class Bridging:
    """For each partition, its k and the share of points outside their cluster's main class."""

    ks: Ints
    mixed: Floats

    @property
    def count(self) -> int:
        """How many partitions hold a cluster that bridges two classes."""
        return int((self.mixed > 0).sum())


def bridging(partitions: Ints, truth: Ints) -> Bridging:
    n_classes, ks, mixed = truth.max() + 1, [], []
    for labels in partitions.T:
        counted = (labels >= 0) & (truth >= 0)
        cells = labels[counted].astype(np.intp) * n_classes + truth[counted]
        table = np.bincount(cells, minlength=(max(int(labels.max()), 0) + 1) * n_classes)
        ks.append(np.count_nonzero(np.bincount(labels[labels >= 0])))
        mixed.append(
            1 - table.reshape(-1, n_classes).max(axis=1).sum() / len(cells) if len(cells) else 0
        )
    return Bridging(np.array(ks), np.array(mixed))


def votes_by_class(evidence: Coassociation, truth: Ints) -> tuple[Floats, Floats]:
    """The co-association of pairs within a class, and of pairs across two."""
    classed = np.flatnonzero(truth >= 0)
    leaves = classed[sample_rows(len(classed), _MOST_PAIRED)]
    C, same = evidence.block(leaves, leaves), truth[leaves, None] == truth[leaves]
    pairs = np.tri(len(leaves), k=-1, dtype=bool)
    return C[pairs & same], C[pairs & ~same]


def cut_scores(result: Result, truth: Ints) -> Floats:
    """The ARI of the cut into k = 1, 2, … clusters, as far as any might be right."""
    most = max(12, 2 * (int(truth.max()) + 1))
    most = max(most + min(int((truth < 0).sum()), 100), min(result.n_clusters, 100))
    ks = range(1, min(most, result.tree.n_leaves) + 1)
    return np.array([ari(truth, result.tree.labels(k)) for k in ks])


@dataclass(frozen=True, eq=False)
class Link:
    """Two groups of leaves, and the co-association between them."""

    a: Ints
    b: Ints
    mean: float
    strongest: float


@dataclass(frozen=True, eq=False)
class WrongMerge:
    """``made`` joins two classes. ``right`` would have joined ``made.a`` to more of its own."""

    n_left: int  # Clusters before the merge.
    classes: tuple[int, int]
    made: Link
    right: Link


def first_wrong_merge(result: Result, truth: Ints) -> WrongMerge | None:
    """The first merge of two classes' groups while a part of either class is still elsewhere."""
    tree, n = result.tree, result.tree.n_leaves
    main, weight = _main_classes(tree, truth)
    merged_at = np.full(2 * n - 1, n)
    merged_at[tree.children] = np.arange(n - 1)[:, None]
    class_sizes = np.bincount(truth[truth >= 0])
    for least in (np.maximum(2, _STRAY_SHARE * class_sizes[main]), 1):
        sizeable = weight >= least
        left, right = tree.children.T
        for merge in np.flatnonzero((main[left] != main[right]) & sizeable[left] & sizeable[right]):
            rivals = sizeable & (np.arange(2 * n - 1) < n + merge) & (merged_at > merge)
            options = [
                (_best_link(result, a, np.flatnonzero(rivals & (main == main[a]))), a, b)
                for a, b in permutations(tree.children[merge])
                if (rivals & (main == main[a])).any()
            ]
            if options:
                better, a, b = max(options, key=lambda option: _merit(result, option[0]))
                made = _link(result.evidence, tree.leaves(a), tree.leaves(b))
                return WrongMerge(int(n - merge), (int(main[a]), int(main[b])), made, better)
    return None


def _main_classes(tree: Tree, truth: Ints) -> tuple[Ints, Ints]:
    """Each node's most common class, and how many of its leaves are of it."""
    main, weight = np.zeros((2, len(tree.sizes)), np.intp)
    for code in np.unique(truth[truth >= 0]):
        so_far = np.concatenate([[0], np.cumsum(truth[tree.order] == code)])
        count = so_far[tree.starts + tree.sizes] - so_far[tree.starts]
        main[count > weight], weight = code, np.maximum(count, weight)
    return main, weight


def _merit(result: Result, link: Link) -> float:
    return link.strongest if result.plan.linkage == "single" else link.mean


def _best_link(result: Result, node: int, others: Ints) -> Link:
    tree = result.tree
    links = (_link(result.evidence, tree.leaves(node), tree.leaves(other)) for other in others)
    return max(links, key=lambda link: _merit(result, link))


def _link(evidence: Coassociation, a: Ints, b: Ints) -> Link:
    total, strongest = 0.0, 0.0
    for rows in np.array_split(a, len(a) // 200 + 1):
        block = evidence.block(rows, b)
        total, strongest = total + block.sum(), max(strongest, block.max())
    return Link(a, b, float(total / (len(a) * len(b))), float(strongest))


def chain(evidence: Coassociation, link: Link, truth: Ints, classes: tuple[int, int]) -> Ints:
    """The shortest chain of leaves from the heart of one class to that of the other.

    Each step is at least as strong as ``link``, which single linkage has just accepted.
    """
    start, goal = (
        _heart(evidence, group[truth[group] == code])
        for group, code in zip((link.a, link.b), classes, strict=True)
    )
    unseen = np.setdiff1d([*link.a, *link.b], start)
    came_from, queue = {start: start}, deque([start])
    while queue and goal not in came_from:
        leaf = queue.popleft()
        strong = evidence.block(np.array([leaf]), unseen)[0] >= link.strongest - ROUNDING
        came_from |= dict.fromkeys(unseen[strong].tolist(), leaf)
        queue.extend(unseen[strong].tolist())
        unseen = unseen[~strong]
    path = [goal] if goal in came_from else []
    while path and path[-1] != start:
        path.append(came_from[path[-1]])
    steps = np.array(path[::-1], np.intp)
    # Keep the crossing, and a few steps on each side of it.
    changes = np.flatnonzero(np.diff(truth[steps]))
    return steps[max(0, changes[0] - 3) : changes[-1] + 5] if len(changes) else steps


def _heart(evidence: Coassociation, leaves: Ints) -> int:
    some = leaves[sample_rows(len(leaves), 300)]
    return int(some[evidence.block(some, some).sum(axis=1).argmax()])


def wasted_clusters(labels: Ints, truth: Ints) -> Ints:
    """The clusters that hold only a few strays, or mostly points of no class."""
    sizes = np.bincount(labels)
    classless = np.bincount(labels, truth < 0) > sizes / 2
    smallest_class = np.unique(truth[truth >= 0], return_counts=True)[1].min()
    few = (sizes <= max(2, 2.5 * _STRAY_SHARE * smallest_class)) & (sizes < smallest_class)
    return np.flatnonzero(classless | few)
