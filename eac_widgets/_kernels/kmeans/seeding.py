"""Starting centres for k-means, drawn from a random stream that belongs to one partition."""

import math
from typing import Any

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import Tiles, squared_distances
from eac_widgets._support.arrays import Bools, Floats, Ints


def draw_starts(
    tiles: Tiles, ks: Ints, seeds: Ints, plus_plus: bool, stop: Bools
) -> tuple[Ints, Ints]:
    """A row of points for each k and seed, and how many of each row count.

    That is less than k where k-means++ runs out of distinct points.
    """
    ks, streams = np.array(ks, np.intp), np.array(seeds, np.uint64)
    starts = np.zeros((len(ks), ks.max()), np.intp)
    if plus_plus:
        n_tiles, dtype = len(tiles.radii), tiles.points.dtype
        cost, (tile_cost, reach) = np.empty(n_tiles * WIDTH, dtype), np.empty((2, n_tiles), dtype)
        running_cost, near = np.empty(len(tiles.middles)), np.empty(n_tiles, np.intp)
        _plus_plus(tiles, ks, streams, stop, starts, cost, tile_cost, reach, running_cost, near)
    else:
        _at_random(ks, streams, starts, np.empty(len(tiles.points), np.intp))
    return starts, ks


@subroutine
def _uniform(stream: Ints) -> float:
    """The next number in [0, 1) from a SplitMix64 generator, whose state is ``stream[0]``."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def _at_random(ks: Ints, streams: Ints, starts: Ints, deck: Ints) -> None:
    """k different points, by a partial shuffle."""
    n = len(deck)
    for i in range(len(ks)):
        for point in range(n):
            deck[point] = point
        for c in range(ks[i]):
            other = c + int(_uniform(streams[i:]) * (n - c))
            starts[i, c], deck[other] = deck[other], deck[c]


@kernel
def _plus_plus(
    tiles: Tiles,
    ks: Ints,
    streams: Ints,
    stop: Bools,
    starts: Ints,
    cost: Floats,  # each point's squared distance to the nearest centre
    tile_cost: Floats,
    reach: Floats,  # no centre from farther away helps the tile
    running_cost: Floats,
    near: Ints,
) -> None:
    """Greedy k-means++, as in scikit-learn.

    Each centre is the best of 2 + ln k points, drawn in proportion to their squared distance
    from the centres so far.
    """
    _, points, coordinates, middles, radii, pairs = tiles
    n = len(points)
    for i in range(len(ks)):
        for point in range(len(cost)):
            cost[point] = np.inf if point < n else 0.0
        for t in range(len(radii)):
            tile_cost[t], reach[t] = 0, np.inf if t < len(coordinates) else -1.0
        stream = streams[i:]
        best = starts[i, 0] = int(_uniform(stream) * n)
        for c in range(1, ks[i]):
            for j in range(_tiles_in_reach(middles, reach, points, best, near)):
                t = near[j]
                distances = _to_point(coordinates, t, points, best, pairs)
                lowered = simd.lesser(distances, simd.load(cost, t * WIDTH))
                simd.store(cost, t * WIDTH, lowered)
                tile_cost[t] = simd.total(lowered)
                radius = radii[t] + math.sqrt(simd.largest(lowered))
                reach[t] = radius * radius
            potential = 0.0
            for block in range(len(middles)):
                potential += simd.total(simd.load(tile_cost, block * WIDTH))
                running_cost[block] = potential
            if potential == 0 or stop[0]:
                ks[i] = c
                break

            best_gain = -1.0
            for _ in range(2 + int(math.log(ks[i]))):
                trial = min(_draw(running_cost, tile_cost, cost, stream), n - 1)
                gains = simd.fill(cost, 0)
                for j in range(_tiles_in_reach(middles, reach, points, trial, near)):
                    before = simd.load(cost, near[j] * WIDTH)
                    after = _to_point(coordinates, near[j], points, trial, pairs)
                    gains = simd.add(gains, simd.subtract(before, simd.lesser(after, before)))
                gain = simd.total(gains)
                if gain > best_gain:
                    best_gain, best = gain, trial
            starts[i, c] = best


@subroutine
def _to_point(coordinates: Floats, tile: int, points: Floats, point: int, pairs: Floats) -> Any:
    if len(pairs):
        return simd.load(pairs, (point * len(coordinates) + tile) * WIDTH)
    return squared_distances(coordinates, tile, points, point)


@subroutine
def _tiles_in_reach(middles: Floats, reach: Floats, points: Floats, point: int, out: Ints) -> int:
    """List in ``out`` the tiles that a centre at ``point`` might help, and count them."""
    count = 0
    for block in range(len(middles)):
        distances = squared_distances(middles, block, points, point)
        bits = simd.bits_at_most(distances, simd.load(reach, block * WIDTH))
        while bits:
            out[count] = block * WIDTH + simd.lowest_bit(bits)
            count, bits = count + 1, bits & (bits - 1)
    return count


@subroutine
def _draw(running_cost: Floats, tile_cost: Floats, cost: Floats, stream: Ints) -> int:
    """A point, in proportion to its cost: first its block, then its tile, then its lane."""
    target = _uniform(stream) * running_cost[-1]
    block = 0
    for j in range(len(running_cost) - 1):
        block += running_cost[j] <= target
    return _draw_lane(cost, _draw_lane(tile_cost, block, stream), stream)


@subroutine
def _draw_lane(weights: Floats, group: int, stream: Ints) -> int:
    running = simd.running_total(simd.load(weights, group * WIDTH))
    target = simd.fill(weights, (1 - _uniform(stream)) * simd.largest(running))
    return int(group * WIDTH + simd.lowest_bit(simd.bits_at_most(target, running)))
