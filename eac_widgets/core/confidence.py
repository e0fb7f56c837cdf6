"""How far to trust each assignment."""

import numpy as np

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.distances import FIRST_CLUSTER, ListedVotes
from eac_widgets.core.jit import kernel


def confidence(listed: ListedVotes, labels: Ints) -> Floats:
    """The share of each leaf's votes that go to its own cluster. NaN for a cluster of one."""
    own, every = _shares(listed, labels)
    shares = np.divide(own, every, out=np.zeros(len(labels)), where=every > 0)
    return np.where(np.bincount(labels)[labels] > 1, shares, np.nan)


@kernel
def _shares(listed: ListedVotes, labels: Ints) -> tuple[Floats, Floats]:
    n, _, _, firsts, starts, members, shares, votes = listed
    own, every, counts = np.zeros(n), np.zeros(n), np.zeros(n)
    for p in range(len(shares)):
        for group in range(firsts[p] + FIRST_CLUSTER, firsts[p + 1]):
            rows = members[starts[group] : starts[group + 1]]
            for row in rows:
                counts[labels[row]] += 1
            for row in rows:
                own[row] += votes[group] * (counts[labels[row]] - 1)
                every[row] += votes[group] * (len(rows) - 1)
            for row in rows:
                counts[labels[row]] = 0
    return own, every
