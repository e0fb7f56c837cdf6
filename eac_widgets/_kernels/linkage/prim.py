"""Single linkage by Prim's algorithm."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import kernel, method, subroutine
from eac_widgets._kernels.linkage.distance_rows import (
    DONE,
    STOP,
    keep_lesser,
    nearest,
    new_row,
    padded,
)
from eac_widgets._kernels.linkage.point_sources import measure
from eac_widgets._kernels.tiles import move_point, read_point
from eac_widgets._kernels.votes.counted import CountedVotes
from eac_widgets._support.arrays import Floats, Ints

_HALF = 2**16 - 1


class InPlace(NamedTuple):
    """The points outside the tree, for any source. One that joins leaves a hole."""

    source: DistanceSource

    def take(self, place: int, left: int, names: Ints, to_tree: Floats, row: Floats) -> int:
        to_tree[place] = np.nan
        write_row(self.source, place, row)
        return self.source.n


class Packed(NamedTuple):
    """The same for coordinates. The last point fills the hole, which halves the measuring."""

    tiles: Floats
    absolute: bool
    point: Floats

    def take(self, place: int, left: int, names: Ints, to_tree: Floats, row: Floats) -> int:
        read_point(self.tiles, place, self.point)
        move_point(self.tiles, left, place)
        names[place], to_tree[place], to_tree[left] = names[left], to_tree[left], np.nan
        measure(self.tiles, self.point, self.absolute, row, left)
        return left


@method
def take(
    self: InPlace | Packed, place: int, left: int, names: Ints, to_tree: Floats, row: Floats
) -> int:
    """Take a point out, write its distances to the others in ``row``, and count their places."""
    return self.take(place, left, names, to_tree, row)


def spanning_tree(outside: InPlace | Packed, pairs: Ints, heights: Floats, status: Ints) -> None:
    """Add the point that is nearest to the tree, again and again.

    Pairing each point with the one added before it, not with its neighbour in the spanning
    tree, gives the same clusters at every height (Müllner, arXiv:1109.2378).
    """
    n = len(heights) + 1
    to_tree = new_row(n)
    to_tree[:n] = np.inf
    _grow(outside, pairs, heights, status, new_row(n), to_tree, np.arange(n))


@kernel
def _grow(
    outside: InPlace | Packed,
    pairs: Ints,
    heights: Floats,
    status: Ints,
    row: Floats,
    to_tree: Floats,
    names: Ints,
) -> None:
    n, place = len(names), 0
    for step in range(n - 1):
        if status[STOP]:
            return
        status[DONE], pairs[step, 0] = step, names[place]
        count = take(outside, place, n - 1 - step, names, to_tree, row)
        keep_lesser(to_tree, row, count)
        place = nearest(to_tree[: padded(count)], 0.0)
        pairs[step, 1], heights[step] = names[place], to_tree[place]


def spanning_tree_of_counts(
    votes: CountedVotes, pairs: Ints, heights: Floats, status: Ints
) -> None:
    """The same tree, ties and all, straight from the counts where every partition holds all rows.

    A key has a point's most votes with the tree in its upper half, and in its lower half a rank
    that puts the first point highest. So the next point is that of the highest key.
    """
    masks = (_HALF << 16 | _HALF - votes.places.argsort()).astype(np.uint32)
    _grow_by_keys(votes, pairs, heights, status, masks, np.zeros_like(masks))


@kernel
def _grow_by_keys(
    votes: CountedVotes, pairs: Ints, heights: Floats, status: Ints, masks: Ints, keys: Ints
) -> None:
    point = 0
    for step in range(votes.n - 1):
        if status[STOP]:
            return
        status[DONE], pairs[step, 0] = step, point
        place = votes.places[point]
        keys[place] = masks[place] = 0
        best = _raise_keys(votes.together[place], masks, keys)
        point = _HALF - (best & _HALF)
        pairs[step, 1], heights[step] = point, votes.total - (best >> 16)


@subroutine
def _raise_keys(together: Ints, masks: Ints, keys: Ints) -> int:
    """And return the highest. A mask stamps the rank on a key, or clears that of a tree's point."""
    best = np.uint32(0)
    for j in range(len(keys)):
        offer = np.uint32((np.uint32(together[j]) << np.uint32(16) | np.uint32(_HALF)) & masks[j])
        keys[j] = key = max(keys[j], offer)
        best = max(best, key)
    return int(np.intp(best))
