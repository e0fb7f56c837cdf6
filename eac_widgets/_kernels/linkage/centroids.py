"""Centroid and Ward trees straight from coordinates, in memory that is linear in n.

The kernel keeps the centroids still in play packed in tiles, and measures only those.
"""

import math
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.jit import kernel, read_only, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, nearest, padded
from eac_widgets._kernels.linkage.point_sources import measure
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import move_point, read_point, transposed_tiles, write_point
from eac_widgets._support.arrays import Floats, Ints

_MOST_LISTED = 24


class _Clusters(NamedTuple):
    """Points are clusters 0 to n - 1 and merge i makes n + i. The name -1 stands for none."""

    tiles: Floats  # the centroids in play, each at its place
    sizes: Floats  # by place, and NaN where none is
    bounds: Floats  # by place, at most the cost of merging with an older cluster
    names: Ints  # by place
    places: Ints  # by name
    partners: Ints  # by name, the nearest older clusters
    costs: Floats  # by name, of merging with those


def merge_centroids(points: Floats, ward: bool, Z: Floats, status: Ints) -> None:
    """Merge the closest two clusters again and again. ``Z`` gets squared heights.

    Clusters stand in order of age, and each lists its nearest older ones. Older clusters can only
    vanish, so the list stays true, and when all on it are gone its last cost is a lower bound. A
    cluster measures again only when that bound is the least of all.
    """
    n, d = points.shape
    room, listed = padded(n + n // 16 + 2), min(1 + d // 8, _MOST_LISTED)
    tiles, (sizes, bounds) = np.zeros((room // WIDTH, d, WIDTH)), np.full((2, room), np.nan)
    first_tiles = transposed_tiles(points)
    tiles[: len(first_tiles)], sizes[:n], bounds[:n] = first_tiles, 1, 0
    names, places = np.arange(room), np.append(np.arange(n), np.full(n, -1))
    partners, costs = np.full((2 * n, listed), -1), np.zeros((2 * n, listed))
    clusters, rows = (
        _Clusters(tiles, sizes, bounds, names, places, partners, costs),
        np.empty((WIDTH, room)),
    )
    _list_for_points(read_only(points, np.float64), clusters, rows, status)
    _merge(clusters, bool(ward), Z, status, rows[0], *np.empty((2, d)))


@kernel
def _merge(
    clusters: _Clusters,
    ward: bool,
    Z: Floats,
    status: Ints,
    row: Floats,
    point: Floats,
    other: Floats,
) -> None:
    tiles, sizes, bounds, names, places, partners, costs = clusters
    n, d, listed = len(Z) + 1, len(point), partners.shape[1]
    merge, end = 0, n
    while merge < n - 1 and not status[STOP]:
        b, entry = nearest(bounds[: padded(end)], 0.0), 0
        name = names[b]
        while entry < listed - 1 and places[partners[name, entry]] < 0:
            entry += 1
        a = places[partners[name, entry]]
        if not costs[name, entry] <= bounds[b]:
            bounds[b] = costs[name, entry]
            continue
        read_point(tiles, b, point)
        if a < 0:
            measure(tiles, point, False, row, b)
            _weigh(row, sizes, b, ward)
            _list_nearest(row[: padded(b)], names, partners[name], costs[name])
            bounds[b] = costs[name, 0]
            continue

        size = sizes[a] + sizes[b]
        Z[merge, 0], Z[merge, 1], Z[merge, 2], Z[merge, 3] = names[a], name, bounds[b], size
        read_point(tiles, a, other)
        for f in range(d):
            point[f] += sizes[a] / size * (other[f] - point[f])  # Exact for equal points.
        write_point(tiles, end, point)
        names[end], sizes[end], bounds[end], places[n + merge] = n + merge, size, 0, end
        sizes[a] = sizes[b] = bounds[a] = bounds[b] = np.nan
        places[names[a]] = places[name] = -1
        status[DONE] = merge = merge + 1
        end += 1
        if end - (n - merge) > (n - merge) // 16:
            end = _pack(tiles, names, places, sizes, bounds, end)


@kernel
def _list_for_points(points: Floats, clusters: _Clusters, rows: Floats, status: Ints) -> None:
    """Each point's first list. Several points share one pass over the data, to spare the cache."""
    tiles, _, _, names, _, partners, costs = clusters
    n, chunk = len(points), WIDTH * (1 + 128 // points.shape[1])
    for first in range(0, n, WIDTH):
        if status[STOP]:
            return
        last = min(first + WIDTH, n)
        for start in range(0, first + WIDTH, chunk):
            part, width = tiles[start // WIDTH :], min(chunk, first + WIDTH - start)
            for i in range(first, last):
                measure(part, points[i], False, rows[i - first, start:], width)
        for i in range(first, last):
            row = rows[i - first, : padded(i)]
            for j in range(i, len(row)):
                row[j] = np.nan
            _list_nearest(row, names, partners[i], costs[i])


@subroutine
def _weigh(row: Floats, sizes: Floats, cluster: int, ward: bool) -> None:
    """From squared distances between centroids to costs. A merged cluster's size is NaN."""
    size = sizes[cluster]
    for j in range(cluster):
        row[j] *= 2 * size * sizes[j] / (size + sizes[j]) if ward else 1 + 0 * sizes[j]
    for j in range(cluster, padded(cluster)):
        row[j] = np.nan


@subroutine
def _list_nearest(row: Floats, names: Ints, partners: Ints, costs: Floats) -> None:
    for entry in range(len(partners)):
        place = nearest(row, 0.0)
        if place < 0:
            partners[entry], costs[entry] = -1, np.nan
        else:
            partners[entry], costs[entry], row[place] = names[place], row[place], np.nan


@subroutine
def _pack(tiles: Floats, names: Ints, places: Ints, sizes: Floats, bounds: Floats, end: int) -> int:
    """Close the gaps that merged clusters left, and return how many clusters there are."""
    count = 0
    for i in range(end):
        if not math.isnan(sizes[i]):
            move_point(tiles, i, count)
            names[count], sizes[count], bounds[count] = names[i], sizes[i], bounds[i]
            places[names[count]], count = count, count + 1
    for i in range(count, end):
        bounds[i] = np.nan
    return count
