"""Single linkage by Prim's algorithm."""

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, fill_row
from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, keep_lesser, nearest, new_row
from eac_widgets._support.arrays import Floats, Ints


@kernel
def spanning_tree(source: DistanceSource, pairs: Ints, heights: Floats, status: Ints) -> None:
    """Single linkage by Prim's algorithm.

    Pairing each point with the one added before it, not with its neighbour in the spanning
    tree, gives the same clusters at every height (Müllner, arXiv:1109.2378).
    """
    row, to_tree, point = new_row(source.n), new_row(source.n), 0
    to_tree[: source.n] = np.inf
    for step in range(source.n - 1):
        if status[STOP]:
            return
        to_tree[point], status[DONE] = np.nan, step
        fill_row(source, point, row)
        keep_lesser(to_tree, row, source.n)
        pairs[step, 0] = point
        pairs[step, 1] = point = nearest(to_tree)
        heights[step] = to_tree[point]
