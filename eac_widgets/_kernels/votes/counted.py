"""Whole votes in a matrix of one or two bytes a pair."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.simd import VOTE_WIDTH
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress


class CountedVotes(NamedTuple):
    """``total · (1 − C)`` from whole votes, so that equal co-associations stay exactly equal."""

    n: int
    total: int  # the number of partitions
    together: Ints  # (n, padded) partitions that join the pair
    held: Ints  # (n, padded) partitions that hold the pair; empty when all hold every pair

    def write_row(self, i: int, out: Floats) -> None:
        together, total = self.together[i], self.total
        if len(self.held):
            held = self.held[i]
            for j in range(self.n):
                out[j] = (total * (held[j] - together[j])) / held[j] if held[j] else total
        else:
            for j in range(self.n):
                out[j] = np.int32(total - np.int32(together[j]))


def counted_votes(partitions: Ints, n_jobs: int | None, progress: Progress) -> CountedVotes:
    together = count_votes(partitions, n_jobs, progress)
    held = together[:0]
    if partitions.min() == LEFT_OUT:
        presence = np.where(partitions == LEFT_OUT, LEFT_OUT, 0)
        held = count_votes(presence, n_jobs, progress).astype(together.dtype, copy=False)
    return CountedVotes(len(partitions), partitions.shape[1], together, held)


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
                counts = simd.fill(votes, 0)
                for p in range(n_partitions):
                    theirs = simd.load(strips, (strip * n_partitions + p) * VOTE_WIDTH)
                    mine = simd.fill(own, own[np.uintp(i), p])
                    counts = simd.count_equal(counts, theirs, mine)
                simd.store(votes, i * votes.shape[1] + strip * VOTE_WIDTH, counts)


def tally_pairs(together: Ints, held: Ints, most: int) -> Ints:
    """[h, t] the number of pairs that h resamples hold and t put together."""
    pairs = np.zeros((most + 1, most + 1), np.intp)
    _tally(together, held, pairs)
    return pairs


@kernel
def _tally(together: Ints, held: Ints, pairs: Ints) -> None:
    for i in range(len(together)):
        for j in range(i):
            pairs[held[i, j], together[i, j]] += 1
