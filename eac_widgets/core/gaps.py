"""Splitting at gaps: a k-means cluster falls into the pieces that neighbours hold together.

k-means joins whatever is near one centre, across empty space too. So each partition draws a
number of neighbours m, and two rows stay together only if a path of edges of rank below m leads
from one to the other inside their cluster.
"""

from math import log
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.neighbours.nearest_rows import first_copies, nearest_neighbours
from eac_widgets._kernels.neighbours.pieces import rank_edges, split_clusters
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.sampling import draw_between
from eac_widgets._support.work import Work

MOST_NEIGHBOURS = 20
"""Enough to hold random points along a curve together, which is the hardest case."""
_TOO_FEW_TO_JUDGE = 100


class NeighbourGraph(NamedTuple):
    edges: Ints  # (n_edges, 2) by rising rank
    ends: Ints  # (MOST_NEIGHBOURS + 1,) the graph of m neighbours is edges[: ends[m]]
    m_range: tuple[int, int]  # What the partitions draw from, both ends included.
    firsts: Ints  # (n,) the first row that equals each row

    def islands(self) -> Ints:
        """(4, n) the groups that ever fewer neighbours hold together, and last the equal rows."""
        low, high = self.m_range
        counts = np.minimum([high, (low + high) // 2, low + 1], MOST_NEIGHBOURS)
        groups = np.zeros((len(counts), len(self.firsts)), np.int16)
        split_clusters(groups, self.edges, self.ends[counts])
        return np.vstack([groups, self.firsts])

    def draw(self, seeds: Ints) -> Ints:
        """A number of neighbours for each partition."""
        return draw_between(*self.m_range, seeds)


def neighbour_graph_of(X: Matrix, work: Work) -> NeighbourGraph:
    """``neighbour_graph``, kept for the next seed or size of the ensemble."""
    work.progress("Finding neighbours", 0.0)
    return work.memo("graph", id(X), lambda: (X, neighbour_graph(X, work.n_jobs)))[1]


def neighbour_graph(X: Matrix, n_jobs: int | None = None) -> NeighbourGraph:
    """The ranked edges between the rows of ``X``. Equal rows count as one neighbour."""
    firsts = first_copies(X)
    rows = np.arange(len(firsts))
    distinct, copies = rows[firsts == rows], rows[firsts != rows]
    edges, ranks = np.column_stack([copies, firsts[copies]]), np.zeros(len(copies), np.uint8)
    if count := min(MOST_NEIGHBOURS, len(distinct) - 1):
        neighbours, distances = nearest_neighbours(X[distinct], count, n_jobs)
        pairs, their_ranks = rank_edges(neighbours, distances, _reach(distances))
        edges, ranks = np.vstack([edges, distinct[pairs]]), np.append(ranks, their_ranks)
    order = np.argsort(ranks, kind="stable")
    edges = edges[order].astype(np.uint32)
    ends = np.searchsorted(ranks[order], np.arange(MOST_NEIGHBOURS + 1))
    return NeighbourGraph(edges, ends, _m_range(edges, ends, len(rows)), firsts)


def _m_range(edges: Ints, ends: Ints, n: int) -> tuple[int, int]:
    """From the fewest neighbours that hold the data together to twice as many.

    They hold it together if twice as many join almost nothing more: at most 1 group in 200 rows.
    That takes about 3 for evenly spaced points, 6 for random points in a plane, and 9 on a curve.
    """
    if n <= _TOO_FEW_TO_JUDGE:
        return 5, MOST_NEIGHBOURS
    groups = np.zeros((len(ends), n), np.int16)
    split_clusters(groups, edges, ends)
    counts, half = groups.max(axis=1), MOST_NEIGHBOURS // 2
    enough = next((m for m in range(3, half) if counts[m] - counts[2 * m] <= n / 200), half)
    # Where random points have a gap that no m closes, their narrower gaps are most likely chance.
    parted = np.count_nonzero(np.bincount(groups[-1]) >= n**0.5) > 1
    return enough, MOST_NEIGHBOURS if parted and enough > 3 else 2 * enough


def _reach(distances: Floats) -> Floats:
    """Where each row's list of neighbours first doubles in distance, or infinity.

    That is the end of a cluster too small to fill the list. Earlier than the least size of a
    cluster, such a jump is chance. Before the fifth neighbour it takes more than a doubling to be
    rare, unless the rows are too few to offer many chances.
    """
    first = max(least_size(len(distances)) - 1, 1)
    chances = min(len(distances) - 2, 2**5)
    factors = np.maximum(chances ** (1 / np.arange(first, distances.shape[1])), 2)
    jumps = distances[:, first:] > factors * distances[:, first - 1 : -1]
    reach: Floats = np.where(jumps, distances[:, first:], np.inf).min(axis=1, initial=np.inf)
    return reach


def split_into_pieces(
    labels: Ints,
    counts: Ints,
    graph: NeighbourGraph,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> None:
    """Replace the clusters in (n_partitions, n) ``labels`` by their pieces, numbered from 0.

    Partition p takes the graph of ``counts[p]`` neighbours.
    """
    ends = graph.ends[np.minimum(counts, MOST_NEIGHBOURS)]

    def run(batch: range) -> None:
        split_clusters(
            labels[batch.start : batch.stop], graph.edges, ends[batch.start : batch.stop]
        )

    jobs = batches(range(len(labels)), n_jobs, 10.0 * len(graph.edges))
    run_jobs(run, jobs, n_jobs, "Splitting clusters at gaps", progress)


def least_size(n: int) -> int:
    """The fewest of n rows that count as a group. By chance, up to about ln n stand apart."""
    return max(round(log(n)), min(3, n // 2), 1)
