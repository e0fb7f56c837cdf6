"""Random draws that are the same every time."""

import numpy as np

from eac_widgets._support.arrays import Ints


def sample_rows(n: int, most: int) -> Ints:
    """All of n rows, or the same sample of ``most`` every time, in order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(1).choice(n, most, False))


def draw_between(low: int, high: int, bits: Ints) -> Ints:
    """A whole number from ``low`` to ``high`` for each random 64-bit number."""
    return low + (bits % np.uint64(high - low + 1)).astype(np.intp)
