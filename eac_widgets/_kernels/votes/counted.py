"""Whole votes in a matrix of one or two bytes a pair."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.simd import VOTE_WIDTH
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import LEFT_OUT, alike_together
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress

_BLOCK, _WORDS = 32, 4
"""The rows in a block, and the 64-bit words that hold a set of labels."""


class CountedVotes(NamedTuple):
    """``total · (1 − C)`` from whole votes, so that equal co-associations stay exactly equal."""

    n: int
    total: int  # the number of partitions
    places: Ints  # (n,) where each row is along both sides of the matrices
    together: Ints  # (n, padded) partitions that join the pair
    held: Ints  # (n, padded) partitions that hold the pair; empty when all hold every pair

    def write_row(self, i: int, out: Floats) -> None:
        places, total = self.places, self.total
        together = self.together[places[i]]
        if len(self.held):
            held = self.held[places[i]]
            for j in range(self.n):
                both = held[places[j]]
                out[j] = (total * (both - together[places[j]])) / both if both else total
        else:
            for j in range(self.n):
                out[j] = np.int32(total - np.int32(together[places[j]]))


def counted_votes(partitions: Ints, n_jobs: int | None, progress: Progress) -> CountedVotes:
    order = alike_together(partitions)
    partitions = partitions.T.take(order, axis=1).T
    together = count_votes(partitions, n_jobs, progress)
    held = together[:0]
    if partitions.min() == LEFT_OUT:
        presence = np.where(partitions == LEFT_OUT, LEFT_OUT, 0)
        held = count_votes(presence, n_jobs, progress).astype(together.dtype, copy=False)
    places = order.argsort().astype(np.uint32)
    return CountedVotes(len(partitions), partitions.shape[1], places, together, held)


def count_votes(
    partitions: Ints,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    lower: bool = False,
) -> Ints:
    """How many partitions join each pair: (n, n rounded up to VOTE_WIDTH), of a narrow type.

    With ``lower``, what lies above the diagonal may be left unset. It is several times as quick if
    rows that lie side by side are alike.
    """
    n, n_partitions = partitions.shape
    dtype = np.min_scalar_type(max(n_partitions, int(partitions.max()) + 2))
    n_strips, nobody = -(-n // VOTE_WIDTH), np.iinfo(dtype).max
    padded = np.zeros((n_partitions, n_strips * VOTE_WIDTH), dtype)
    padded[:, :n] = partitions.T
    # Negative labels wrap around to two codes that no cluster has, and that must never match.
    own = np.ascontiguousarray((padded | (padded == nobody - 1))[:, :n].T)
    padded -= padded == nobody
    strips = np.ascontiguousarray(padded.reshape(n_partitions, n_strips, -1).transpose(1, 0, 2))
    votes = np.empty((n, n_strips * VOTE_WIDTH), dtype)
    # The labels in each block of rows and in each strip, as bits. Many labels share bits.
    in_blocks = np.zeros((n_strips * VOTE_WIDTH // _BLOCK, n_partitions, _WORDS), np.uint64)
    _mark(own, nobody, in_blocks)
    in_strips = np.bitwise_or.reduce(in_blocks.reshape(n_strips, -1, n_partitions, _WORDS), axis=1)

    def run(blocks: range) -> None:
        shared = np.empty(n_partitions + 1, np.uint32)
        _count(strips, own, in_strips, in_blocks, blocks.start, blocks.stop, lower, shared, votes)

    jobs = batches(range(-(-n // _BLOCK)), n_jobs, _BLOCK * partitions.size / 32)
    run_jobs(run, jobs, n_jobs, "Counting votes", progress)
    return votes


@kernel
def _mark(own: Ints, nobody: int, in_blocks: Ints) -> None:
    for i in range(len(own)):
        for p in range(own.shape[1]):
            label = np.uint64(own[i, p])
            word, bit = (label >> np.uint64(6)) % np.uint64(_WORDS), label & np.uint64(63)
            in_blocks[i // _BLOCK, p, word] |= np.uint64(own[i, p] != nobody) << bit


@kernel
def _count(
    strips: Ints,
    own: Ints,
    in_strips: Ints,
    in_blocks: Ints,
    start: int,
    stop: int,
    lower: bool,
    shared: Ints,
    votes: Ints,
) -> None:
    """Compare each row's labels with those of a strip of points, which stays in the cache.

    Only the partitions in which the row's block and the strip have a label in common can count.
    """
    n, n_partitions = own.shape
    for first in range(start, stop, 8):
        last = min(first + 8, stop)
        for strip in range((last * _BLOCK - 1) // VOTE_WIDTH + 1 if lower else len(strips)):
            for block in range(first, last):
                n_shared = 0
                for p in range(n_partitions):
                    common = np.uint64(0)
                    for word in range(_WORDS):
                        common |= in_blocks[block, p, word] & in_strips[strip, p, word]
                    shared[np.uintp(n_shared)] = p
                    n_shared += common != 0
                for i in range(block * _BLOCK, min((block + 1) * _BLOCK, n)):
                    counts = simd.fill(votes, 0)
                    for at in range(n_shared):
                        q = shared[at]
                        theirs = simd.load(strips, (strip * n_partitions + q) * VOTE_WIDTH)
                        mine = simd.fill(own, own[np.uintp(i), q])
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
