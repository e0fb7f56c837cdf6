"""New rows: the votes that an ensemble gives them, and the leaves that they join."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eac_widgets.core.arrays import Floats, Ints, Matrix
from eac_widgets.core.distances import FIRST_CLUSTER, ListedVotes, write_distances
from eac_widgets.core.ensemble import Ensemble
from eac_widgets.core.jit import kernel
from eac_widgets.core.kmeans_runs import View
from eac_widgets.core.nearest import Finder, frame_for
from eac_widgets.core.threads import Progress, batches, no_progress, run_jobs
from eac_widgets.core.weighting import membership

_CELLS_AT_ONCE = 2**19


def cast_votes(
    ensemble: Ensemble,
    listed: ListedVotes,
    points: Matrix,
    X: Matrix,
    nearest: Ints,
    n_jobs: int | None = None,
) -> Ints:
    """(n_rows, n_partitions) the cluster of each row of ``X`` in each partition of ``points``.

    k-means takes the nearest mean, and a base estimator its ``predict``. One without that gives
    the vote of the row's ``nearest`` point.
    """
    plan, votes = ensemble.plan, ensemble.labels[:, nearest]
    seeds = plan.draw(len(votes))[1].tolist()

    def columns(p: int) -> View:
        if plan.n_features is None or plan.in_pieces:  # Pieces are cut on all the features.
            return View()
        return View(None, plan.view(seeds[p], points.shape).features)

    def by_bases(batch: range) -> None:
        for p in batch:
            if placer := ensemble.placers[p]:
                votes[p] = placer.place(columns(p).of(X))

    def by_means(batch: range) -> None:
        for p, (names, means) in zip(batch, cluster_means(points, listed, batch), strict=True):
            seen = columns(p)
            votes[p] = names[Finder(seen.of(means)).find(seen.of(X))[0]]

    if not plan.bases:
        frame = frame_for(points)
        with np.errstate(over="ignore"):
            points, X = frame.place(points), frame.place(X)
    # Each partition costs a Python call, so threads repay only a great deal of arithmetic.
    cost = X.size * float(plan.k_range[1])
    n_jobs = n_jobs if plan.bases or cost > 5e5 else 1
    jobs = batches(range(len(votes)), n_jobs, cost)
    run_jobs(by_bases if plan.bases else by_means, jobs, n_jobs, "Placing rows", no_progress)
    return votes.T


def cluster_means(
    points: Matrix, listed: ListedVotes, partitions: range
) -> Iterator[tuple[Ints, Matrix]]:
    """For each of these partitions, the clusters that have points, and their means."""
    step = max(1, _CELLS_AT_ONCE // max(points.size, 1))
    for start in partitions[::step]:
        firsts = listed.firsts[start : min(start + step, partitions.stop) + 1]
        groups = membership(listed, firsts[0], firsts[-1])
        sizes = np.diff(groups.indptr)
        groups.data /= np.repeat(sizes, sizes)
        means = (groups @ points).astype(points.dtype)
        for low, high in pairwise((firsts - firsts[0]).tolist()):
            names = sizes[low + FIRST_CLUSTER : high].nonzero()[0]
            yield names, means[low + FIRST_CLUSTER + names]


def strongest_leaves(
    listed: ListedVotes,
    votes: Ints,
    preferred: Ints,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> tuple[Ints, Floats]:
    """The leaf with the highest co-association C with each row of ``votes``, and 1 − C.

    A row's ``preferred`` leaf wins a tie.
    """
    votes = np.ascontiguousarray(votes, np.int16)
    distinct, copies = distinct_rows(votes, preferred)
    votes, best, distances = votes[distinct], preferred[distinct], np.empty(len(distinct))

    def run(batch: range) -> None:
        part = slice(batch.start, batch.stop)
        _find_strongest(listed, votes[part], best[part], distances[part])

    jobs = batches(range(len(votes)), n_jobs, 10.0 * listed.n)
    run_jobs(run, jobs, n_jobs, "Assigning rows", progress)
    return best[copies], distances[copies] / listed.total


def distinct_rows(votes: Ints, tags: Ints) -> tuple[Ints, Ints]:
    """The first row with each tag and votes, and which of those each row is like."""
    return np.unique(_hash_rows(votes, tags), return_index=True, return_inverse=True)[1:]


@kernel
def _hash_rows(votes: Ints, first: Ints) -> Ints:
    """64 bits for each row, since sorting whole rows to find the equal ones is slow."""
    keys = np.empty(len(votes), np.uint64)
    for row in range(len(votes)):
        key = np.uint64(first[row]) << np.uint64(32)
        for vote in votes[row]:
            key = (key ^ np.uint64(vote + 3)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[row] = key
    return keys


@kernel
def _find_strongest(listed: ListedVotes, votes: Ints, best: Ints, distances: Floats) -> None:
    row = np.empty(listed.n)
    for i in range(len(votes)):
        write_distances(listed, votes[i], row)
        leaf, least = best[i], row[best[i]]
        for j in range(listed.n):
            if row[j] < least:
                leaf, least = j, row[j]
        best[i], distances[i] = leaf, least
