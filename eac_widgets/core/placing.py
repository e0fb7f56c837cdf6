"""New rows: the votes that an ensemble gives them, and the leaves that they join."""

import numpy as np
from scipy import sparse

from eac_widgets.core.arrays import Floats, Ints, Matrix
from eac_widgets.core.distances import ListedVotes, write_distances
from eac_widgets.core.ensemble import Ensemble
from eac_widgets.core.jit import kernel
from eac_widgets.core.kmeans_runs import View
from eac_widgets.core.nearest import Finder, frame_for
from eac_widgets.core.threads import Progress, batches, no_progress, run_jobs


def cast_votes(
    ensemble: Ensemble, points: Matrix, X: Matrix, nearest: Ints, n_jobs: int | None = None
) -> Ints:
    """(n_rows, n_partitions) the cluster of each row of ``X`` in each partition of ``points``.

    k-means takes the nearest mean, and a base estimator its ``predict``. One without that gives
    the vote of the row's ``nearest`` point.
    """
    plan, votes = ensemble.plan, ensemble.labels[:, nearest]
    seeds = plan.draw(len(votes))[1].tolist()
    if not plan.bases:
        frame = frame_for(points)
        with np.errstate(over="ignore"):
            points, X = frame.place(points), frame.place(X)

    def run(batch: range) -> None:
        for p in batch:
            columns = View(None, plan.view(seeds[p], points.shape).features)
            if not plan.bases:
                names, means = _means(columns.of(points), ensemble.labels[p])
                votes[p] = names[Finder(means).find(columns.of(X))[0]]
            elif placer := ensemble.placers[p]:
                votes[p] = placer.place(columns.of(X))

    jobs = batches(range(len(votes)), n_jobs, X.size * float(plan.k_range[1]))
    run_jobs(run, jobs, n_jobs, "Placing rows", no_progress)
    return votes.T


def _means(points: Matrix, labels: Ints) -> tuple[Ints, Matrix]:
    """The clusters that have points, and their means."""
    held = np.flatnonzero(labels >= 0)
    names, codes, sizes = np.unique(labels[held], return_inverse=True, return_counts=True)
    shares = sparse.csr_array((1 / sizes[codes], (codes, held)), (len(names), len(labels)))
    return names, (shares @ points).astype(points.dtype)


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
