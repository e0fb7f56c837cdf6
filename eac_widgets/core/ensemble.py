"""The ensemble: many k-means partitions of the same points, each with its own k and seed."""

from dataclasses import dataclass

import numpy as np

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.kmeans import run_kmeans
from eac_widgets.core.threads import Progress, batches, no_progress, run_jobs
from eac_widgets.core.tiles import Frame, arrange, make_tiles, with_pairs

INITS = ("k-means++", "random")


@dataclass(frozen=True)
class EnsemblePlan:
    """Everything, besides the data, that decides partition i for every i."""

    k_range: tuple[int, int]
    init: str
    max_iter: int
    seed: int

    def draw(self, n_partitions: int) -> tuple[Ints, Ints]:
        """Each partition's k and seed. A longer draw starts with the shorter one."""
        bits = np.random.PCG64(self.seed).random_raw(2 * n_partitions)
        low, high = self.k_range
        return low + (bits[::2] % np.uint64(high - low + 1)).astype(np.intp), bits[1::2].copy()


@dataclass(frozen=True, eq=False)
class Ensemble:
    plan: EnsemblePlan
    labels: Ints  # (n_partitions, n)
    frame: Frame
    centres: Floats  # (sum of the ks, d) in the frame; each partition's k rows follow the last's

    @property
    def partitions(self) -> Ints:
        """(n, n_partitions) labels, one column for each partition."""
        return self.labels.T


def build_ensemble(
    X: Floats,
    plan: EnsemblePlan,
    n_partitions: int,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    known: Ensemble | None = None,
) -> Ensemble:
    """Partitions 0 to ``n_partitions - 1`` of ``X``.

    ``known`` is an ensemble of any size for the same data and plan, whose work is not repeated.
    """
    ks, seeds = plan.draw(n_partitions)
    firsts = np.concatenate([[0], np.cumsum(ks)])
    if known and len(known.labels) >= n_partitions:
        return Ensemble(plan, known.labels[:n_partitions], known.frame, known.centres[: firsts[-1]])

    frame, order = arrange(X)
    labels = np.empty((n_partitions, len(X)), np.int16)
    centres = np.empty((firsts[-1], X.shape[1]), frame.dtype)
    done = 0
    if known:
        done = len(known.labels)
        labels[:done], centres[: firsts[done]] = known.labels, known.centres

    plus_plus = plan.init == "k-means++"
    tiles = with_pairs(make_tiles(frame.place(X), order), plus_plus * 2 * int(ks[done:].sum()))
    stop = np.zeros(1, bool)

    def run(batch: range) -> None:
        a, b = batch.start, batch.stop
        out = labels[a:b], centres[firsts[a] : firsts[b]]
        run_kmeans(tiles, ks[a:b], seeds[a:b], plus_plus, plan.max_iter, stop, *out)

    jobs = batches(range(done, n_partitions), n_jobs, X.size * float(ks.mean()))
    run_jobs(run, jobs, n_jobs, "Running k-means", progress, lambda: stop.fill(True))
    labels.flags.writeable = False
    return Ensemble(plan, labels, frame, centres)
