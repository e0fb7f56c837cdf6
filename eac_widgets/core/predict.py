"""New rows: the votes that an ensemble gives them, and the leaves that they join."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from eac_widgets._kernels.kmeans.runs import Subset
from eac_widgets._kernels.neighbours.nearest_point import Finder, nearest_points, scaling_for
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import FIRST_CLUSTER
from eac_widgets._kernels.votes.listed import ListedVotes, membership
from eac_widgets._kernels.votes.matching import strongest_leaves
from eac_widgets._support.arrays import Ints, Matrix
from eac_widgets._support.progress import no_progress
from eac_widgets.core.partitions import Ensemble
from eac_widgets.core.representatives import Leaves

_CELLS_AT_ONCE, _VOTES_AT_ONCE = 2**19, 2**24


def place_rows(
    X: Matrix, leaves: Leaves, ensemble: Ensemble, listed: ListedVotes, n_jobs: int | None
) -> Ints:
    """For each row of ``X``, the leaf that it has most votes in common with."""
    points = leaves.points
    if sparse.issparse(X) or sparse.issparse(points):
        points, X = sparse.csr_array(points), sparse.csr_array(X)
    found, distances = nearest_points(points, X, n_jobs)
    new, step = (
        np.flatnonzero((distances > 0) & leaves.exact),
        _VOTES_AT_ONCE // len(ensemble.labels),
    )
    for rows in (new[start : start + step] for start in range(0, len(new), step)):
        part = X[rows].astype(np.float64, copy=False)
        votes = cast_votes(ensemble, listed, points, part, found[rows], n_jobs)
        found[rows] = strongest_leaves(listed, votes, found[rows], n_jobs)[0]
    return found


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
    assert plan is not None
    seeds = plan.draw(len(votes))[1].tolist()

    def columns(p: int) -> Subset:
        if plan.n_features is None or plan.split_at_gaps:  # Pieces are cut on all the features.
            return Subset()
        return Subset(None, plan.subset(seeds[p], points.shape).features)

    def by_bases(batch: range) -> None:
        for p in batch:
            if placer := ensemble.placers[p]:
                votes[p] = placer.place(columns(p).of(X))

    def by_means(batch: range) -> None:
        for p, (names, means) in zip(batch, cluster_means(points, listed, batch), strict=True):
            seen = columns(p)
            votes[p] = names[Finder(seen.of(means)).find(seen.of(X))[0]]

    if not plan.bases:
        scaling = scaling_for(points)
        with np.errstate(over="ignore"):
            points, X = scaling.place(points), scaling.place(X)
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
