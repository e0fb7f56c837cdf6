"""Each row's nearest other rows."""

import math

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.neighbours.nearest_point import scaling_for
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.threads import batches, run_jobs, thread_count
from eac_widgets._kernels.tiles import (
    MANY_FEATURES,
    Scaling,
    Tiles,
    arrange,
    make_tiles,
    squared_distances,
)
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import no_progress

_MOST_FEATURES_IN_TILES = 64
"""Beyond this, a matrix product is quicker where the tiles' balls rule nothing out."""
_WORTH_THREADS = 1000


def placed(X: Matrix) -> Matrix:
    """``X`` in float64, shifted and scaled so that its distances keep their precision."""
    scaling = scaling_for(X)
    return (scaling._replace(dtype=np.float64) if isinstance(scaling, Scaling) else scaling).place(
        X
    )


def first_copies(X: Matrix) -> Ints:
    """(n,) the first row that equals each row."""
    if sparse.issparse(X):
        table, seen = X.tolil(), dict[object, int]()
        keys = [(*i, *v) for i, v in zip(table.rows, table.data, strict=True)]
        return np.array([seen.setdefault(key, row) for row, key in enumerate(keys)])
    X = np.add(X, 0.0, order="C")  # The sum turns -0 into 0.
    rows = X.view(f"V{X.itemsize * X.shape[1]}").ravel()
    order = rows.argsort(kind="stable")
    # Few rows agree even in their first feature, and only those are compared in full.
    maybe = 1 + np.flatnonzero(X[order[1:], 0] == X[order[:-1], 0])
    heads = np.arange(len(X))
    heads[maybe[rows[order[maybe]] == rows[order[maybe - 1]]]] = 0
    firsts: Ints = np.empty_like(order)
    firsts[order] = order[np.maximum.accumulate(heads)]
    return firsts


def nearest_neighbours(X: Matrix, count: int, n_jobs: int | None = None) -> tuple[Ints, Floats]:
    """(n, count) each row's neighbours, nearest first, and their distances as ``placed``."""
    dense, d = not sparse.issparse(X), X.shape[1]
    if dense and MANY_FEATURES <= d <= _MOST_FEATURES_IN_TILES:
        return _among_tiles(X, count, n_jobs)
    points = placed(X)
    if dense and d < MANY_FEATURES:
        workers = thread_count(n_jobs) if len(points) > _WORTH_THREADS else 1
        distances, found = KDTree(points).query(points, range(2, count + 2), workers=workers)
    else:
        search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(points)
        distances, found = search.kneighbors()
    return found, distances


def _among_tiles(X: Floats, count: int, n_jobs: int | None) -> tuple[Ints, Floats]:
    scaling, order = arrange(X)
    exact = scaling._replace(dtype=np.float64).place(X[order])
    tiles = make_tiles(exact.astype(scaling.dtype), np.arange(len(X)))
    errors = 2 * np.finfo(scaling.dtype).eps * np.linalg.norm(exact, axis=1)
    found, squares = np.zeros((len(X), count), np.intp), np.full((len(X), count), np.inf)

    def run(batch: range) -> None:
        _search(tiles, exact, errors, batch.start, batch.stop, found, squares)

    jobs = batches(range(len(X)), n_jobs, X.size / WIDTH)
    run_jobs(run, jobs, n_jobs, "Finding neighbours", no_progress)
    places = order.argsort()
    return order[found[places]], np.sqrt(squares[places])


@kernel
def _search(
    tiles: Tiles, exact: Floats, errors: Floats, start: int, stop: int, found: Ints, squares: Floats
) -> None:
    """Keep in ``found`` and ``squares`` each point's nearest so far, by their ``exact`` distances.

    The tiles, which may be in single precision, only rule points out. ``errors`` bounds what
    rounding the coordinates does to a distance from each point.
    """
    _, points, coordinates, middles, radii, _ = tiles
    for i in range(start, stop):
        reach = np.inf
        for turn in range(len(middles)):
            # Its own block comes first, and soon makes the reach short.
            block = (i // (WIDTH * WIDTH) + turn) % len(middles)
            limit = simd.add(simd.fill(points, reach), simd.load(radii, block * WIDTH))
            to_middles = simd.sqrt(squared_distances(middles, block, points, i))
            near = simd.bits_at_most(to_middles, limit)
            while near:
                tile, near = block * WIDTH + simd.lowest_bit(near), near & (near - 1)
                distances = squared_distances(coordinates, tile, points, i)
                bits = simd.bits_at_most(distances, simd.fill(points, reach * reach))
                while bits:
                    j, bits = tile * WIDTH + simd.lowest_bit(bits), bits & (bits - 1)
                    if j != i and j < len(points):
                        _insert(found[i], squares[i], j, _squared_distance(exact, i, j))
                        reach = math.sqrt(squares[i, -1]) * 1.001 + errors[i]


@subroutine
def _squared_distance(points: Floats, i: int, j: int) -> float:
    d, sums = points.shape[1], simd.fill(points, 0)
    for f in range(0, d - WIDTH + 1, WIDTH):
        steps = simd.subtract(simd.load(points, i * d + f), simd.load(points, j * d + f))
        sums = simd.add_square(sums, steps)
    total: float = simd.total(sums)
    for f in range(d - d % WIDTH, d):
        step = points[i, f] - points[j, f]
        total += step * step
    return total


@subroutine
def _insert(found: Ints, squares: Floats, point: int, square: float) -> None:
    """Into a sorted list, whose last entry drops out."""
    at = len(found) - 1
    if square < squares[at]:
        while at and square < squares[np.uintp(at - 1)]:
            to, before = np.uintp(at), np.uintp(at - 1)
            found[to], squares[to], at = found[before], squares[before], at - 1
        found[at], squares[at] = point, square
