"""Points laid out for k-means: in small tiles of neighbours, each inside a known ball.

One SIMD operation measures a whole tile against a centre, and the ball rules out most centres
before any point is touched.
"""

from typing import Any, NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, read_only, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import too_far

MANY_FEATURES = 8
"""From here on, computing a distance costs more than looking it up or keeping a bound on it."""
_MOST_TABULATED = 5000
_DEEPEST = 64  # Each level of the tree halves the rows.
# float32 rounds to 6e-8 of the extent, which is then under 1% of the distance between neighbours.
_FLOAT32_EXTENT = 1e5
# Squared and summed, a larger extent overflows float64.
_FLOAT64_EXTENT = 1e145


class Scaling(NamedTuple):
    """The shift, scale and precision in which k-means sees the data."""

    origin: Floats
    unit: float
    dtype: type[np.floating[Any]]

    def place(self, X: Floats) -> Floats:
        return ((X - self.origin) / self.unit).astype(self.dtype, order="C")


class Tiles(NamedTuple):
    rows: Ints  # (n,) the row of the data that each point is
    points: Floats  # (n, d) neighbours next to each other
    coordinates: Floats  # (n_tiles, d, WIDTH) the same points, feature by feature
    middles: Floats  # (n_blocks, d, WIDTH) centres of the balls, for WIDTH tiles to a block
    radii: Floats  # (n_blocks * WIDTH,) NaN past the last tile
    pairs: Floats  # (n, n_tiles, WIDTH) squared distances between the points, or empty


