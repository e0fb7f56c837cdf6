"""The co-association as a sparse graph."""

import numpy as np
from scipy import sparse

from eac_widgets._kernels import simd
from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._kernels.votes.listed import ListedVotes, running_votes
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress

MOST_LINKS = 12_000_000
"""Beyond about this many, a random share of the links stands for them all."""


def links_of(
    source: DistanceSource,
    scale: float,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> tuple[Matrix, float]:
    """(n, n) symmetric float32 CSR array of C, from ``scale · (1 − C)``. Its diagonal is 1.

    Also returns the share of the links that it holds. It is quicker if rows that lie side by side
    are alike.
    """
    n, scale, share, parts = source.n, float(scale), 1.0, {}
    listed = source if isinstance(source, ListedVotes) and source.labels.min() > LEFT_OUT else None

    def list_links(rows: Ints) -> tuple[Floats, Ints, Ints]:
        return _list_links(running_votes(listed) if listed else source, scale, share, rows)

    if n * n > MOST_LINKS:
        probes = list_links(np.arange(0, n, n // 100))[2]
        share = min(1.0, MOST_LINKS / (n * float(probes.mean()) + 1))

    def run(rows: range) -> None:
        parts[rows] = list_links(np.arange(rows.start, rows.stop))

    jobs = batches(range(n), n_jobs, 5.0 * n)
    run_jobs(run, jobs, n_jobs, "Listing links", progress)
    weights, columns, counts = map(np.concatenate, zip(*map(parts.pop, jobs), strict=True))
    starts = np.append(0, counts.cumsum()).astype(np.int32)
    return sparse.csr_array((weights, columns, starts), (n, n)), share


def _list_links(
    source: DistanceSource, scale: float, share: float, rows: Ints
) -> tuple[Floats, Ints, Ints]:
    """The weights and the columns of these rows' links, and how many each row has."""
    room, counts = len(rows) * source.n, np.empty(len(rows), np.int32)
    weights, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    distances = np.full(source.n + WIDTH, scale)
    used = _scan(source, scale, share, rows, weights, columns, counts, distances)
    return weights[:used].copy(), columns[:used].copy(), counts


@kernel
def _scan(
    source: DistanceSource,
    scale: float,
    share: float,
    rows: Ints,
    weights: Floats,
    columns: Ints,
    counts: Ints,
    distances: Floats,
) -> int:
    n, used, unlinked = source.n, 0, simd.fill(distances, scale)
    for turn in range(len(rows)):
        i, start = rows[turn], used
        write_row(source, i, distances)
        to_itself, distances[i] = distances[i], 0
        for block in range(0, n, WIDTH):
            bits = simd.bits_at_most(unlinked, simd.load(distances, block)) ^ ((1 << WIDTH) - 1)
            while bits:
                j, bits = block + simd.lowest_bit(bits), bits & (bits - 1)
                if share == 1 or i == j or _lot(min(i, j) * n + max(i, j)) < share:
                    at, used = np.uintp(used), used + 1
                    weights[at], columns[at] = 1 - distances[np.uintp(j)] / scale, j
        counts[turn], distances[i] = used - start, to_itself
    return used


@subroutine
def _lot(pair: int) -> float:
    """A number from 0 to 1 that looks random, and is the same from both ends of a link."""
    bits = np.uint64(pair) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return float(bits / 2.0**64)
