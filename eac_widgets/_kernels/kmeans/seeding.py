"""Starting centres for k-means, drawn from a random stream that belongs to one partition."""

import math
from typing import Any

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.tiles import Tiles, squared_distances
from eac_widgets._support.arrays import Floats, Ints


@subroutine
def _uniform(stream: Ints) -> float:
    """The next number in [0, 1) from a SplitMix64 generator, whose state is ``stream[0]``."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@subroutine
def random_starts(n: int, k: int, stream: Ints) -> Ints:
    """k different points of n, by a partial shuffle."""
    chosen = np.arange(n)
    for c in range(k):
        other = c + int(_uniform(stream) * (n - c))
        chosen[c], chosen[other] = chosen[other], chosen[c]
    return chosen[:k]


@subroutine
def plus_plus_starts(tiles: Tiles, k: int, stream: Ints) -> Ints:
    """Greedy k-means++, as in scikit-learn.

    Each centre is the best of 2 + ln k points, drawn in proportion to their squared distance
    from the centres so far. Fewer than k come back when the distinct points run out.
    """
    _, points, coordinates, middles, radii, pairs = tiles
    n = len(points)
    cost = np.empty(len(radii) * WIDTH, points.dtype)  # Squared distance to the nearest centre.
    cost[:n], cost[n:] = np.inf, 0
    tile_cost = np.zeros(len(radii), points.dtype)
    reach = np.empty(len(radii), points.dtype)  # No centre from farther away helps the tile.
    reach[: len(coordinates)], reach[len(coordinates) :] = np.inf, -1
    running_cost = np.empty(len(middles))
    near = np.empty(len(radii), np.intp)
    chosen = np.empty(k, np.intp)

    chosen[0] = int(_uniform(stream) * n)
    for c in range(1, k):
        for t in near[: _tiles_in_reach(middles, reach, points, chosen[c - 1], near)]:
            distances = _to_point(coordinates, t, points, chosen[c - 1], pairs)
            lowered = simd.lesser(distances, simd.load(cost, t * WIDTH))
            simd.store(cost, t * WIDTH, lowered)
            tile_cost[t] = simd.total(lowered)
            reach[t] = (radii[t] + math.sqrt(simd.largest(lowered))) ** 2
        potential = 0.0
        for block in range(len(middles)):
            potential += simd.total(simd.load(tile_cost, block * WIDTH))
            running_cost[block] = potential
        if potential == 0:
            return chosen[:c]

        best_gain = -1.0
        for _ in range(2 + int(math.log(k))):
            trial = min(_draw(running_cost, tile_cost, cost, stream), n - 1)
            gains = simd.fill(cost, 0)
            for j in range(_tiles_in_reach(middles, reach, points, trial, near)):
                before = simd.load(cost, near[j] * WIDTH)
                after = simd.lesser(_to_point(coordinates, near[j], points, trial, pairs), before)
                gains = simd.add(gains, simd.subtract(before, after))
            gain = simd.total(gains)
            if gain > best_gain:
                best_gain, chosen[c] = gain, trial
    return chosen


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
