"""How far several clusterings of the same rows disagree, in all and row by row."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.scores import ari


def pairwise_ari(clusterings: Sequence[Ints]) -> Floats:
    """Rows without a cluster count as one more cluster."""
    scores = np.ones((len(clusterings),) * 2)
    for (i, a), (j, b) in combinations(enumerate(clusterings), 2):
        scores[i, j] = scores[j, i] = ari(a + 1, b + 1)
    return scores


def row_disagreement(clusterings: Sequence[Ints]) -> Floats:
    """(n,) the mean Jaccard distance between the row's clusters. It needs no label matching."""
    distances = []
    for a, b in combinations([labels + 1 for labels in clusterings], 2):
        _, cell, counts = np.unique(a * (b.max() + 1) + b, return_inverse=True, return_counts=True)
        both = counts[cell]
        distances.append(1 - both / (np.bincount(a)[a] + np.bincount(b)[b] - both))
    return np.asarray(np.mean(distances, axis=0))
