"""k-means on tiled points, exact but for rounding, many runs to a call."""

import math
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.kmeans.lloyd import lloyd
from eac_widgets._kernels.kmeans.seeding import draw_starts
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import MANY_FEATURES, Tiles, squared_distances
from eac_widgets._support.arrays import Bools, Floats, Ints

_MOST_BOUNDS = 2**24


class _Run(NamedTuple):
    """The state of a k-means run, with room for the largest k of those that take turns in it."""

    centres: Floats  # (k, d)
    moved: Bools  # (k,) since the last assignment
    sums: Floats  # (k, d) of each cluster's points, kept up as points change sides
    sizes: Ints  # (k,)
    labels: Floats  # (n, padded) floats, to share vectors with the distances
    costs: Floats  # (n, padded) squared distance to the point's centre
    to_middles: Floats  # (n_blocks · k · WIDTH,) squared distance from each centre to each tile
    contested: Ints  # (n_blocks, k) a bit for each tile where the centre may own a point
    shifts: Floats  # (k,) how far each centre last moved
    travelled: Floats  # (k,) the sum of its shifts
    bounds: Floats  # (n_tiles · k · WIDTH,) or empty: the distance last measured, plus `travelled`
    rivals: Ints  # (WIDTH, k) for each tile of a block, the centres that contest it
    n_rivals: Ints  # (WIDTH,)
    k: Ints  # (1,) of the run in hand
    tiles: Tiles

    def assign(self) -> None:
        """Give each point to its nearest centre, in the tiles where that may have changed."""
        _, points, coordinates, middles, radii, _ = self.tiles
        centres, moved, sums, sizes, labels, costs, to_middles, contested = self[:8]
        shifts, travelled, bounds, rivals, n_rivals = self[8:13]
        n, k = len(points), self.k[0]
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

            for lane in range(WIDTH):
                n_rivals[lane] = 0
            for c in range(k):
                bits = contested[block, c] & unsettled
                while bits:
                    lane = simd.lowest_bit(bits) & (WIDTH - 1)
                    rivals[lane, np.uintp(n_rivals[lane])] = c
                    n_rivals[lane] += 1
                    bits &= bits - 1

            while unsettled:
                lane = simd.lowest_bit(unsettled) & (
                    WIDTH - 1
                )  # Shows LLVM that it is not negative.
                unsettled &= unsettled - 1
                t = block * WIDTH + lane
                cost, label = simd.fill(points, np.inf), simd.fill(points, 0)
                if len(bounds) and labels[t * WIDTH] >= 0:
                    _widen(costs, labels, shifts, t)
                    listed = rivals[lane, : n_rivals[lane]]
                    n_rivals[lane] = _apply_bounds(bounds, travelled, costs, t, k, listed)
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

    def update(self) -> bool:
        """Move each centre to its cluster's mean, and say whether any moved."""
        centres, moved, sums, sizes, _, costs, _, _, shifts, travelled = self[:10]
        points = self.tiles.points
        (n, d), any_moved = points.shape, False
        for c in range(self.k[0]):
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
                step = centres[c, f] - before
                shift += step * step
                sums[c, f] = sums[c, f] if sizes[c] else 0.0
            moved[c], shifts[c] = shift > 0, math.sqrt(shift)
            travelled[c] += shifts[c]
            any_moved |= moved[c]
        return any_moved


def run_kmeans(
    tiles: Tiles, ks: Ints, seeds: Ints, plus_plus: bool, max_iter: int, stop: Bools, labels: Ints
) -> None:
    """One run for each of ``ks`` and ``seeds``, until no point changes sides or ``max_iter``.

    Run i writes ``labels[i, tiles.rows]``. Setting ``stop[0]`` abandons the work.
    """
    starts, ks = draw_starts(tiles, ks, seeds, plus_plus, stop)
    (n, d), dtype = tiles.points.shape, tiles.points.dtype
    n_tiles, n_blocks = len(tiles.coordinates), len(tiles.middles)
    bounded = (d >= MANY_FEATURES) & (n * ks <= _MOST_BOUNDS)
    for with_bounds in set(bounded.tolist()):
        turns = np.flatnonzero(bounded == with_bounds)
        k = ks[turns].max()
        run = _Run(
            centres=np.empty((k, d), dtype),
            moved=np.empty(k, bool),
            sums=np.empty((k, d)),
            sizes=np.empty(k, np.intp),
            labels=np.empty(n_tiles * WIDTH, dtype),
            costs=np.empty(n_tiles * WIDTH, dtype),
            to_middles=np.empty(n_blocks * k * WIDTH, dtype),
            contested=np.empty((n_blocks, k), np.intp),
            shifts=np.empty(k),
            travelled=np.empty(k),
            bounds=np.empty(with_bounds * n_tiles * k * WIDTH, dtype),
            rivals=np.empty((WIDTH, k), np.int32),
            n_rivals=np.empty(WIDTH, np.intp),
            k=np.empty(1, np.intp),
            tiles=tiles,
        )
        _take_turns(run, turns, starts, ks, int(max_iter), stop, labels)


@kernel
def _take_turns(
    run: _Run, turns: Ints, starts: Ints, ks: Ints, max_iter: int, stop: Bools, labels: Ints
) -> None:
    centres, moved, sums, sizes, own, _, _, contested, shifts, travelled, bounds = run[:11]
    rows, points = run.tiles[:2]
    for turn in range(len(turns)):
        i = turns[turn]
        k = run.k[0] = ks[i]
        for c in range(k):
            moved[c], sizes[c], shifts[c], travelled[c] = True, 0, 0, 0
            for f in range(points.shape[1]):
                centres[c, f], sums[c, f] = points[starts[i, c], f], 0
            for block in range(len(contested)):
                contested[block, c] = 0
        for point in range(len(own)):
            own[point] = -1
        for at in range(len(own) * k if len(bounds) else 0):
            bounds[at] = 0
        lloyd(run, max_iter, stop)
        if stop[0]:
            return
        for point in range(len(rows)):
            labels[i, rows[point]] = own[point]


@subroutine
def _widen(costs: Floats, labels: Floats, shifts: Floats, tile: int) -> None:
    """From squared distances to how far at most each point's centre is, now that it has moved."""
    for point in range(tile * WIDTH, (tile + 1) * WIDTH):
        costs[point] = math.sqrt(costs[point]) + shifts[int(labels[point])]


@subroutine
def _apply_bounds(
    bounds: Floats, travelled: Floats, farthest: Floats, tile: int, k: int, rivals: Ints
) -> int:
    """Elkan's test: keep the rivals that may have come nearer to a point than its own centre."""
    own, kept = simd.load(farthest, tile * WIDTH), 0
    own = simd.add(own, simd.fill(own, 1e-4 * simd.largest(own)))  # A margin for rounding.
    for j in range(len(rivals)):
        c = rivals[kept] = rivals[j]
        limit = simd.add(own, simd.fill(own, travelled[c] * (1 + 1e-4)))
        kept += simd.bits_at_most(simd.load(bounds, (tile * k + c) * WIDTH), limit) != 0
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
