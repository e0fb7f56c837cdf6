"""Finding the first cell of a table that is no distance."""

import numpy as np

from eac_widgets._kernels.jit import kernel, read_only
from eac_widgets._support.arrays import Floats

LARGEST_VALUE = 1e140
"""Beyond this, sums of squared distances overflow."""
_SQUARE = 64


def first_fault(D: Floats, precision: float, slack: float) -> tuple[int, int]:
    """A cell that is no distance or differs from its mirror image, or (-1, -1)."""
    return _first_fault(read_only(D, np.float64), precision, slack)


@kernel
def _first_fault(D: Floats, precision: float, slack: float) -> tuple[int, int]:
    n = len(D)
    for top in range(0, n, _SQUARE):
        for left in range(top, n, _SQUARE):
            for i in range(top, min(top + _SQUARE, n)):
                for j in range(left, min(left + _SQUARE, n)):
                    a, b = D[np.uintp(i), np.uintp(j)], D[np.uintp(j), np.uintp(i)]
                    if not (-slack <= a <= LARGEST_VALUE and abs(a - b) <= precision * a + slack):
                        return i, j
    return -1, -1
