"""Step 1, the partitions: many clusterings of the same rows, each with its own k and seed."""

from contextlib import closing
from dataclasses import dataclass
from typing import Self

import numpy as np

from eac_widgets._kernels.kmeans.runs import Subset, kmeans_runs
from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.sampling import draw_between
from eac_widgets._support.work import Work
from eac_widgets.core.base_estimators import Bases, FittedBase, fit_members
from eac_widgets.core.gaps import neighbour_graph_of, split_into_pieces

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
    split_at_gaps: bool = False
    places_unseen: bool = False  # Whether a row that a base did not see votes as its nearest.

    def draw(self, n_partitions: int) -> tuple[Ints, Ints]:
        """Each partition's k and seed. A longer draw starts with the shorter one."""
        bits = np.random.PCG64(self.seed).random_raw(2 * n_partitions)
        return self._ks(bits[::2]), bits[1::2].copy()

    def _ks(self, bits: Ints) -> Ints:
        return draw_between(*self.k_range, bits)

    def is_coarse(self, numbers: Ints) -> Bools:
        """Which of those partitions a recipe makes at a second, coarse scale."""
        return np.full(len(numbers), False)

    @property
    def sees_all(self) -> bool:
        return self.n_rows is None and self.n_features is None

    def subset(self, seed: int, shape: tuple[int, ...]) -> Subset:
        """What the partition with this seed sees of data of this shape."""
        if self.sees_all:
            return Subset()
        random = np.random.default_rng([seed, 1])
        rows, features = (
            None if count is None else np.sort(random.choice(size, count, replace=False))
            for size, count in zip(shape, (self.n_rows, self.n_features), strict=True)
        )
        return Subset(rows, features)

    def partition(
        self, X: Matrix, numbers: Ints, work: Work
    ) -> tuple[Ints, list[FittedBase | None]]:
        """(len(numbers), n) the labels of those partitions, and what places new rows in each."""
        ks, seeds = (drawn[numbers] for drawn in self.draw(numbers[-1] + 1))
        placers: list[FittedBase | None] = [None] * len(numbers)
        if self.bases:
            labels, placers = self._by_bases(X, self.bases, numbers, ks, seeds, work)
        else:
            labels = self.kmeans(X, ks, seeds, work)
        return self.pieces(X, labels, seeds, work), placers

    def pieces(self, X: Matrix, labels: Ints, seeds: Ints, work: Work) -> Ints:
        """``labels``, after they are split in place at gaps if the plan says so."""
        if self.split_at_gaps and len(labels):
            graph = neighbour_graph_of(X, work)
            counts = graph.draw(seeds) * X.shape[0] // (self.n_rows or X.shape[0])
            split_into_pieces(labels, counts, graph, work.n_jobs, work.progress)
        return labels

    def kmeans(self, X: Matrix, ks: Ints, seeds: Ints, work: Work) -> Ints:
        """(len(ks), n) labels, with LEFT_OUT for the rows that a partition does not see."""
        labels = np.full((len(ks), X.shape[0]), LEFT_OUT, np.int16)
        runs = kmeans_runs(
            X,
            self.init,
            self.max_iter,
            all_features=self.n_features is None,
            n_centres=self.sees_all * int(ks.sum()),
            n_jobs=work.n_jobs,
            progress=work.progress,
        )

        def run(batch: range) -> None:
            step = len(batch) if self.sees_all else 1
            for first in batch[::step]:
                if runs.stop[0]:
                    return
                part, seen = slice(first, first + step), self.subset(int(seeds[first]), X.shape)
                runs.run(seen, ks[part], seeds[part], labels[part])

        jobs = batches(range(len(ks)), work.n_jobs, X.size * float(ks.mean()))
        run_jobs(run, jobs, work.n_jobs, "Running k-means", work.progress, runs.abandon)
        return labels

    def _by_bases(
        self, X: Matrix, bases: Bases, numbers: Ints, ks: Ints, seeds: Ints, work: Work
    ) -> tuple[Ints, list[FittedBase | None]]:
        stage, labels = (
            "Running the base estimators",
            np.full((len(ks), X.shape[0]), LEFT_OUT, np.int16),
        )
        drawn = list(zip(numbers.tolist(), ks.tolist(), seeds.tolist(), strict=True))
        members = ((bases.member(*one), self.subset(one[2], X.shape)) for one in drawn)
        placers: list[FittedBase | None] = []
        work.progress(stage, 0.0)
        with closing(fit_members(X, members, work.n_jobs)) as results:
            for i, (found, placer) in enumerate(results):
                rows = self.subset(drawn[i][2], X.shape).rows
                if self.places_unseen:
                    found, rows = found[nearest_points(X[rows], X, 1)[0]], None
                labels[i, slice(None) if rows is None else rows] = found
                placers.append(None if self.split_at_gaps else placer)  # It knows no pieces.
                work.progress(stage, len(placers) / len(ks))
        return labels, placers


@dataclass(frozen=True, eq=False)
class Ensemble:
    labels: Ints  # (n_partitions, n)
    plan: EnsemblePlan | None = None  # None if the partitions were given.
    placers: tuple[FittedBase | None, ...] = ()
    weights: Floats | None = None  # (n_partitions,)

    @property
    def partitions(self) -> Ints:
        """(n, n_partitions) labels, one column for each partition."""
        return self.labels.T

    def first(self, count: int) -> Self:
        weights = None if self.weights is None else self.weights[:count]
        return type(self)(self.labels[:count], self.plan, self.placers[:count], weights)


def build_ensemble(
    X: Matrix, plan: EnsemblePlan, n_partitions: int, work: Work, known: Ensemble | None = None
) -> Ensemble:
    """Partitions 0 to ``n_partitions - 1`` of ``X``.

    ``known`` is an ensemble of any size for the same data and plan, whose work is not repeated.
    """
    known = known or Ensemble(np.empty((0, X.shape[0]), np.int16), plan)
    if len(known.labels) >= n_partitions:
        return known.first(n_partitions)
    labels, placers = plan.partition(X, np.arange(len(known.labels), n_partitions), work)
    labels = np.concatenate([known.labels, labels])
    labels.flags.writeable = False
    return Ensemble(labels, plan, (*known.placers, *placers))
