"""What can be said against a clustering when there are no true classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.progress import Progress
from eac_widgets.analysis.confusion import confusion
from eac_widgets.analysis.reruns import Reruns, Series

N_SEEDS = 8


@dataclass(frozen=True, eq=False)
class Doubts:
    leaves: Ints  # Those that the arrays below speak of.
    n_clusters: int  # At which the linkages are compared.
    single: Ints
    average: Ints
    disputed: Bools  # Where the two differ, once their clusters are matched.
    moves: Floats  # The share of other seeds that put the leaf in another cluster.
    n_seeds: int  # Those that are tried so far.


def find_doubts(reruns: Reruns, progress: Progress) -> Iterator[Doubts]:
    """The linkages are compared first, and then one more seed is tried at each step."""
    k = min(max(2, reruns.result.n_clusters), len(reruns.leaves))
    cut = {"n_clusters": k, "distance_threshold": None}
    series = [
        Series(0, [{}, *({"linkage": linkage} | cut for linkage in ("single", "average"))]),
        *(Series(draw, [{}]) for draw in range(1, N_SEEDS + 1)),
    ]
    found = reruns.cuts(series, "Trying other seeds", progress)
    here, single, average = (each.labels for each in next(found))
    disputed, moves = _differ(single, average), np.zeros(len(here))
    yield Doubts(reruns.leaves, k, single, average, disputed, moves, 0)
    for n_seeds, (there,) in enumerate(found, 1):
        moves = moves + _differ(there.labels, here)
        yield Doubts(reruns.leaves, k, single, average, disputed, moves / n_seeds, n_seeds)


def _differ(labels: Ints, reference: Ints) -> Bools:
    matched = confusion(labels, reference)
    partner = np.empty(len(matched.clusters), np.intp)
    partner[matched.clusters] = matched.matches
    differ: Bools = partner[labels] != reference
    return differ
