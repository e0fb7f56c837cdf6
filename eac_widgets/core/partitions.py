"""The ensemble: many partitions of the same points, each with its own k, seed and view."""

from contextlib import closing
from dataclasses import dataclass
from typing import Self

import numpy as np

from eac_widgets._kernels.kmeans.runs import Subset, kmeans_runs
from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.base_estimators import Bases, Placer, fit_members
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.recipes.auto.blobs import Blobs, find_blobs
from eac_widgets.recipes.auto.pieces import neighbour_graph, split_into_pieces

INITS = ("k-means++", "random")


@dataclass(frozen=True)
class EnsemblePlan:
    """Everything, besides the data, that decides partition i for every i."""

    k_range: tuple[int, int]
    init: str
    max_iter: int
    seed: int
    n_rows: int | None = None  # How many each partition sees; None means all.
    n_features: int | None = None
    bases: Bases | None = None  # None means the built-in k-means.
    in_pieces: bool = False  # Whether clusters are split at the gaps between neighbours.
    places_unseen: bool = False  # Whether a row that a base did not see votes as its nearest.

    def draw(self, n_partitions: int) -> tuple[Ints, Ints]:
        """Each partition's k and seed. A longer draw starts with the shorter one."""
        bits = np.random.PCG64(self.seed).random_raw(2 * n_partitions)
        low, high = self.k_range
        return low + (bits[::2] % np.uint64(high - low + 1)).astype(np.intp), bits[1::2].copy()

    @property
    def sees_all(self) -> bool:
        return self.n_rows is None and self.n_features is None

    def view(self, seed: int, shape: tuple[int, ...]) -> Subset:
        """What the partition with this seed sees of data of this shape."""
        if self.sees_all:
            return Subset()
        random = np.random.default_rng([seed, 1])
        rows, features = (
            None if count is None else np.sort(random.choice(size, count, replace=False))
            for size, count in zip(shape, (self.n_rows, self.n_features), strict=True)
        )
        return Subset(rows, features)


@dataclass(frozen=True, eq=False)
class Ensemble:
    plan: EnsemblePlan
    labels: Ints  # (n_partitions, n)
    placers: tuple[Placer | None, ...] = ()  # One for each partition, if base estimators made them.
    weights: Floats | None = None  # (n_partitions,)
    blobs: Blobs | None = None  # Found in the data, and crossed by no vote.

    @property
    def partitions(self) -> Ints:
        """(n, n_partitions) labels, one column for each partition."""
        return self.labels.T

    def coassociation(
        self, weighting: str | None, n_jobs: int | None = None, progress: Progress = no_progress
    ) -> Coassociation:
        fine = self.plan.in_pieces
        return Coassociation(self.partitions, n_jobs, progress, self.weights, weighting, fine)

    def first(self, count: int) -> Self:
        weights = None if self.weights is None else self.weights[:count]
        return type(self)(self.plan, self.labels[:count], self.placers[:count], weights, self.blobs)


def build_ensemble(
    X: Matrix,
    plan: EnsemblePlan,
    n_partitions: int,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    known: Ensemble | None = None,
) -> Ensemble:
    """Partitions 0 to ``n_partitions - 1`` of ``X``.

    ``known`` is an ensemble of any size for the same data and plan, whose work is not repeated.
    """
    if known and len(known.labels) >= n_partitions:
        return known.first(n_partitions)
    labels = np.full((n_partitions, X.shape[0]), LEFT_OUT, np.int16)
    done, placers = (len(known.labels), known.placers) if known else (0, ())
    if known:
        labels[:done] = known.labels
    if plan.bases:
        placers += _fill_by_bases(X, plan, plan.bases, labels, done, n_jobs, progress)
    else:
        _fill_by_kmeans(X, plan, labels, done, n_jobs, progress)
    blobs = None
    if plan.in_pieces:
        graph, seeds = neighbour_graph(X, n_jobs, progress), plan.draw(n_partitions)[1]
        if blobs := known.blobs if known else find_blobs(X):
            graph = graph.within(blobs.labels)
        split_into_pieces(labels[done:], seeds[done:], graph, n_jobs, progress)
    labels.flags.writeable = False
    return Ensemble(plan, labels, placers, blobs=blobs)


def _fill_by_kmeans(
    X: Matrix, plan: EnsemblePlan, labels: Ints, done: int, n_jobs: int | None, progress: Progress
) -> None:
    ks, seeds = plan.draw(len(labels))
    runs = kmeans_runs(
        X,
        plan.init,
        plan.max_iter,
        all_features=plan.n_features is None,
        n_centres=plan.sees_all * int(ks[done:].sum()),
        n_jobs=n_jobs,
        progress=progress,
    )

    def run(batch: range) -> None:
        step = len(batch) if plan.sees_all else 1
        for first in batch[::step]:
            if runs.stop[0]:
                return
            part = slice(first, first + step)
            runs.run(plan.view(int(seeds[first]), X.shape), ks[part], seeds[part], labels[part])

    jobs = batches(range(done, len(labels)), n_jobs, X.size * float(ks.mean()))
    run_jobs(run, jobs, n_jobs, "Running k-means", progress, lambda: runs.stop.fill(True))


def _fill_by_bases(
    X: Matrix,
    plan: EnsemblePlan,
    bases: Bases,
    labels: Ints,
    done: int,
    n_jobs: int | None,
    progress: Progress,
) -> tuple[Placer | None, ...]:
    stage, todo = "Running the base estimators", range(done, len(labels))
    ks, seeds = (drawn.tolist() for drawn in plan.draw(len(labels)))
    members = ((bases.member(i, ks[i], seeds[i]), plan.view(seeds[i], X.shape)) for i in todo)
    placers = []
    progress(stage, 0.0)
    with closing(fit_members(X, members, n_jobs)) as results:
        for i, (found, placer) in enumerate(results, done):
            rows = plan.view(seeds[i], X.shape).rows
            if plan.places_unseen:
                found, rows = found[nearest_points(X[rows], X, 1)[0]], None
            labels[i, slice(None) if rows is None else rows] = found
            placers.append(placer)
            progress(stage, len(placers) / len(todo))
    return tuple(placers)