def arrange(X: Floats) -> tuple[Scaling, Ints]:
    """Choose the scaling for ``X``, and an order of its rows that keeps neighbours together."""
    # The median, unlike the mean, stays with the bulk of the data when one value is far away.
    origin = np.partition(X, len(X) // 2, axis=0)[len(X) // 2]
    order, pending = np.arange(len(X)), np.empty((_DEEPEST, 2), np.intp)
    low, high = np.empty((2, X.shape[1]))
    _sort_as_tree(read_only(X, np.float64), order, low, high, pending)
    steps = np.abs(np.diff(X[order], axis=0)).max(axis=1)
    steps = np.sort(steps[steps > 0])
    spacing = float(steps[len(steps) // 10]) if len(steps) else 1.0
    reach = np.abs(X - origin)
    extent = reach.max() / spacing
    if not extent < _FLOAT64_EXTENT:
        raise too_far(X, reach)
    unit = float(2.0 ** np.floor(np.log2(spacing)))  # A power of two scales without rounding.
    return Scaling(origin, unit, np.float32 if extent < _FLOAT32_EXTENT else np.float64), order


def make_tiles(points: Floats, rows: Ints) -> Tiles:
    """Tile ``points[rows]``, in that order."""
    points = np.ascontiguousarray(points[rows])
    coordinates = transposed_tiles(points)
    middles = (coordinates.min(axis=2) + coordinates.max(axis=2)) / 2
    radii = np.full(-(-len(middles) // WIDTH) * WIDTH, np.nan, points.dtype)
    squared = np.square(coordinates - middles[:, :, None]).sum(axis=1)
    radii[: len(middles)] = np.sqrt(squared.max(axis=1)) * 1.001  # The margin covers rounding.
    no_pairs = np.empty((0, 0, 0), points.dtype)
    return Tiles(rows, points, coordinates, transposed_tiles(middles), radii, no_pairs)


def with_pairs(tiles: Tiles, lookups: int) -> Tiles:
    """Tabulate the distances between points, if that many lookups of a point's row repay it.

    The table holds the very numbers that would be computed, so it never changes a result.
    """
    n, d = tiles.points.shape
    if d < MANY_FEATURES or n > min(lookups, _MOST_TABULATED):
        return tiles
    pairs = np.empty((n, len(tiles.coordinates), WIDTH), tiles.points.dtype)
    _tabulate(tiles.coordinates, tiles.points, pairs)
    return tiles._replace(pairs=pairs)


@kernel
def _tabulate(coordinates: Floats, points: Floats, pairs: Floats) -> None:
    for t in range(len(coordinates)):
        for point in range(len(points)):
            distances = squared_distances(coordinates, t, points, point)
            simd.store(pairs, (point * len(coordinates) + t) * WIDTH, distances)


def transposed_tiles(points: Floats) -> Floats:
    """(n, d) to (n_tiles, d, WIDTH), with the last point repeated to fill the last tile."""
    padded = np.minimum(np.arange(-(-len(points) // WIDTH) * WIDTH), len(points) - 1)
    tiles = points[padded].reshape(-1, WIDTH, points.shape[1]).transpose(0, 2, 1)
    # Vector loads that straddle cache lines cost double, and NumPy aligns to 16 bytes only.
    buffer = np.empty(tiles.size + 64, points.dtype)
    start = -buffer.ctypes.data % 64 // buffer.itemsize
    aligned = buffer[start : start + tiles.size].reshape(tiles.shape)
    aligned[:] = tiles
    return aligned


@kernel
def _sort_as_tree(X: Floats, order: Ints, low: Floats, high: Floats, pending: Ints) -> None:
    """Put ``order`` in the leaf order of a k-d tree whose splits fall on multiples of WIDTH."""
    pending[0, 0], pending[0, 1], depth = 0, len(X), 1
    while depth:
        depth -= 1
        start, stop = pending[depth, 0], pending[depth, 1]
        for f in range(X.shape[1]):
            low[f], high[f] = np.inf, -np.inf
        for i in range(start, stop):
            for f in range(X.shape[1]):
                low[f], high[f] = min(low[f], X[order[i], f]), max(high[f], X[order[i], f])
        widest = 0
        for f in range(X.shape[1]):
            if high[f] - low[f] > high[widest] - low[widest]:
                widest = f
        # A tile is split on down to pairs, so that consecutive rows show the data's finest scale.
        size = stop - start
        middle = start + (size // 2 if size <= WIDTH else (size // WIDTH + 1) // 2 * WIDTH)
        if size > 2:
            _select(X, widest, order, start, stop - 1, middle)
            pending[depth, 1], pending[depth + 1, 0], pending[depth + 1, 1] = middle, middle, stop
            depth += 2


@subroutine
def _select(X: Floats, feature: int, order: Ints, left: int, right: int, rank: int) -> None:
    """Hoare's selection: reorder ``order[left..right]`` around its element of the given rank."""
    while left < right:
        pivot, i, j = X[order[rank], feature], left, right
        while i <= j:
            while X[order[i], feature] < pivot:
                i += 1
            while X[order[j], feature] > pivot:
                j -= 1
            if i <= j:
                order[i], order[j] = order[j], order[i]
                i, j = i + 1, j - 1
        left, right = (i if j < rank else left), (j if rank < i else right)


@subroutine
def squared_distances(tiles: Floats, tile: int, points: Floats, point: int) -> Any:
    """A vector of the squared distances from each point of ``tiles[tile]`` to ``points[point]``."""
    d = points.shape[1]
    a = simd.fill(tiles, 0)
    if d == 2:
        return _add_feature(
            _add_feature(a, tiles, tile, points, point, 0), tiles, tile, points, point, 1
        )
    b = c = e = a  # Independent sums, so that one addition need not wait for the last.
    for f in range(0, d - 3, 4):
        a = _add_feature(a, tiles, tile, points, point, f)
        b = _add_feature(b, tiles, tile, points, point, f + 1)
        c = _add_feature(c, tiles, tile, points, point, f + 2)
        e = _add_feature(e, tiles, tile, points, point, f + 3)
    for f in range(d & ~3, d):
        a = _add_feature(a, tiles, tile, points, point, f)
    return simd.add(simd.add(a, b), simd.add(c, e))


@subroutine
def _add_feature(total: Any, tiles: Floats, tile: int, points: Floats, point: int, f: int) -> Any:
    column = simd.load(tiles, (tile * points.shape[1] + f) * WIDTH)
    value = simd.fill(tiles, points[np.uintp(point), np.uintp(f)])
    return simd.add_square(total, simd.subtract(column, value))


@subroutine
def read_point(tiles: Floats, place: int, point: Floats) -> None:
    for f in range(len(point)):
        point[f] = tiles[place // WIDTH, f, place % WIDTH]


@subroutine
def write_point(tiles: Floats, place: int, point: Floats) -> None:
    for f in range(len(point)):
        tiles[place // WIDTH, f, place % WIDTH] = point[f]


@subroutine
def move_point(tiles: Floats, origin: int, place: int) -> None:
    for f in range(tiles.shape[1]):
        tiles[place // WIDTH, f, place % WIDTH] = tiles[origin // WIDTH, f, origin % WIDTH]
