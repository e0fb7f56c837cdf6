"""A fixed sample of too many rows."""

import numpy as np

from eac_widgets._support.arrays import Ints


def sample_rows(n: int, most: int) -> Ints:
    """All of n rows, or the same sample of ``most`` every time, in order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(1).choice(n, most, False))
