"""Trees in SciPy's format, on any source of distances."""

import numpy as np

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.coordinates import merge_centroids, span_points
from eac_widgets.core.distances import Source, fill_row
from eac_widgets.core.divisive import Division, divide
from eac_widgets.core.jit import kernel, subroutine
from eac_widgets.core.metrics import Points
from eac_widgets.core.rows import DONE, STOP, keep_lesser, nearest, new_row, watch
from eac_widgets.core.threads import Progress, no_progress

LINKAGES = ("single", "average", "complete", "weighted", "ward", "diana")
_AVERAGE, _COMPLETE, _WEIGHTED, _WARD = range(1, 5)


def link(
    source: Source,
    linkage: str,
    scale: float = 1.0,
    progress: Progress = no_progress,
    sizes: Floats | None = None,
) -> Floats:
    """The (n - 1, 4) linkage matrix on the source's distances divided by ``scale``.

    For ``"ward"`` the source must give squared Euclidean distances, as 1 − C is. The heights
    are then on the scale of their square roots, as in SciPy. For ``"average"``, ``sizes``
    says how many equal points each leaf stands for.
    """
    if linkage == "diana":
        division = divide(source, progress=progress)
        return division_matrix(division._replace(diameters=division.diameters / scale))
    pairs, heights = np.empty((source.n - 1, 2), np.intp), np.empty(source.n - 1)

    def run(status: Ints) -> None:
        if linkage != "single":
            weights = np.ones(source.n) if sizes is None else np.array(sizes, np.float64)
            _neighbour_chain(source, LINKAGES.index(linkage), weights, pairs, heights, status)
        elif isinstance(source, Points):
            span_points(source.tiles.copy(), source.absolute, pairs, heights, status)
            heights[:] = heights**source.power
        else:
            _spanning_tree(source, pairs, heights, status)

    watch(run, source.n, progress)
    heights /= scale
    return linkage_matrix(pairs, np.sqrt(heights) if linkage == "ward" else heights)


def link_centroids(points: Floats, ward: bool, progress: Progress = no_progress) -> Floats:
    """The centroid or Ward tree of (n, d) points. Centroid heights stay in order of merging."""
    Z = np.empty((len(points) - 1, 4))
    watch(lambda status: merge_centroids(points, ward, Z, status), len(points), progress)
    # Ward's heights can fall only by rounding.
    Z[:, 2] = np.sqrt(np.maximum.accumulate(Z[:, 2]) if ward else Z[:, 2])
    return Z


def division_matrix(division: Division) -> Floats:
    """The splits read backwards, as merges."""
    return _name_clusters(division.pairs[::-1].copy(), division.diameters[::-1].copy())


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


@kernel
def _spanning_tree(source: Source, pairs: Ints, heights: Floats, status: Ints) -> None:
    """Single linkage by Prim's algorithm.

    Pairing each point with the one added before it, not with its neighbour in the spanning
    tree, gives the same clusters at every height (Müllner, arXiv:1109.2378).
    """
    row, to_tree, point = new_row(source.n), new_row(source.n), 0
    to_tree[: source.n] = np.inf
    for step in range(source.n - 1):
        if status[STOP]:
            return
        to_tree[point], status[DONE] = np.nan, step
        fill_row(source, point, row)
        keep_lesser(to_tree, row, source.n)
        pairs[step, 0] = point
        pairs[step, 1] = point = nearest(to_tree)
        heights[step] = to_tree[point]


@kernel
def _neighbour_chain(
    source: Source, method: int, sizes: Floats, pairs: Ints, heights: Floats, status: Ints
) -> None:
    """Follow nearest neighbours until two clusters are each other's, and merge those.

    A cluster's row of distances is made when the chain first reaches it, and catches up with
    the merges when it is next read. So memory is read in order, and few rows exist at once.
    """
    n, unmade = source.n, np.empty(0)
    rows, merges_seen = [unmade for _ in range(n)], np.zeros(n, np.intp)
    tops = np.zeros(n)
    log = np.empty((n - 1, 3))  # Each merge's two sizes, and the second one's share.
    chain, links, chained = np.empty(n, np.intp), np.empty(n), np.full(n, False)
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
                rows[x] = new_row(n)
                fill_row(source, x, rows[x])
                rows[x][x] = np.nan
            _catch_up(rows[x], sizes[x], method, pairs, heights, log, merges_seen[x], merge)
            merges_seen[x] = merge
            y = nearest(rows[x])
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
