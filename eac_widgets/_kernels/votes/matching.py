"""Rows that are alike in their votes."""

import numpy as np

from eac_widgets._kernels.jit import kernel, read_only
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.listed import ListedVotes, write_distances
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress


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
    votes, best, distances = (
        votes[distinct],
        preferred[distinct].astype(np.int32),
        np.empty(len(distinct)),
    )

    def run(batch: range) -> None:
        part = slice(batch.start, batch.stop)
        _find_strongest(listed, votes[part], best[part], distances[part], np.empty(listed.n))

    jobs = batches(range(len(votes)), n_jobs, 10.0 * listed.n)
    run_jobs(run, jobs, n_jobs, "Assigning rows", progress)
    return best[copies], distances[copies] / listed.total


def distinct_rows(votes: Ints, tags: Ints) -> tuple[Ints, Ints]:
    """The first row with each tag and votes, and which of those each row is like."""
    keys = np.empty(len(votes), np.uint64)
    _hash_rows(read_only(votes, np.int16), read_only(tags, np.int32), keys)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


@kernel
def _hash_rows(votes: Ints, first: Ints, keys: Ints) -> None:
    """64 bits for each row, since sorting whole rows to find the equal ones is slow."""
    for row in range(len(votes)):
        key = np.uint64(first[row]) << np.uint64(32)
        for vote in votes[row]:
            key = (key ^ np.uint64(vote + 3)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[row] = key


@kernel
def _find_strongest(
    listed: ListedVotes, votes: Ints, best: Ints, distances: Floats, row: Floats
) -> None:
    for i in range(len(votes)):
        write_distances(listed, votes[i], row)
        leaf, least = best[i], row[best[i]]
        for j in range(listed.n):
            if row[j] < least:
                leaf, least = j, row[j]
        best[i], distances[i] = leaf, least
