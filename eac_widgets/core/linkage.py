"""Agglomerative trees, in SciPy's format, on any source of distances."""

import numpy as np

from eac_widgets.core import lanes
from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.distances import Source, fill_row
from eac_widgets.core.jit import kernel, subroutine
from eac_widgets.core.lanes import WIDTH

LINKAGES = ("single", "average", "complete", "weighted", "ward")
_AVERAGE, _COMPLETE, _WEIGHTED, _WARD = range(1, 5)


def link(source: Source, linkage: str, scale: float = 1.0) -> Floats:
    """The (n - 1, 4) linkage matrix on the source's distances divided by ``scale``.

    For ``"ward"`` the source must give squared Euclidean distances, as 1 − C is. The heights
    are then on the scale of their square roots, as in SciPy.
    """
    pairs, heights = np.empty((source.n - 1, 2), np.intp), np.empty(source.n - 1)
    if linkage == "single":
        _spanning_tree(source, pairs, heights)
    else:
        _neighbour_chain(source, LINKAGES.index(linkage), pairs, heights)
    heights /= scale
    return linkage_matrix(pairs, np.sqrt(heights) if linkage == "ward" else heights)


def linkage_matrix(pairs: Ints, heights: Floats) -> Floats:
    """Merge, from the lowest height up, the clusters that hold each pair of points."""
    order = np.argsort(heights, kind="stable")
    return _name_clusters(pairs[order], heights[order])


@kernel
def _name_clusters(pairs: Ints, heights: Floats) -> Floats:
    n = len(heights) + 1
    Z, parent = np.empty((n - 1, 4)), np.arange(2 * n - 1)
    for merge in range(n - 1):
        a, b = _root(parent, pairs[merge, 0]), _root(parent, pairs[merge, 1])
        parent[a] = parent[b] = n + merge
        Z[merge, 0], Z[merge, 1], Z[merge, 2] = min(a, b), max(a, b), heights[merge]
        Z[merge, 3] = (1 if a < n else Z[a - n, 3]) + (1 if b < n else Z[b - n, 3])
    return Z


@subroutine
def _root(parent: Ints, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@subroutine
def _new_row(n: int) -> Floats:
    """Room for n distances. NaN marks what is out of play, here the padding."""
    row = np.empty((n + 2 * WIDTH - 1) // (2 * WIDTH) * 2 * WIDTH)
    row[n:] = np.nan
    return row


@subroutine
def _nearest(row: Floats) -> int:
    """The first position of the smallest value that is not NaN."""
    even = odd = lanes.fill(row, np.inf)
    for j in range(0, len(row), 2 * WIDTH):
        even = lanes.lesser(lanes.load(row, j), even)
        odd = lanes.lesser(lanes.load(row, j + WIDTH), odd)
    least = lanes.fill(row, lanes.smallest(lanes.lesser(even, odd)))
    for j in range(0, len(row), WIDTH):
        bits = lanes.bits_at_most(lanes.load(row, j), least)
        if bits:
            return int(j + lanes.lowest_bit(bits))
    raise ValueError("The distances contain NaN.")


@kernel
def _spanning_tree(source: Source, pairs: Ints, heights: Floats) -> None:
    """Single linkage by Prim's algorithm.

    Pairing each point with the one added before it, not with its neighbour in the spanning
    tree, gives the same clusters at every height (Müllner, arXiv:1109.2378).
    """
    row, to_tree, point = _new_row(source.n), _new_row(source.n), 0
    to_tree[: source.n] = np.inf
    for step in range(source.n - 1):
        to_tree[point] = np.nan
        fill_row(source, point, row)
        for j in range(0, len(row), WIDTH):
            lanes.store(to_tree, j, lanes.lesser(lanes.load(row, j), lanes.load(to_tree, j)))
        pairs[step, 0] = point
        pairs[step, 1] = point = _nearest(to_tree)
        heights[step] = to_tree[point]


@kernel
def _neighbour_chain(source: Source, method: int, pairs: Ints, heights: Floats) -> None:
    """Follow nearest neighbours until two clusters are each other's, and merge those.

    A cluster's row of distances is made when the chain first reaches it, and catches up with
    the merges when it is next read. So memory is read in order, and few rows exist at once.
    """
    n, unmade = source.n, np.empty(0)
    rows, merges_seen = [unmade for _ in range(n)], np.zeros(n, np.intp)
    sizes, tops = np.ones(n), np.zeros(n)
    log = np.empty((n - 1, 3))  # Each merge's two sizes, and the second one's share.
    chain, links, chained = np.empty(n, np.intp), np.empty(n), np.full(n, False)
    length = first_alive = 0
    for merge in range(n - 1):
        if length == 0:
            while sizes[first_alive] == 0:
                first_alive += 1
            chain[0], links[0], chained[first_alive], length = first_alive, np.inf, True, 1
        while True:
            x = chain[length - 1]
            if len(rows[x]) == 0:
                rows[x] = _new_row(n)
                fill_row(source, x, rows[x])
                rows[x][x] = np.nan
            _catch_up(rows[x], sizes[x], method, pairs, heights, log, merges_seen[x], merge)
            merges_seen[x] = merge
            y = _nearest(rows[x])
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
        rows[a], sizes[a], sizes[b], tops[b], merges_seen[b] = (
            unmade,
            0,
            size_a + size_b,
            height,
            merge + 1,
        )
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
