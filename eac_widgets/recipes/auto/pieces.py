"""Votes that respect gaps: a k-means cluster falls into the pieces that neighbours hold together.

k-means joins whatever is near one centre, across empty space too. So each partition draws a
number of neighbours m, and two rows stay together only if a path of edges of rank below m leads
from one to the other inside their cluster.
"""

from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.neighbours.nearest_rows import first_copies, nearest_neighbours
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.recipes.auto.robust import least_size

MOST_NEIGHBOURS = 20
"""Enough to hold random points along a curve together, which is the hardest case."""
_TOO_FEW_TO_JUDGE = 100


class NeighbourGraph(NamedTuple):
    edges: Ints  # (n_edges, 2) by rising rank
    ends: Ints  # (MOST_NEIGHBOURS + 1,) the graph of m neighbours is edges[: ends[m]]
    m_range: tuple[int, int]  # What the partitions draw from, both ends included.

    def within(self, groups: Ints) -> "NeighbourGraph":
        """Without the edges from one of the rows' ``groups`` to another."""
        kept = np.flatnonzero(groups[self.edges[:, 0]] == groups[self.edges[:, 1]])
        return self._replace(edges=self.edges[kept], ends=np.searchsorted(kept, self.ends))


def neighbour_graph(
    X: Matrix, n_jobs: int | None = None, progress: Progress = no_progress
) -> NeighbourGraph:
    """The ranked edges between the rows of ``X``. Equal rows count as one neighbour."""
    firsts = first_copies(X)
    rows = np.arange(len(firsts))
    distinct, copies = rows[firsts == rows], rows[firsts != rows]
    edges, ranks = np.column_stack([copies, firsts[copies]]), np.zeros(len(copies), np.uint8)
    if count := min(MOST_NEIGHBOURS, len(distinct) - 1):
        neighbours, distances = nearest_neighbours(X[distinct], count, n_jobs, progress)
        pairs, their_ranks = _rank_edges(neighbours, distances, _reach(distances))
        edges, ranks = np.vstack([edges, distinct[pairs]]), np.append(ranks, their_ranks)
    order = np.argsort(ranks, kind="stable")
    edges = edges[order].astype(np.uint32)
    ends = np.searchsorted(ranks[order], np.arange(MOST_NEIGHBOURS + 1))
    return NeighbourGraph(edges, ends, _m_range(edges, ends, len(rows)))


