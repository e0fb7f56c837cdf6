"""Single linkage by Prim's algorithm."""

from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import kernel, method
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
from eac_widgets._support.arrays import Floats, Ints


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
