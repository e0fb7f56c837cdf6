"""Votes of unequal weight: by partition, or by cluster as in LWEA (Huang, Wang and Lai, 2018)."""

import numpy as np
from scipy import sparse

from eac_widgets.core.arrays import Floats, Ints, Matrix
from eac_widgets.core.distances import FIRST_CLUSTER, LEFT_OUT, NOISE, ListedVotes
from eac_widgets.core.jit import kernel
from eac_widgets.core.threads import Progress, batches, no_progress, run_jobs

WEIGHTINGS = (None, "local")
THETA = 0.4


def list_votes(
    partitions: Ints,
    weights: Floats | None = None,
    weighting: str | None = None,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> ListedVotes:
    """The members and the weight of each cluster of (n, n_partitions) labels.

    With ``weighting="local"`` a cluster's vote weighs exp(−H / θ), where H is the mean over the
    partitions of the entropy, in bits, of how each splits the cluster.
    """
    n, n_partitions = partitions.shape
    labels = np.ascontiguousarray(partitions, np.int16).copy()
    n_groups = np.maximum(labels.max(axis=0), NOISE).astype(np.intp) + FIRST_CLUSTER + 1
    firsts = np.concatenate([[0], np.cumsum(n_groups)])
    starts, members = _list_members(labels, firsts)
    shares = (
        np.ones(n_partitions) if weights is None else weights / 2.0 ** np.frexp(weights.max())[1]
    )
    # On this grid every sum is exact, so that equal co-associations stay exactly equal.
    grid = 2 * np.spacing(shares.sum())
    shares = np.round(shares / grid) * grid
    votes = np.repeat(shares, n_groups)
    listed = ListedVotes(n, float(shares.sum()), labels, firsts, starts, members, shares, votes)
    if weighting == "local":
        entropies = np.zeros(len(votes))
        jobs = batches(range(n_partitions), n_jobs, 4.0 * labels.size)

        def run(batch: range) -> None:
            _entropies(listed, batch.start, batch.stop, entropies)

        run_jobs(run, jobs, n_jobs, "Weighing the votes", progress)
        votes[:] = np.round(votes * np.exp(-entropies / (THETA * listed.total)) / grid) * grid
    return listed


def membership(listed: ListedVotes, start: int = 0, stop: int | None = None) -> Matrix:
    """(n_groups, n) sparse ones where a group holds a row, for the groups from start to stop."""
    starts = listed.starts[start : None if stop is None else stop + 1]
    members = listed.members[starts[0] : starts[-1]]
    shape = len(starts) - 1, listed.n
    return sparse.csr_array((np.ones(len(members)), members, starts - starts[0]), shape)


def cluster_votes(listed: ListedVotes) -> Floats:
    """(n_groups,) each group's vote, with 0 for noise and rows left out, which join nobody."""
    votes = listed.votes.copy()
    for no_cluster in range(FIRST_CLUSTER):
        votes[listed.firsts[:-1] + no_cluster] = 0
    return votes


def votes_by_cluster(listed: ListedVotes, labels: Ints) -> Floats:
    """(n, n_clusters) the votes that each row shares with the rows of each final cluster."""
    votes, groups = cluster_votes(listed), membership(listed)
    shared: Floats = groups.T @ (votes[:, None] * (groups @ np.eye(labels.max() + 1)[labels]))
    return shared


def only_rows(listed: ListedVotes, rows: Ints) -> ListedVotes:
    """The same votes, at the same weights, among some of the rows."""
    starts, members = _list_members(labels := listed.labels[rows], listed.firsts)
    return listed._replace(n=len(rows), labels=labels, starts=starts, members=members)


@kernel
def _list_members(labels: Ints, firsts: Ints) -> tuple[Ints, Ints]:
    """A counting sort of the rows by their group in each partition."""
    n, n_partitions = labels.shape
    starts, members = np.zeros(firsts[-1] + 2, np.intp), np.empty(labels.size, np.uint16)
    for row in range(n):
        for p in range(n_partitions):
            starts[firsts[p] + FIRST_CLUSTER + labels[row, p] + 2] += 1
    starts = np.cumsum(starts)
    for row in range(n):
        for p in range(n_partitions):
            slot = firsts[p] + FIRST_CLUSTER + labels[row, p] + 1
            members[starts[slot]] = row
            starts[slot] += 1
    return starts[:-1], members


@kernel
def _entropies(listed: ListedVotes, start: int, stop: int, out: Floats) -> None:
    """For the clusters of these partitions, the weighted sum of the entropies of their splits."""
    n, _, labels, firsts, starts, members, shares, _ = listed
    counts, x_log_x = np.zeros(firsts[-1], np.int32), np.zeros(n + 1)
    for count in range(2, n + 1):
        x_log_x[count] = count * np.log2(count)
    zeros = firsts[:-1] + FIRST_CLUSTER
    for p in range(start, stop):
        for group in range(zeros[p], firsts[p + 1]):
            rows = members[starts[group] : starts[group + 1]]
            for row in rows:
                for q in range(len(shares)):
                    counts[np.uintp(zeros[q] + labels[row, q])] += 1
            for q in range(len(shares)):
                # Rows left out do not count, and each noise row is a part of one, which adds 0.
                held = len(rows) - counts[zeros[q] + LEFT_OUT]
                counts[zeros[q] + LEFT_OUT] = counts[zeros[q] + NOISE] = 0
                inner = 0.0
                if len(rows) < firsts[q + 1] - zeros[q]:
                    for row in rows:
                        part = np.uintp(zeros[q] + labels[row, q])
                        inner, counts[part] = inner + x_log_x[np.uintp(counts[part])], 0
                else:
                    for each in range(np.uintp(zeros[q]), np.uintp(firsts[q + 1])):
                        inner, counts[each] = inner + x_log_x[np.uintp(counts[each])], 0
                if held:
                    out[group] += shares[q] * (x_log_x[held] - inner) / held
