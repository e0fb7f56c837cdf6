"""Sources of distances between the rows of data: measured when read, or kept in a table."""

import math
from typing import Any, NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, read_only, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._kernels.tiles import transposed_tiles
from eac_widgets._support.arrays import Floats
from eac_widgets._support.progress import Progress

_BYTES_IN_CACHE = 200_000


class Points(NamedTuple):
    """Sums over the features of squared or absolute differences, raised to ``power``."""

    n: int
    points: Floats  # (n, d)
    tiles: Floats  # (n_tiles, d, WIDTH) the same points, feature by feature
    absolute: bool
    power: float  # 0.5, 1 or 2

    def write_row(self, i: int, out: Floats) -> None:
        measure(self.tiles, self.points[i], self.absolute, out, self.n)
        _raise(out, self.n, self.power)


class DistanceTable(NamedTuple):
    """Given distances, raised to ``power``."""

    n: int
    distances: Floats  # (n, n)
    power: float

    def write_row(self, i: int, out: Floats) -> None:
        row = self.distances[i]
        for j in range(self.n):
            out[j] = row[j] if row[j] > 0 else 0.0  # Rounding may leave a zero just below.
        _raise(out, self.n, self.power)


def points_source(X: Floats, absolute: bool = False, power: float = 1.0) -> Points:
    X = read_only(X, np.float64)
    return Points(len(X), X, transposed_tiles(X), absolute, float(power))


def table_source(D: Floats, power: float = 1.0) -> DistanceTable:
    return DistanceTable(len(D), read_only(D, np.float64), float(power))


def tabulate(source: Points, progress: Progress) -> DistanceTable:
    """Measure every pair once, in blocks that stay in the cache and on all cores."""
    n, d = source.points.shape
    distances = np.empty((n, n))
    side = WIDTH * min(max(_BYTES_IN_CACHE // (8 * WIDTH * d), 2), 16)
    firsts = range(0, n, side)

    def run(batch: range) -> None:
        for first in batch:
            _tabulate_strip(source, first, side, distances)

    jobs = batches(firsts[::-1], None, side * n * d)
    run_jobs(run, jobs, None, "Measuring distances", progress)
    return table_source(distances)


@kernel
def _tabulate_strip(source: Points, first: int, side: int, distances: Floats) -> None:
    """Columns ``first`` to ``first + side`` down to the diagonal, and their mirror image."""
    width, tiles = min(side, source.n - first), source.tiles[first // WIDTH :]
    for top in range(0, first + width, WIDTH):
        bottom = min(top + WIDTH, first + width)
        for i in range(top, bottom):
            out = distances[i, first:]
            measure(tiles, source.points[i], source.absolute, out, width)
            _raise(out, width, source.power)
        for j in range(first, first + width):
            for i in range(top, min(bottom, first)):
                distances[j, i] = distances[i, j]


@subroutine
def measure(tiles: Floats, point: Floats, absolute: bool, out: Floats, n: int) -> None:
    """Write the sums of differences from ``point`` to the first n points into ``out[:n]``."""
    whole = n // WIDTH
    for tile in range(whole):
        simd.store(out, tile * WIDTH, _to_tile(tiles, tile, point, absolute))
    if n % WIDTH:
        last = _to_tile(tiles, whole, point, absolute)
        for lane in range(n % WIDTH):
            out[whole * WIDTH + lane] = simd.lane(last, lane)


@subroutine
def _to_tile(tiles: Floats, tile: int, point: Floats, absolute: bool) -> Any:
    total = zero = simd.fill(tiles, 0)
    for f in range(len(point)):
        column = simd.load(tiles, (tile * len(point) + f) * WIDTH)
        step = simd.subtract(column, simd.fill(tiles, point[f]))
        if absolute:
            total = simd.subtract(total, simd.lesser(step, simd.subtract(zero, step)))
        else:
            total = simd.add_square(total, step)
    return total


@subroutine
def _raise(row: Floats, n: int, power: float) -> None:
    if power == 2:
        for j in range(n):
            row[j] *= row[j]
    elif power == 0.5:
        for j in range(n):
            row[j] = math.sqrt(row[j])
