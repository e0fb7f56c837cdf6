"""Step 3, the tree: hierarchical clustering of the distances 1 − C.

The distance between two clusters is the smallest of their pairs' (single linkage), the mean
(average) or the largest (complete). 1 − C is a squared Euclidean distance, so Ward's method works
on its square root.
"""

import numpy as np

from eac_widgets._kernels.linkage.trees import link, linkage_matrix
from eac_widgets._kernels.votes.labels import FIRST_CLUSTER, LEFT_OUT
from eac_widgets._kernels.votes.listed import ListedVotes, only_rows
from eac_widgets._kernels.votes.matching import distinct_rows
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.tree import Tree

_FEWEST_ROWS = 1000
_MOST_PARTITIONS = 32
_MOST_COUNTED = 6000
"""These trees read whole rows in no order, for which counts stay quicker than lists for longer."""
_LINKAGES = ("single", "average", "complete", "weighted")


def link_votes(
    evidence: Coassociation, work: Work, linkage: str, sizes: Ints | None = None
) -> Tree:
    """The tree on 1 − C. For average linkage, ``sizes`` says how many rows each stands for."""
    n, n_partitions = evidence.partitions.shape
    promising = n >= _FEWEST_ROWS and n_partitions <= _MOST_PARTITIONS and linkage in _LINKAGES
    if promising and sizes is None and evidence.partitions.min() != LEFT_OUT:
        listed = evidence.listed(work.n_jobs, work.progress)
        return Tree(_link_distinct_rows(listed, linkage, work.progress))
    source = evidence.distances(work.n_jobs, work.progress, _MOST_COUNTED)
    weights = None if sizes is None else sizes * 1.0
    return Tree(link(source, linkage, source.total, work.progress, weights))


def _link_distinct_rows(listed: ListedVotes, linkage: str, progress: Progress) -> Floats:
    """The same tree, quicker where many rows have the same label in every partition.

    No row is nearer to a row than such twins are, and all twins are equally far from the rest. So
    they merge first, and one of them stands for all.
    """
    n = listed.n
    firsts, kinds = distinct_rows(listed.labels, np.zeros(n, np.int32))
    Z = link(only_rows(listed, firsts), linkage, listed.total, progress, np.bincount(kinds) * 1.0)

    labels = listed.labels[firsts]
    votes = listed.votes[listed.firsts[:-1] + FIRST_CLUSTER + labels] * (labels >= 0)
    between_twins = (listed.total - votes.sum(axis=1)) / listed.total
    twins = twin_pairs(firsts, kinds)
    # Any row of a cluster can name it.
    row_of_node = firsts.tolist()
    for child in Z[:, 0].astype(np.intp).tolist():
        row_of_node.append(row_of_node[child])
    merges = np.array(row_of_node)[Z[:, :2].astype(np.intp)]
    heights = np.concatenate([between_twins[kinds[twins[:, 1]]], Z[:, 2]])
    return linkage_matrix(np.concatenate([twins, merges]), heights)


def twin_pairs(firsts: Ints, kinds: Ints) -> Ints:
    """(n_twins, 2) the merges that join each kind's first row to its other rows."""
    twins = np.flatnonzero(firsts[kinds] != np.arange(len(kinds)))
    return np.column_stack([firsts[kinds[twins]], twins])
