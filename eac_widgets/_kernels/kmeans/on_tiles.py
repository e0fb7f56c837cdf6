"""k-means on tiled points, exact but for rounding, many runs to a call."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.kmeans.lloyd import lloyd
from eac_widgets._kernels.kmeans.seeding import plus_plus_starts, random_starts
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import MANY_FEATURES, Tiles, squared_distances
from eac_widgets._support.arrays import Bools, Floats, Ints

_MOST_BOUNDS = 2**24


class _Run(NamedTuple):
    """The state of one k-means run."""

    centres: Floats  # (k, d)
    moved: Bools  # (k,) since the last assignment
    sums: Floats  # (k, d) of each cluster's points, kept up as points change sides
    sizes: Ints  # (k,)
    labels: Floats  # (n, padded) floats, to share vectors with the distances
    costs: Floats  # (n, padded) squared distance to the point's centre
    to_middles: Floats  # (n_blocks, k, WIDTH) squared distance from each centre to each tile
    contested: Ints  # (n_blocks, k) a bit for each tile where the centre may own a point
    shifts: Floats  # (k,) how far each centre last moved
    travelled: Floats  # (k,) the sum of its shifts
    bounds: Floats  # (n_tiles, k, WIDTH) or empty: distance when last measured, plus `travelled`
    tiles: Tiles
    rivals: Ints  # (WIDTH, k) for each tile of a block, the centres that contest it
    n_rivals: Ints  # (WIDTH,)

    def assign(self) -> None:
        _assign(self.tiles, self, self.rivals, self.n_rivals)

    def update(self) -> bool:
        return _move_centres(self.tiles.points, self)


@kernel
def run_kmeans(
    tiles: Tiles,
    ks: Ints,
    seeds: Ints,
    plus_plus: bool,
    max_iter: int,
    stop: Bools,
    labels: Ints,
    centres: Floats,
) -> None:
    """One run for each of ``ks`` and ``seeds``, until no point changes sides or ``max_iter``.

    Run i writes ``labels[i, tiles.rows]``. The runs' centres follow each other in ``centres``,
    k rows each, NaN for a cluster without points. Setting ``stop[0]`` abandons the work.
    """
    points, first = tiles.points, 0
    (n, d), n_blocks = points.shape, len(tiles.middles)
    for i in range(len(ks)):
        stream = np.full(1, seeds[i])
        starts = (
            plus_plus_starts(tiles, ks[i], stream) if plus_plus else random_starts(n, ks[i], stream)
        )
        k = len(starts)
        bounded = d >= MANY_FEATURES and n * k <= _MOST_BOUNDS
        run = _Run(
            centres[first : first + k],
            np.full(k, True),
            np.zeros((k, d)),
            np.zeros(k, np.intp),
            np.full(len(tiles.coordinates) * WIDTH, -1, points.dtype),
            np.empty(len(tiles.coordinates) * WIDTH, points.dtype),
            np.empty((n_blocks, k, WIDTH), points.dtype),
            np.zeros((n_blocks, k), np.intp),
            np.zeros(k),
            np.zeros(k),
            np.zeros((len(tiles.coordinates) * bounded, k, WIDTH), points.dtype),
            tiles,
            np.empty((WIDTH, k), np.int32),
            np.empty(WIDTH, np.intp),
        )
        for c in range(k):
            for f in range(d):
                run.centres[c, f] = points[starts[c], f]
        lloyd(run, max_iter, stop)
        if stop[0]:
            return
        for point in range(n):
            labels[i, tiles.rows[point]] = run.labels[point]
        for c in range(ks[i]):
            if c >= k or run.sizes[c] == 0:
                centres[first + c] = np.nan
        first += ks[i]


@subroutine
def _assign(tiles: Tiles, run: _Run, rivals: Ints, n_rivals: Ints) -> None:
    """Give each point to its nearest centre, in the tiles where that may have changed."""
    _, points, coordinates, middles, radii, _ = tiles
    centres, moved, sums, sizes, labels, costs, to_middles, contested = run[:8]
    travelled, bounds = run.travelled, run.bounds
    n, k = len(points), len(centres)
    for block in range(len(middles)):
        nearest = simd.fill(points, np.inf)
        for c in range(k):
            if moved[c]:
                distances = squared_distances(middles, block, centres, c)
                simd.store(to_middles, (block * k + c) * WIDTH, distances)
            nearest = simd.lesser(simd.load(to_middles, (block * k + c) * WIDTH), nearest)
        # A centre can own a point only if it is within a diameter of being nearest to the ball.
        radius = simd.load(radii, block * WIDTH)
        limit = simd.add(simd.sqrt(nearest), simd.add(radius, radius))
        limit = simd.add_square(simd.fill(points, 0), limit)
        limit = simd.where_less(limit, nearest, nearest, limit)  # The root may round down.
        unsettled = 0
        for c in range(k):
            bits = simd.bits_at_most(simd.load(to_middles, (block * k + c) * WIDTH), limit)
            unsettled |= (bits | contested[block, c]) * moved[c]
            contested[block, c] = bits
        if not unsettled:
            continue

        n_rivals[:] = 0
        for c in range(k):
            bits = contested[block, c] & unsettled
            while bits:
                lane = simd.lowest_bit(bits) & (WIDTH - 1)
                rivals[lane, np.uintp(n_rivals[lane])] = c
                n_rivals[lane] += 1
                bits &= bits - 1

        while unsettled:
            lane = simd.lowest_bit(unsettled) & (WIDTH - 1)  # Shows LLVM that it is not negative.
            unsettled &= unsettled - 1
            t = block * WIDTH + lane
            cost, label = simd.fill(points, np.inf), simd.fill(points, 0)
            if len(bounds) and labels[t * WIDTH] >= 0:
                n_rivals[lane] = _apply_bounds(run, t, rivals, lane, n_rivals[lane])
            for j in range(n_rivals[lane]):
                c = rivals[lane, j]
                distances = squared_distances(coordinates, t, centres, c)
                if len(bounds):
                    bound = simd.add(simd.sqrt(distances), simd.fill(points, travelled[c]))
                    simd.store(bounds, (t * k + c) * WIDTH, bound)
                label = simd.where_less(distances, cost, simd.fill(points, c), label)
                cost = simd.lesser(distances, cost)
            simd.store(costs, t * WIDTH, cost)

            changed = simd.bits_unequal(label, simd.load(labels, t * WIDTH))
            changed &= (1 << min(WIDTH, n - t * WIDTH)) - 1
            bits = changed if labels[t * WIDTH] >= 0 else 0
            _tally(points, labels, t, bits, -1, sums, sizes)
            simd.store(labels, t * WIDTH, label)
            _tally(points, labels, t, changed, 1, sums, sizes)


@subroutine
def _apply_bounds(run: _Run, tile: int, rivals: Ints, lane: int, count: int) -> int:
    """Elkan's test: keep the rivals that may have come nearer to a point than its own centre."""
    costs, k, kept = run.costs, len(run.centres), 0
    for point in range(tile * WIDTH, (tile + 1) * WIDTH):
        costs[point] = np.sqrt(costs[point]) + run.shifts[int(run.labels[point])]
    own = simd.load(costs, tile * WIDTH)
    own = simd.add(own, simd.fill(costs, 1e-4 * simd.largest(own)))  # A margin for rounding.
    for j in range(count):
        c = rivals[lane, kept] = rivals[lane, j]
        limit = simd.add(own, simd.fill(costs, run.travelled[c] * (1 + 1e-4)))
        kept += simd.bits_at_most(simd.load(run.bounds, (tile * k + c) * WIDTH), limit) != 0
    return kept


