"""Average, complete, weighted and Ward linkage by the nearest-neighbour chain."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import allocating_kernel, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, nearest, padded
from eac_widgets._support.arrays import Bools, Floats, Ints

_AVERAGE, _COMPLETE, _WEIGHTED, _WARD = range(1, 5)


class _Chain(NamedTuple):
    clusters: Ints
    links: Floats  # the distance from each to the one before it
    holds: Bools  # (n,) whether each cluster is in it


def neighbour_chain(
    source: DistanceSource, method: int, sizes: Floats, pairs: Ints, heights: Floats, status: Ints
) -> None:
    """Follow nearest neighbours until two clusters are each other's, and merge those.

    A cluster's row of distances is made when the chain first reaches it, and catches up with
    the merges when it is next read. So memory is read in order, and few rows exist at once.
    """
    n = source.n
    chain = _Chain(np.empty(n, np.intp), np.empty(n), np.full(n, False))
    history = np.zeros(n, np.intp), np.zeros(n), np.empty((n - 1, 3))
    _follow(source, method, sizes, pairs, heights, status, chain, *history)


@allocating_kernel
def _follow(
    source: DistanceSource,
    method: int,
    sizes: Floats,
    pairs: Ints,
    heights: Floats,
    status: Ints,
    empty_chain: _Chain,
    merges_seen: Ints,
    tops: Floats,
    log: Floats,  # each merge's two sizes, and the second one's share
) -> None:
    chain, links, chained = empty_chain
    n, unmade = source.n, tops[:0]
    rows = [unmade] * n
    length = first_alive = 0
    for merge in range(n - 1):
        if status[STOP]:
            return
        status[DONE] = merge
        if length == 0:
            while sizes[first_alive] == 0:
                first_alive += 1
            chain[0], links[0], chained[first_alive], length = first_alive, np.inf, True, 1
        while True:
            x = chain[length - 1]
            if len(rows[x]) == 0:
                rows[x] = np.empty(padded(n))
                for j in range(n, padded(n)):
                    rows[x][j] = np.nan
                write_row(source, x, rows[x])
                rows[x][x] = np.nan
            _catch_up(rows[x], sizes[x], method, pairs, heights, log, merges_seen[x], merge)
            merges_seen[x] = merge
            y = nearest(rows[x], 0.0)
            if y < 0:
                raise ValueError("The distances contain NaN.")
            # Rounding can make a link look a little different from its two ends.
            if length > 1 and (chained[y] or rows[x][y] >= links[length - 1]):
                break
            chain[length], links[length], chained[y], length = y, rows[x][y], True, length + 1

        y, length = chain[length - 2], length - 2
        _catch_up(rows[y], sizes[y], method, pairs, heights, log, merges_seen[y], merge)
        a, b = min(x, y), max(x, y)
        row_a, row_b, size_a, size_b = rows[a], rows[b], sizes[a], sizes[b]
        height, share = max(row_a[b], tops[a], tops[b]), size_b / (size_a + size_b)
        for j in range(n):
            row_b[j] = _merged(method, row_a[j], row_b[j], height, size_a, size_b, share, sizes[j])
        row_b[a] = row_b[b] = np.nan
        pairs[merge, 0], pairs[merge, 1], heights[merge] = a, b, height
        log[merge, 0], log[merge, 1], log[merge, 2] = size_a, size_b, share
        rows[a], sizes[a] = unmade, 0
        sizes[b], tops[b], merges_seen[b] = size_a + size_b, height, merge + 1
        chained[a] = chained[b] = False


@subroutine
def _catch_up(
    row: Floats,
    size: float,
    method: int,
    pairs: Ints,
    heights: Floats,
    log: Floats,
    start: int,
    stop: int,
) -> None:
    for merge in range(np.uintp(start), np.uintp(stop)):
        a, b = np.uintp(pairs[merge, 0]), np.uintp(pairs[merge, 1])
        size_a, size_b, share = log[merge, 0], log[merge, 1], log[merge, 2]
        row[b] = _merged(method, row[a], row[b], heights[merge], size_a, size_b, share, size)
        row[a] = np.nan


@subroutine
def _merged(
    method: int,
    to_a: float,
    to_b: float,
    between: float,
    size_a: float,
    size_b: float,
    share_b: float,
    size: float,
) -> float:
    """Lance and Williams: the distance from a cluster of ``size`` to the union of a and b.

    The forms are exact when the distances are equal, which keeps ties tied.
    """
    if method == _AVERAGE:
        return to_a + share_b * (to_b - to_a)
    if method == _COMPLETE:
        return max(to_a, to_b)
    if method == _WEIGHTED:
        return (to_a + to_b) / 2
    excess = (size + size_a) * (to_a - between) + (size + size_b) * (to_b - between)
    return between + excess / (size + size_a + size_b)