def _m_range(edges: Ints, ends: Ints, n: int) -> tuple[int, int]:
    """Numbers of neighbours around the least that holds the data together.

    That is the m at which doubling m joins almost nothing more, at most 1 group in 200 rows: about
    3 for evenly spaced points, 6 for random points in a plane, and 9 along a curve. The range goes
    on while few rows reach another group. A chance gap is closed by a few rows, and the gap
    between two rings by all at once.
    """
    limit = max(9, int(1.3 * n**0.5))  # In a small sample, more would span a whole cluster.
    if n <= _TOO_FEW_TO_JUDGE:
        return 4, limit
    groups = np.zeros((len(ends), n), np.int16)
    _split(groups, edges, ends)
    counts, half = groups.max(axis=1), MOST_NEIGHBOURS // 2
    enough = next((m for m in range(3, half) if counts[m] - counts[2 * m] <= n / 200), half)
    limit = min(limit, MOST_NEIGHBOURS)
    if enough == 3:
        high = max(_before_flood(edges, ends, groups[enough], isqrt(n)), 5)
    elif np.count_nonzero(np.bincount(groups[limit]) >= least_size(n)) > 1:
        high = limit  # Beside a gap that no m closes, a narrow one is most likely chance.
    else:  # Noise sends a few rows across a gap long before the rest.
        high = max(_before_flood(edges, ends, groups[enough], isqrt(n) // 4), enough + 6)
    high = min(high, limit)
    return min(7 * enough // 10, high // 2), high


def _before_flood(edges: Ints, ends: Ints, groups: Ints, few: int) -> int:
    """The greatest m at which at most ``few`` rows of large groups reach another large group."""
    large = np.bincount(groups)[groups] >= least_size(len(groups))
    a, b = edges.T
    across = np.flatnonzero((groups[a] != groups[b]) & large[a] & large[b])
    rows_first = np.sort(across[np.unique(edges[across], return_index=True)[1] // 2])
    flood = rows_first[few] if len(rows_first) > few else len(edges)
    return int(np.searchsorted(ends, flood, "right")) - 1


def _reach(distances: Floats) -> Floats:
    """Where each row's list of neighbours first doubles in distance, or infinity.

    That is the end of a cluster too small to fill the list. Earlier than the least size of a
    cluster, such a jump is chance.
    """
    first = max(min(4, len(distances) // 3), least_size(len(distances)) - 1, 1)
    jumps = distances[:, first:] > 2 * distances[:, first - 1 : -1]
    reach: Floats = np.where(jumps, distances[:, first:], np.inf).min(axis=1, initial=np.inf)
    return reach


def split_into_pieces(
    labels: Ints,
    seeds: Ints,
    graph: NeighbourGraph,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> None:
    """Replace the clusters in (n_partitions, n) ``labels`` by their pieces, numbered from 0."""
    low, high = graph.m_range
    ends = graph.ends[low + (seeds % np.uint64(high - low + 1)).astype(np.intp)]

    def run(batch: range) -> None:
        _split(labels[batch.start : batch.stop], graph.edges, ends[batch.start : batch.stop])

    jobs = batches(range(len(labels)), n_jobs, 10.0 * len(graph.edges))
    run_jobs(run, jobs, n_jobs, "Splitting clusters at gaps", progress)


@kernel
def _rank_edges(neighbours: Ints, distances: Floats, reach: Floats) -> tuple[Ints, Ints]:
    """An edge's rank is the number of rows that are nearer to one end than the other end is.

    The higher of the two counts holds, which parts a dense cluster from a sparse one beside it.
    Lest a row on the fringe lose all its edges, the rank is at most three times the lower count,
    and a row's two nearest have rank 0.
    """
    n, count = neighbours.shape
    pairs, ranks, found = np.empty((n * count, 2), np.intp), np.empty(n * count, np.uint8), 0
    for i in range(n):
        for r in range(count):
            j, length = neighbours[i, r], distances[i, r] * (1 - 1e-6)  # Ties share a rank.
            mine = theirs = 0
            for q in range(count):
                mine += distances[i, q] < length
                theirs += distances[j, q] < length
            if (theirs < mine or (theirs == mine and j < i)) and i in neighbours[j]:
                continue  # The other end lists it.
            if min(mine, theirs) < 2:
                rank = 0
            elif distances[i, r] < min(reach[i], reach[j]):
                rank = min(max(mine, theirs), 3 * min(mine, theirs))
            else:
                continue
            pairs[found, 0], pairs[found, 1], ranks[found] = i, j, rank
            found += 1
    return pairs[:found], ranks[:found]


@kernel
def _split(labels: Ints, edges: Ints, ends: Ints) -> None:
    n = labels.shape[1]
    parent, inside = np.empty(n, np.uint32), np.empty(len(edges) + 1, np.uint32)
    for p in range(len(labels)):
        own, count = labels[p], 0
        for edge in range(ends[p]):  # Without a branch, which would be hard to predict.
            inside[count] = edge
            count += own[edges[edge, 0]] == own[edges[edge, 1]]
        for i in range(n):
            parent[i] = i
        for edge in inside[:count]:
            a, b = _first_row(parent, edges[edge, 0]), _first_row(parent, edges[edge, 1])
            parent[max(a, b)] = parent[edges[edge, 0]] = parent[edges[edge, 1]] = min(a, b)
        count = 0
        for i in range(n):
            own[i] = count if parent[i] == i else own[parent[i]]
            count += parent[i] == i


@subroutine
def _first_row(parent: Ints, row: Any) -> Any:
    row = parent[parent[row]]
    while parent[row] != row:
        row = parent[row]
    return row
