"""The two labels of a partition that name no cluster, and an order of the rows by their labels."""

import numpy as np

from eac_widgets._support.arrays import Ints

NOISE = -1
"""The label of a row that a partition holds, together with nobody."""
LEFT_OUT = -2
"""The label of a row that a partition does not hold."""
FIRST_CLUSTER = -LEFT_OUT
_SORT_KEYS = 10


def alike_together(partitions: Ints) -> Ints:
    """An order of the rows of (n, n_partitions) labels in which neighbours share most clusters.

    It sorts by a few partitions, from the coarsest to the finest.
    """
    by_k = np.argsort(partitions.max(axis=0), kind="stable")
    keys = by_k[np.unique(np.geomspace(1, len(by_k), _SORT_KEYS).astype(np.intp)) - 1]
    return np.lexsort(partitions.T[keys[::-1]])
