"""How much the other partitions split each cluster."""

import numpy as np

from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.votes.labels import FIRST_CLUSTER, LEFT_OUT, NOISE
from eac_widgets._kernels.votes.listed import ListedVotes
from eac_widgets._support.arrays import Floats, Ints


def split_entropies(listed: ListedVotes, start: int, stop: int, out: Floats) -> None:
    """For the clusters of these partitions, the weighted sum of the entropies of their splits."""
    counts, sizes = np.zeros(listed.firsts[-1], np.int32), np.arange(listed.n + 1, dtype=np.float64)
    x_log_x = np.log2(np.maximum(sizes, 1)) * sizes
    zeros = listed.firsts[:-1] + FIRST_CLUSTER
    _add_entropies(listed, start, stop, out, counts, x_log_x, zeros)


@kernel
def _add_entropies(
    listed: ListedVotes,
    start: int,
    stop: int,
    out: Floats,
    counts: Ints,
    x_log_x: Floats,
    zeros: Ints,  # the group of each partition's label 0
) -> None:
    _, _, labels, firsts, starts, members, shares, _ = listed
    for p in range(start, stop):
        for group in range(zeros[p], firsts[p + 1]):
            rows = members[starts[group] : starts[group + 1]]
            for row in rows:
                for q in range(len(shares)):
                    counts[np.uintp(zeros[q] + labels[row, q])] += 1
            for q in range(len(shares)):
                # Rows left out do not count, and each noise row is a part of one, which adds 0.
                held = len(rows) - counts[zeros[q] + LEFT_OUT]
                counts[zeros[q] + LEFT_OUT] = counts[zeros[q] + NOISE] = 0
                inner = 0.0
                if len(rows) < firsts[q + 1] - zeros[q]:
                    for row in rows:
                        part = np.uintp(zeros[q] + labels[row, q])
                        inner, counts[part] = inner + x_log_x[np.uintp(counts[part])], 0
                else:
                    for each in range(np.uintp(zeros[q]), np.uintp(firsts[q + 1])):
                        inner, counts[each] = inner + x_log_x[np.uintp(counts[each])], 0
                if held:
                    out[group] += shares[q] * (x_log_x[held] - inner) / held
