"""The nearest of some points to each of very many rows."""

import math

import numpy as np
from scipy import sparse

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, read_only
from eac_widgets._kernels.products import (
    Products,
    ProductScaling,
    blocks,
    product_scaling,
    suits_products,
)
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.threads import run_jobs
from eac_widgets._kernels.tiles import (
    MANY_FEATURES,
    Scaling,
    Tiles,
    arrange,
    make_tiles,
    squared_distances,
)
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress


def scaling_for(points: Matrix) -> Scaling | ProductScaling:
    return product_scaling(points) if suits_products(points) else arrange(points)[0]


class Finder:
    """Finds the nearest of ``points``. They and the rows asked about are placed in one scaling."""

    def __init__(self, points: Matrix) -> None:
        self._points = points
        self._products = Products(points) if sparse.issparse(points) or _wide(points) else None
        prunable = points.shape[1] < MANY_FEATURES and points.shape[0] > WIDTH**2
        self._tiles = None
        if prunable and not self._products:
            self._tiles = make_tiles(points, arrange(points.astype(np.float64))[1])

    def find(self, rows: Matrix) -> tuple[Ints, Floats]:
        """Each row's nearest point, and the squared distance to it."""
        n = rows.shape[0]
        nearest, squares = np.zeros(n, np.intp), np.empty(n)
        if self._products:
            for block in blocks(n):
                table = self._products.squared_distances(rows[block])
                nearest[block], squares[block] = table.argmin(axis=1), table.min(axis=1)
        elif self._tiles:
            to_middles = np.empty_like(self._tiles.radii)
            _search_tiles(self._tiles, read_only(rows, rows.dtype), nearest, squares, to_middles)
        else:
            points, rows = (read_only(part, rows.dtype) for part in (self._points, rows))
            tile = np.zeros((1, rows.shape[1], WIDTH), rows.dtype)
            _try_all(points, rows, nearest, squares, tile)
        return nearest, squares


def _wide(points: Matrix) -> bool:
    return points.dtype == np.float64 and suits_products(points)


def nearest_points(
    points: Matrix, X: Matrix, n_jobs: int | None = None, progress: Progress = no_progress
) -> tuple[Ints, Floats]:
    """Each row's nearest point, and the distance to it in some unit. ``X`` is read in parts."""
    scaling, n = scaling_for(points), X.shape[0]
    finder = Finder(scaling.place(points))
    nearest, distances = np.empty(n, np.int32), np.empty(n, np.float32)

    def run(part: slice) -> None:
        # A row too far to measure is infinitely far.
        with np.errstate(over="ignore", invalid="ignore"):
            nearest[part], squares = finder.find(scaling.place(X[part]))
            distances[part] = np.where(np.isnan(squares), np.inf, np.sqrt(squares))

    step = max(256, min(2**15, 2**17 * n // max(X.size, 1)))
    parts = [slice(start, start + step) for start in range(0, n, step)]
    run_jobs(run, parts, n_jobs, "Assigning rows", progress)
    return nearest, distances


@kernel
def _try_all(points: Floats, rows: Floats, nearest: Ints, squares: Floats, tile: Floats) -> None:
    """Measure a tile of rows, which stays in the cache, against every point."""
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for lane in range(count):
            for f in range(rows.shape[1]):
                tile[0, f, lane] = rows[first + lane, f]
        least, best = simd.fill(rows, np.inf), simd.fill(rows, 0)
        for point in range(len(points)):
            distances = squared_distances(tile, 0, points, point)
            best = simd.where_less(distances, least, simd.fill(rows, point), best)
            least = simd.lesser(distances, least)
        for lane in range(count):
            nearest[first + lane] = simd.lane(best, lane)
            squares[first + lane] = simd.lane(least, lane)


@kernel
def _search_tiles(
    tiles: Tiles, rows: Floats, nearest: Ints, squares: Floats, to_middles: Floats
) -> None:
    """Measure each row against the tiles whose balls come nearer than its best point so far."""
    order, points, coordinates, middles, radii, _ = tiles
    for row in range(len(rows)):
        closest = simd.fill(points, np.inf)
        for block in range(len(middles)):
            distances = squared_distances(middles, block, rows, row)
            simd.store(to_middles, block * WIDTH, distances)
            closest = simd.lesser(distances, closest)
        closest, start = simd.fill(points, simd.smallest(closest)), 0
        for block in range(len(middles) - 1, -1, -1):
            bits = simd.bits_at_most(simd.load(to_middles, block * WIDTH), closest)
            start = block * WIDTH + simd.lowest_bit(bits) if bits else start
        least, best = simd.smallest(squared_distances(coordinates, start, rows, row)), start
        reach = simd.fill(points, math.sqrt(least) * 1.001)
        for block in range(len(middles)):
            limit = simd.add(reach, simd.load(radii, block * WIDTH))
            limit = simd.add_square(simd.fill(points, 0), limit)
            bits = simd.bits_at_most(simd.load(to_middles, block * WIDTH), limit)
            while bits:
                tile, bits = block * WIDTH + simd.lowest_bit(bits), bits & (bits - 1)
                square = simd.smallest(squared_distances(coordinates, tile, rows, row))
                best, least = (tile if square < least else best), min(square, least)
        distances = squared_distances(coordinates, best, rows, row)
        bits = simd.bits_at_most(distances, simd.fill(points, simd.smallest(distances)))
        point = min(best * WIDTH + simd.lowest_bit(bits), len(points) - 1)
        nearest[row], squares[row] = order[point], least
