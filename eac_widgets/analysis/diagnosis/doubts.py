"""What can be said against a clustering when there are no true classes."""

from dataclasses import dataclass

import numpy as np

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.progress import Progress, step_of
from eac_widgets.analysis.confusion import confusion
from eac_widgets.analysis.reruns import Reruns

N_SEEDS = 8


@dataclass(frozen=True, eq=False)
class Doubts:
    leaves: Ints  # Those that the arrays below speak of.
    n_clusters: int  # At which the linkages are compared.
    single: Ints
    average: Ints
    disputed: Bools  # Where the two differ, once their clusters are matched.
    moves: Floats  # The share of other seeds that put the leaf in another cluster.


def find_doubts(reruns: Reruns, progress: Progress) -> Doubts:
    k = min(max(2, reruns.result.n_clusters), len(reruns.leaves))
    cut = {"n_clusters": k, "distance_threshold": None}
    single, average = (
        reruns.run(0, progress, linkage=linkage, **cut).cut.labels
        for linkage in ("single", "average")
    )
    here, moves = reruns.run(0, progress).cut.labels, np.zeros(len(single))
    for draw in range(1, N_SEEDS + 1):
        there = reruns.run(draw, step_of(progress, "Trying other seeds", draw, N_SEEDS + 1))
        moves += _differ(there.cut.labels, here) / N_SEEDS
    return Doubts(reruns.leaves, k, single, average, _differ(single, average), moves)


def _differ(labels: Ints, reference: Ints) -> Bools:
    matched = confusion(labels, reference)
    partner = np.empty(len(matched.clusters), np.intp)
    partner[matched.clusters] = matched.matches
    differ: Bools = partner[labels] != reference
    return differ
