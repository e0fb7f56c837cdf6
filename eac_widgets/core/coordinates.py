"""Single, centroid and Ward trees straight from coordinates, in memory that is linear in n.

Each kernel keeps the points or centroids still in play packed in ``tiles``, which it overwrites,
and measures only those.
"""

import numpy as np

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.jit import kernel, subroutine
from eac_widgets.core.lanes import WIDTH
from eac_widgets.core.metrics import measure
from eac_widgets.core.rows import DONE, STOP, keep_lesser, nearest, new_row, padded


@kernel
def span_points(tiles: Floats, absolute: bool, pairs: Ints, heights: Floats, status: Ints) -> None:
    """Single linkage by Prim's algorithm, on sums of squared or absolute differences."""
    n = len(heights) + 1
    row, to_tree, names, point = new_row(n), new_row(n), np.arange(n), np.empty(tiles.shape[1])
    to_tree[:n], joined = np.inf, 0
    for step in range(n - 1):
        if status[STOP]:
            return
        left, status[DONE], pairs[step, 0] = n - 1 - step, step, names[joined]
        _read(tiles, joined, point)
        _move(tiles, left, joined)
        names[joined], to_tree[joined], to_tree[left] = names[left], to_tree[left], np.nan
        measure(tiles, point, absolute, row, left)
        keep_lesser(to_tree, row, left)
        joined = nearest(to_tree[: padded(left)])
        pairs[step, 1], heights[step] = names[joined], to_tree[joined]


@kernel
def merge_centroids(points: Floats, ward: bool, pairs: Ints, heights: Floats, status: Ints) -> None:
    """Merge the closest two clusters again and again. Heights are squared.

    Clusters stand in order of age, and each knows its nearest older one. A merge leaves that
    distance as a lower bound, so a cluster looks again only when its bound is the least of all.
    """
    n, d = points.shape
    room = padded(n + n // 16 + 2)
    tiles, point, other = np.zeros((room // WIDTH, d, WIDTH)), np.empty(d), np.empty(d)
    sizes, bounds, row = np.full(room, np.nan), np.full(room, np.nan), np.empty(room)
    names, partners, end = np.arange(room), np.full(room, -1), n
    for i in range(n):
        _write(tiles, i, points[i])
        sizes[i], bounds[i] = 1, -1

    merge = 0
    while merge < n - 1 and not status[STOP]:
        b = nearest(bounds[: padded(end)])
        a = partners[b]
        _read(tiles, b, point)
        if a < 0 or np.isnan(sizes[a]):
            measure(tiles, point, False, row, b)
            _weigh(row, sizes, b, ward)
            partners[b] = a = nearest(row[: padded(b)])
            bounds[b] = np.nan if a < 0 else row[a]
            continue

        pairs[merge, 0], pairs[merge, 1], heights[merge] = names[a], names[b], bounds[b]
        size = sizes[a] + sizes[b]
        _read(tiles, a, other)
        for f in range(d):
            point[f] += sizes[a] / size * (other[f] - point[f])  # Exact for equal points.
        _write(tiles, end, point)
        names[end], sizes[end], bounds[end], partners[end] = names[a], size, -1, -1
        sizes[a] = sizes[b] = bounds[a] = bounds[b] = np.nan
        status[DONE] = merge = merge + 1
        end += 1
        if end - (n - merge) > (n - merge) // 16:
            end = _pack(tiles, names, sizes, bounds, partners, end)


@subroutine
def _weigh(row: Floats, sizes: Floats, cluster: int, ward: bool) -> None:
    """From squared distances between centroids to costs. A merged cluster's size is NaN."""
    size = sizes[cluster]
    for j in range(cluster):
        row[j] *= 2 * size * sizes[j] / (size + sizes[j]) if ward else 1 + 0 * sizes[j]
    row[cluster : padded(cluster)] = np.nan


@subroutine
def _pack(
    tiles: Floats, names: Ints, sizes: Floats, bounds: Floats, partners: Ints, end: int
) -> int:
    """Close the gaps that merged clusters left, and return how many clusters there are."""
    places, count = np.full(end, -1), 0
    for i in range(end):
        if not np.isnan(sizes[i]):
            _move(tiles, i, count)
            names[count], sizes[count], bounds[count] = names[i], sizes[i], bounds[i]
            partners[count] = -1 if partners[i] < 0 else places[partners[i]]
            places[i], count = count, count + 1
    bounds[count:end] = np.nan
    return count


@subroutine
def _read(tiles: Floats, place: int, point: Floats) -> None:
    for f in range(len(point)):
        point[f] = tiles[place // WIDTH, f, place % WIDTH]


@subroutine
def _write(tiles: Floats, place: int, point: Floats) -> None:
    for f in range(len(point)):
        tiles[place // WIDTH, f, place % WIDTH] = point[f]


@subroutine
def _move(tiles: Floats, origin: int, place: int) -> None:
    for f in range(tiles.shape[1]):
        tiles[place // WIDTH, f, place % WIDTH] = tiles[origin // WIDTH, f, origin % WIDTH]
