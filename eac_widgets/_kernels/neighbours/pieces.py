"""Edges between near rows, and the connected pieces that they leave of each cluster."""

import numpy as np

from eac_widgets._kernels.jit import kernel, read_only, subroutine
from eac_widgets._kernels.union_find import find_root
from eac_widgets._support.arrays import Floats, Ints


def rank_edges(neighbours: Ints, distances: Floats, reach: Floats) -> tuple[Ints, Ints]:
    """An edge's rank is the number of rows that are nearer to one end than the other end is.

    The higher of the two counts holds, which parts a dense cluster from a sparse one beside it.
    Lest a row on the fringe lose all its edges, the rank is at most three times the lower count,
    and a row's two nearest have rank 0.
    """
    pairs, ranks = np.empty((neighbours.size, 2), np.intp), np.empty(neighbours.size, np.uint8)
    lists = read_only(neighbours, np.intp), read_only(distances, np.float64)
    found = _rank(*lists, reach, pairs, ranks)
    return pairs[:found], ranks[:found]


@kernel
def _rank(neighbours: Ints, distances: Floats, reach: Floats, pairs: Ints, ranks: Ints) -> int:
    (n, count), found = neighbours.shape, 0
    for i in range(n):
        for r in range(count):
            j, length = neighbours[i, r], distances[i, r] * (1 - 1e-6)  # Ties share a rank.
            mine = theirs = 0
            for q in range(count):
                mine += distances[i, q] < length
                theirs += distances[j, q] < length
            if (theirs < mine or (theirs == mine and j < i)) and _lists(neighbours, j, i):
                continue  # The other end lists it.
            if min(mine, theirs) < 2:
                rank = 0
            elif distances[i, r] < min(reach[i], reach[j]):
                rank = min(max(mine, theirs), 3 * min(mine, theirs))
            else:
                continue
            pairs[found, 0], pairs[found, 1], ranks[found] = i, j, rank
            found += 1
    return found


@subroutine
def _lists(neighbours: Ints, row: int, other: int) -> bool:
    listed = False
    for r in range(neighbours.shape[1]):
        listed |= neighbours[row, r] == other
    return listed


def split_clusters(labels: Ints, edges: Ints, ends: Ints) -> None:
    """Renumber row p of ``labels`` by the pieces that ``edges[: ends[p]]`` hold together.

    Only edges inside a cluster count, and negative labels stay as they are.
    """
    parent, inside = np.empty(labels.shape[1], np.uint32), np.empty(len(edges) + 1, np.uint32)
    _split(labels, read_only(edges, np.uint32), read_only(ends, np.intp), parent, inside)


@kernel
def _split(labels: Ints, edges: Ints, ends: Ints, parent: Ints, inside: Ints) -> None:
    n = len(parent)
    for p in range(len(labels)):
        own, count = labels[p], 0
        for edge in range(ends[p]):  # Without a branch, which would be hard to predict.
            inside[count] = edge
            count += own[edges[edge, 0]] == own[edges[edge, 1]]
        for i in range(n):
            parent[i] = i
        for edge in inside[:count]:
            a, b = find_root(parent, edges[edge, 0]), find_root(parent, edges[edge, 1])
            parent[max(a, b)] = parent[edges[edge, 0]] = parent[edges[edge, 1]] = min(a, b)
        count = 0
        for i in range(n):
            if own[i] >= 0:
                own[i] = count if parent[i] == i else own[parent[i]]
                count += parent[i] == i
