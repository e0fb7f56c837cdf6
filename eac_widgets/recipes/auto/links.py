"""The co-association as a sparse graph, and the tree that is built on it."""

import numpy as np
from scipy import sparse

from eac_widgets._kernels.distance_source import DistanceSource, fill_row
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, watch
from eac_widgets._kernels.linkage.trees import linkage_matrix
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress

MOST_LINKS = 12_000_000
"""Beyond about this many, a random share of the links stands for them all."""
SHARPNESS = 1.5
"""A few strong links along a thin cluster must outweigh many weak ones to the cluster beside it."""


def links_of(
    source: DistanceSource,
    scale: float,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> Matrix:
    """(n, n) symmetric float32 CSR array of C, for a source of ``scale · (1 − C)``."""
    n, scale, share, parts = source.n, float(scale), 1.0, {}
    if n * n > MOST_LINKS:
        probes = [_list_links(source, scale, share, i, i + 1)[2] for i in range(0, n, n // 100)]
        share = min(1.0, MOST_LINKS / (n * float(np.mean(probes))))

    def run(rows: range) -> None:
        parts[rows] = _list_links(source, scale, share, rows.start, rows.stop)

    jobs = batches(range(n), n_jobs, 5.0 * n)
    run_jobs(run, jobs, n_jobs, "Listing links", progress)
    weights, columns, counts = map(np.concatenate, zip(*map(parts.pop, jobs), strict=True))
    return sparse.csr_array(
        (weights, columns, np.append(0, counts.cumsum()).astype(np.int32)), (n, n)
    )


def softened(links: Matrix) -> Matrix:
    """√C. How often two rows were together is much down to chance; that they were, less so."""
    return _reweighted(links, np.sqrt(links.data))


def _reweighted(links: Matrix, weights: Floats) -> Matrix:
    return sparse.csr_array((weights, links.indices, links.indptr), links.shape)


def volumes_of(links: Matrix) -> Floats:
    """(n,) the sum of each row's links, that to itself included."""
    volumes: Floats = np.add.reduceat(links.data, links.indptr[:-1], dtype=np.float64)
    return volumes


def link_by_volume(links: Matrix, progress: Progress = no_progress) -> Floats:
    """The linkage matrix of average linkage with each row weighted by its volume.

    The next merge has the highest s = flow(A, B) / (volume(A) · volume(B)), where a link weighs
    C to the power ``SHARPNESS`` and volumes are in units of their mean. Where all are equal, that
    root of s is a mean co-association of A and B. It can pass 1 where they are not, so the height
    is exp(−root), which is close to 1 − root at the top of the tree.
    """
    weights = links.data**SHARPNESS
    n, volumes = links.shape[0], volumes_of(_reweighted(links, weights))
    pairs, strengths = np.zeros((n - 1, 2), np.intp), np.zeros(n - 1)
    graph = links.indptr, links.indices.copy(), weights
    volumes /= volumes.mean()
    watch(lambda status: _chain(*graph, volumes, pairs, strengths, status), n, progress)
    return linkage_matrix(pairs, np.exp(-(strengths ** (1 / SHARPNESS))))


@kernel
def _list_links(
    source: DistanceSource, scale: float, share: float, first: int, stop: int
) -> tuple[Floats, Ints, Ints]:
    n, used = source.n, 0
    weights, columns = (
        np.empty((stop - first) * n, np.float32),
        np.empty((stop - first) * n, np.int32),
    )
    counts, distances, linked = (
        np.empty(stop - first, np.int32),
        np.empty(n),
        np.empty(n + 1, np.int32),
    )
    for i in range(first, stop):
        fill_row(source, i, distances)
        distances[i], count, start = 0, 0, used
        for j in range(n):
            linked[np.uintp(count)] = j
            count += distances[j] < scale
        for j in linked[:count]:
            if share == 1 or j == i or _lot(min(i, j) * n + max(i, j)) < share:
                weights[used], columns[used] = 1 - distances[j] / scale, j
                used += 1
        counts[i - first] = used - start
    return weights[:used].copy(), columns[:used].copy(), counts


@subroutine
def _lot(pair: int) -> float:
    """A number from 0 to 1 that looks random, and is the same from both ends of a link."""
    bits = np.uint64(pair) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return float(bits / 2.0**64)


@kernel
def _chain(
    starts: Ints,
    columns: Ints,
    weights: Floats,
    volumes: Floats,
    pairs: Ints,
    strengths: Floats,
    status: Ints,
) -> None:
    """Follow strongest links until two clusters are each other's, and merge those.

    A cluster goes by one of its rows. Its list of links is summed by cluster whenever it is read.
    """
    n = len(volumes)
    others = [columns[starts[i] : starts[i + 1]] for i in range(n)]
    flows = [weights[starts[i] : starts[i + 1]] for i in range(n)]
    cluster_of, next_row, last_row = np.arange(n), np.full(n, -1), np.arange(n)
    sums, sizes, weakest = np.zeros(n), np.ones(n), np.full(n, np.inf)
    chain, chained, finished = np.empty(n, np.intp), np.full(n, False), np.full(n, False)
    merge = length = start = 0
    while not status[STOP]:
        if length == 0:
            while start < n and (finished[start] or cluster_of[start] != start):
                start += 1
            if start == n:
                break
            chain[0], chained[start], length = start, True, 1
        a = chain[length - 1]
        count = _sum_by_cluster(a, others[a], flows[a], cluster_of, sums)
        others[a], flows[a] = others[a][:count], flows[a][:count]
        b, strength = -1, 0.0
        for at in range(count):
            if flows[a][at] > strength * volumes[others[a][at]]:
                b = others[a][at]
                strength = flows[a][at] / volumes[b]
        if b < 0:
            finished[a], length = True, length - 1
        elif not chained[b]:
            chain[length], chained[b], length = b, True, length + 1
        else:  # Ties and rounding can lead further back than one step, to a link that is as good.
            b, length = chain[length - 2], length - 2
            chained[a] = chained[b] = False
            strength = min(strength / volumes[a], weakest[a], weakest[b])
            pairs[merge, 0], pairs[merge, 1], strengths[merge] = a, b, strength
            merge = status[DONE] = merge + 1
            a, b = (a, b) if sizes[a] >= sizes[b] else (b, a)
            row = b
            while row >= 0:
                cluster_of[row], row = a, next_row[row]
            next_row[last_row[a]], last_row[a] = b, last_row[b]
            volumes[a], sizes[a], weakest[a] = (
                volumes[a] + volumes[b],
                sizes[a] + sizes[b],
                strength,
            )
            others[a], flows[a] = np.append(others[a], others[b]), np.append(flows[a], flows[b])
            others[b], flows[b] = columns[:0], weights[:0]
            start = min(start, a)
    islands = np.flatnonzero(finished)
    for at in range(1, len(islands)):
        pairs[merge + at - 1, 0], pairs[merge + at - 1, 1] = islands[0], islands[at]


@subroutine
def _sum_by_cluster(own: int, others: Ints, flows: Floats, cluster_of: Ints, sums: Floats) -> int:
    """Leave one link for each other cluster at the front of the list, and count them."""
    count = 0
    for at in range(len(others)):
        other = np.uintp(cluster_of[np.uintp(others[at])])
        others[count] = other
        count += (sums[other] == 0) & (other != np.uintp(own))
        sums[other] += flows[at]
    for at in range(count):
        flows[at], sums[np.uintp(others[at])] = sums[np.uintp(others[at])], 0
    sums[own] = 0
    return count
