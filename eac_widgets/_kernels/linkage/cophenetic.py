"""The sums behind the cophenetic correlation."""

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import kernel
from eac_widgets._support.arrays import Floats, Ints


def sum_pairs(
    source: DistanceSource,
    order: Ints,
    merge_before: Ints,
    heights: Floats,
    typical: float,
    start: int,
    stop: int,
    sums: Floats,
) -> None:
    """Σd, Σd² and Σdh from each leaf to those after it. Two join at the last merge between them."""
    row = np.empty(source.n)
    _sum_pairs(source, order, merge_before, heights, 1 / typical, start, stop, sums, row)


@kernel
def _sum_pairs(
    source: DistanceSource,
    order: Ints,
    merge_before: Ints,
    heights: Floats,
    unit: float,
    start: int,
    stop: int,
    sums: Floats,
    row: Floats,
) -> None:
    for i in range(start, stop):
        write_row(source, order[i], row)
        merge, total, square, product = 0, 0.0, 0.0, 0.0
        for j in range(np.uintp(i + 1), np.uintp(source.n)):
            merge, d = max(merge, merge_before[j]), row[np.uintp(order[j])] * unit - 1
            total, square = total + d, square + d * d
            product += d * heights[np.uintp(merge)]
        sums[i, 0], sums[i, 1], sums[i, 2] = total, square, product
