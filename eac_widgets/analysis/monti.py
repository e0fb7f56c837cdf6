"""Monti's consensus clustering: at each k, how often resamples of the data agree on each pair."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets.core.arrays import Floats, Ints, Matrix
from eac_widgets.core.coassociation import LEFT_OUT, count_votes
from eac_widgets.core.ensemble import EnsemblePlan, build_ensemble
from eac_widgets.core.jit import kernel
from eac_widgets.core.kmeans_runs import kmeans_runs
from eac_widgets.core.products import product_frame
from eac_widgets.core.threads import Progress, batches, run_jobs

AMBIGUOUS = (0.1, 0.9)
CDF_GRID = np.arange(101) / 100


class Consensus(NamedTuple):
    """For each k, the distribution of C over the pairs that some resample holds."""

    pac: Floats  # (n_ks,) the share with 0.1 < C < 0.9
    area: Floats  # (n_ks,) under the CDF
    within: Floats  # (n_ks,) the share of the data's variance that stays inside the clusters
    cdf: Floats  # (n_ks, 101) the share with C at most each value of CDF_GRID


def resample_partitions(
    X: Matrix, plan: EnsemblePlan, n_resamples: int, n_jobs: int | None, progress: Progress
) -> Ints:
    """(n_resamples, n_ks, n) labels for each k of the plan's range, all on the same resamples."""
    ks = np.arange(plan.k_range[0], plan.k_range[1] + 1)
    labels = np.full((n_resamples, len(ks), X.shape[0]), LEFT_OUT, np.int16)
    if plan.bases:
        for i, k in enumerate(ks.tolist()):

            def report(stage: str, done: float, i: int = i) -> None:
                progress(stage, (i + done) / len(ks))

            at_k = replace(plan, k_range=(k, k))
            labels[:, i] = build_ensemble(X, at_k, n_resamples, n_jobs, report).labels
        return labels

    seeds = plan.draw(n_resamples)[1]
    runs = kmeans_runs(X, plan.init, plan.max_iter, all_features=not plan.n_features, n_jobs=n_jobs)

    def run(batch: range) -> None:
        for r in batch:
            if not runs.stop[0]:
                view = plan.view(int(seeds[r]), X.shape)
                runs.run(view, ks, seeds[r] ^ ks.astype(np.uint64), labels[r])

    jobs = batches(range(n_resamples), n_jobs, X.size * float(ks.sum()))
    run_jobs(run, jobs, n_jobs, "Running k-means", progress, lambda: runs.stop.fill(True))
    return labels


def summarise(X: Matrix, labels: Ints, n_jobs: int | None, progress: Progress) -> Consensus:
    """The consensus distributions of ``resample_partitions``' labels."""
    n_resamples, n_ks, n = labels.shape
    held = count_votes(np.where(labels[:, 0].T == LEFT_OUT, LEFT_OUT, 0), n_jobs)
    # C takes few values, so the pairs are tallied by value and never listed.
    times_held, times_together = np.ogrid[1 : n_resamples + 1, : n_resamples + 1]
    values = np.minimum(times_together / times_held, 1).ravel()
    ambiguous, bins = (
        (AMBIGUOUS[0] < values) & (values < AMBIGUOUS[1]),
        CDF_GRID.searchsorted(values),
    )
    within = _within(X, labels[:5])
    summary = Consensus(np.empty(n_ks), np.empty(n_ks), within, np.empty((n_ks, len(CDF_GRID))))

    def run(batch: range) -> None:
        for i in batch:
            pairs = _tally(count_votes(labels[:, i].T, 1), held, n_resamples)[1:].ravel()
            shares = pairs / pairs.sum()
            summary.pac[i], summary.area[i] = shares[ambiguous].sum(), 1 - (shares * values).sum()
            summary.cdf[i] = np.bincount(bins, pairs, len(CDF_GRID)).cumsum() / pairs.sum()

    jobs = batches(range(n_ks), n_jobs, 4.0 * n * n)
    run_jobs(run, jobs, n_jobs, "Counting votes", progress)
    return summary


def _within(X: Matrix, labels: Ints) -> Floats:
    """The lowest share at each k among some resamples, as one may have stuck in a poor optimum."""
    X = product_frame(X).place(X)
    shares = np.ones(labels.shape[:2])
    for out, at_each_k in zip(shares, labels, strict=True):
        rows = np.flatnonzero(at_each_k[0] != LEFT_OUT)
        points = X[rows]
        total = _scatter(points, np.zeros(len(rows), np.intp))
        if total > 0:  # Noise counts as one more cluster.
            out[:] = [_scatter(points, partition[rows] + 1) / total for partition in at_each_k]
    lowest: Floats = shares.min(axis=0)
    return lowest


def _scatter(points: Matrix, labels: Ints) -> float:
    """The sum of the squared distances to the clusters' means."""
    roots = np.sqrt(np.bincount(labels))[labels]
    sums = sparse.csr_array((1 / roots, (labels, np.arange(len(labels))))) @ points
    return max(0.0, float((points * points).sum() - (sums * sums).sum()))


@kernel
def _tally(together: Ints, held: Ints, most: int) -> Ints:
    """[h, t] the number of pairs that h resamples hold and t put together."""
    pairs = np.zeros((most + 1, most + 1), np.intp)
    for i in range(len(together)):
        for j in range(i):
            pairs[held[i, j], together[i, j]] += 1
    return pairs
