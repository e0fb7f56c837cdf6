"""Votes of unequal weight: by partition, or by cluster as in LWEA (Huang, Wang and Lai, 2018)."""

import numpy as np

from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.entropy import split_entropies
from eac_widgets._kernels.votes.labels import FIRST_CLUSTER, NOISE
from eac_widgets._kernels.votes.listed import ListedVotes, list_members
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress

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
    starts, members = list_members(labels, firsts)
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
            split_entropies(listed, batch.start, batch.stop, entropies)

        if len(jobs) == 1:  # So little work takes less time than starting a thread.
            run(jobs[0])
        else:
            run_jobs(run, jobs, n_jobs, "Weighing the votes", progress)
        votes[:] = np.round(votes * np.exp(-entropies / (THETA * listed.total)) / grid) * grid
    return listed
