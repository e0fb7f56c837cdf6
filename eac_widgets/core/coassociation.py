"""Co-association: C[i, j] = partitions that put i and j together ÷ partitions that hold both."""

from functools import cached_property

import numpy as np

from eac_widgets.core import lanes
from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.distances import LEFT_OUT, NOISE, CountedVotes, ListedVotes, Source, fill_row
from eac_widgets.core.jit import kernel
from eac_widgets.core.lanes import VOTE_WIDTH
from eac_widgets.core.threads import Progress, batches, no_progress, run_jobs
from eac_widgets.core.weighting import list_votes

__all__ = ["LEFT_OUT", "NOISE", "Coassociation", "count_votes"]


class Coassociation:
    """The evidence in ``partitions``, an (n, n_partitions) array of labels.

    ``source`` gives the distances ``scale · (1 − C)`` to a tree builder. A pair that no
    partition holds has C = 0. ``weights`` and ``weighting`` are those of ``list_votes``.
    ``fine`` promises that clusters are small, of about √n rows.
    """

    def __init__(
        self,
        partitions: Ints,
        n_jobs: int | None = None,
        progress: Progress = no_progress,
        weights: Floats | None = None,
        weighting: str | None = None,
        fine: bool = False,
    ) -> None:
        n, n_partitions = partitions.shape
        self.partitions = partitions
        self.source: Source
        self.scale: float = n_partitions
        # With few votes to a row, lists are as quick to read as an n × n array of counts.
        few_votes = (n > 8000 and n_partitions <= 32) or (n > 3000 and fine)
        if weights is not None or weighting or few_votes:
            self.source = self.listed = list_votes(partitions, weights, weighting, n_jobs, progress)
            self.scale = self.listed.total
            return
        together = count_votes(partitions, n_jobs, progress)
        held = together[:0]
        if partitions.min() == LEFT_OUT:
            presence = np.where(partitions == LEFT_OUT, LEFT_OUT, 0)
            held = count_votes(presence, n_jobs, progress).astype(together.dtype, copy=False)
        self.source = CountedVotes(n, n_partitions, together, held)

    @cached_property
    def listed(self) -> ListedVotes:
        """The same votes as lists of each cluster's members."""
        return list_votes(self.partitions)

    def __len__(self) -> int:
        return self.source.n

    def block(self, rows: Ints | None = None, columns: Ints | None = None) -> Floats:
        """``C[np.ix_(rows, columns)]``, where None means all."""
        everyone = np.arange(len(self))
        rows, columns = (everyone if part is None else everyone[part] for part in (rows, columns))
        out = np.empty((len(rows), len(columns)))
        _gather(self.source, float(self.scale), rows, columns, out)
        return out


def count_votes(
    partitions: Ints,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    lower: bool = False,
) -> Ints:
    """How many partitions join each pair: (n, n rounded up to VOTE_WIDTH), of a narrow type.

    With ``lower``, what lies above the diagonal may be left unset.
    """
    n, n_partitions = partitions.shape
    dtype = np.min_scalar_type(max(n_partitions, int(partitions.max()) + 2))
    n_strips, nobody = -(-n // VOTE_WIDTH), np.iinfo(dtype).max
    padded = np.zeros((n_partitions, n_strips * VOTE_WIDTH), dtype)
    padded[:, :n] = partitions.T
    own = np.ascontiguousarray(padded[:, :n].T)
    if partitions.min() < 0:  # Two codes that no cluster has, and that never match each other.
        own[partitions < 0], padded[:, :n][partitions.T < 0] = nobody, nobody - 1
    strips = np.ascontiguousarray(padded.reshape(n_partitions, n_strips, -1).transpose(1, 0, 2))
    votes = np.empty((n, n_strips * VOTE_WIDTH), dtype)

    def run(rows: range) -> None:
        _count(strips, own, rows.start, rows.stop, lower, votes)

    jobs = batches(range(n), n_jobs, partitions.size / 8)
    run_jobs(run, jobs, n_jobs, "Counting votes", progress)
    return votes


@kernel
def _count(strips: Ints, own: Ints, start: int, stop: int, lower: bool, votes: Ints) -> None:
    """Compare each row's labels with those of a strip of points, which stays in the cache."""
    n_partitions = own.shape[1]
    for first in range(start, stop, 256):
        last = min(first + 256, stop)
        for strip in range((last - 1) // VOTE_WIDTH + 1 if lower else len(strips)):
            for i in range(first, last):
                counts = lanes.fill(votes, 0)
                for p in range(n_partitions):
                    theirs = lanes.load(strips, (strip * n_partitions + p) * VOTE_WIDTH)
                    mine = lanes.fill(own, own[np.uintp(i), p])
                    counts = lanes.count_equal(counts, theirs, mine)
                lanes.store(votes, i * votes.shape[1] + strip * VOTE_WIDTH, counts)


@kernel
def _gather(source: Source, scale: float, rows: Ints, columns: Ints, out: Floats) -> None:
    distances = np.empty(source.n)
    for i in range(len(rows)):
        fill_row(source, rows[i], distances)
        distances[rows[i]] = 0
        for j in range(len(columns)):
            out[i, j] = (scale - distances[columns[j]]) / scale