@subroutine
def _tally(
    points: Floats, labels: Floats, tile: int, bits: int, sign: int, sums: Floats, sizes: Ints
) -> None:
    """Add the chosen points of a tile to their clusters, or take them out."""
    while bits:
        point = np.uintp(tile * WIDTH + simd.lowest_bit(bits))
        bits &= bits - 1
        c = np.uintp(np.intp(labels[point]))
        sizes[c] += sign
        if points.shape[1] == 2:
            sums[c, 0] += sign * points[point, 0]
            sums[c, 1] += sign * points[point, 1]
        else:
            for f in range(points.shape[1]):
                sums[c, f] += sign * points[point, f]


@subroutine
def _move_centres(points: Floats, run: _Run) -> bool:
    """Move each centre to its cluster's mean, and say whether any moved."""
    centres, moved, sums, sizes, _, costs, _, _, shifts, travelled = run[:10]
    (n, d), any_moved = points.shape, False
    for c in range(len(centres)):
        # As in scikit-learn, an empty cluster restarts at the worst-served point.
        if sizes[c] == 0:
            worst = 0
            for point in range(n):
                if costs[point] > costs[worst]:
                    worst = point
            for f in range(d):
                sums[c, f] = points[worst, f] if costs[worst] > 0 else centres[c, f]
        share, shift = 1 / max(sizes[c], 1), 0.0
        for f in range(d):
            before = centres[c, f]
            centres[c, f] = sums[c, f] * share
            shift += (centres[c, f] - before) ** 2
        if sizes[c] == 0:
            sums[c] = 0
        moved[c], shifts[c] = shift > 0, np.sqrt(shift)
        travelled[c] += shifts[c]
        any_moved |= moved[c]
    return any_moved
