"""Monti's consensus clustering: at each k, how often resamples of the data agree on each pair."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.kmeans.runs import kmeans_runs
from eac_widgets._kernels.products import variance_within
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.counted import count_votes, tally_pairs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress
from eac_widgets._support.work import Work
from eac_widgets.core.partitions import EnsemblePlan, build_ensemble

AMBIGUOUS = (0.1, 0.9)
CDF_GRID = np.arange(101) / 100
_WORTH_THREADS = 3e4  # On a cheaper resample, threads mostly wait for the interpreter.


class Consensus(NamedTuple):
    """For each k, the distribution of C over the pairs that some resample holds."""

    pac: Floats  # (n_ks,) the share with 0.1 < C < 0.9
    area: Floats  # (n_ks,) under the CDF
    within: Floats  # (n_ks,) the share of the data's variance that stays inside the clusters
    cdf: Floats  # (n_ks, 101) the share with C at most each value of CDF_GRID


class Resampler:
    """The same resamples for every k, and for every data set of this shape."""

    def __init__(
        self, plan: EnsemblePlan, shape: tuple[int, ...], n_resamples: int, n_jobs: int | None
    ) -> None:
        self.ks = np.arange(plan.k_range[0], plan.k_range[1] + 1)
        self._plan, self._n_jobs, self._seeds = plan, n_jobs, plan.draw(n_resamples)[1]
        self._subsets = [plan.subset(seed, shape) for seed in self._seeds.tolist()]
        presence = np.full((shape[0], n_resamples), LEFT_OUT)
        for column, view in zip(presence.T, self._subsets, strict=True):
            column[slice(None) if view.rows is None else view.rows] = 0
        self._held = count_votes(presence, n_jobs, lower=True)

    def partitions(self, X: Matrix, progress: Progress) -> Ints:
        """(n_resamples, n_ks, n) labels."""
        plan, ks, seeds, n_jobs = self._plan, self.ks, self._seeds, self._n_jobs
        labels = np.full((len(seeds), len(ks), X.shape[0]), LEFT_OUT, np.int16)
        if plan.bases:
            for i, k in enumerate(ks.tolist()):
                at_k = replace(plan, k_range=(k, k))
                labels[:, i] = build_ensemble(
                    X, at_k, len(seeds), Work(Memo(), n_jobs, progress)
                ).labels
            return labels

        whole = plan.n_features is None
        runs = kmeans_runs(X, plan.init, plan.max_iter, all_features=whole, n_jobs=n_jobs)

        def run(batch: range) -> None:
            for r in batch:
                if not runs.stop[0]:
                    runs.run(self._subsets[r], ks, seeds[r] ^ ks.astype(np.uint64), labels[r])

        cost = X.size * float(ks.sum())
        if cost < _WORTH_THREADS:
            n_jobs = 1
        jobs = batches(range(len(seeds)), n_jobs, cost)
        run_jobs(run, jobs, n_jobs, "Running k-means", progress, runs.abandon)
        return labels

    def summarise(self, X: Matrix, labels: Ints, progress: Progress) -> Consensus:
        """The consensus distributions of the ``partitions`` of ``X``."""
        n_resamples, n_ks, n = labels.shape
        # C takes few values, so the pairs are tallied by value and never listed.
        times_held, times_together = np.ogrid[1 : n_resamples + 1, : n_resamples + 1]
        values = np.minimum(times_together / times_held, 1).ravel()
        ambiguous = (AMBIGUOUS[0] < values) & (values < AMBIGUOUS[1])
        bins = CDF_GRID.searchsorted(values)
        pac, area, cdf = np.empty(n_ks), np.empty(n_ks), np.empty((n_ks, len(CDF_GRID)))

        def run(batch: range) -> None:
            for i in batch:
                together = count_votes(labels[:, i].T, 1, lower=True)
                pairs = tally_pairs(together, self._held, n_resamples)[1:].ravel()
                shares = pairs / pairs.sum()
                pac[i], area[i] = shares[ambiguous].sum(), 1 - (shares * values).sum()
                cdf[i] = np.bincount(bins, pairs, len(CDF_GRID)).cumsum() / pairs.sum()

        jobs = batches(range(n_ks), self._n_jobs, 2.0 * n * n)
        run_jobs(run, jobs, self._n_jobs, "Counting votes", progress)
        return Consensus(pac, area, _within(X, labels[:5]), cdf)


def _within(X: Matrix, labels: Ints) -> Floats:
    """The lowest share at each k among some resamples, as one may have stuck in a poor optimum."""
    shares = np.ones(labels.shape[:2])
    for out, at_each_k in zip(shares, labels, strict=True):
        rows = np.flatnonzero(at_each_k[0] != LEFT_OUT)
        out[:] = variance_within(X[rows], at_each_k[:, rows] + 1)  # Noise is one more cluster.
    return np.asarray(shares.min(axis=0))
