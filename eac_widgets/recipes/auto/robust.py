"""The robust linkage: merge the two clusters that the votes tie most strongly.

A height is 1 / (1 + strength), and 0 between rows that no vote parts. A few stray rows join a
branch early, so that they are no cluster. The tree is the same for every k.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eac_widgets._kernels.linkage.greedy import Graph, merge_greedily
from eac_widgets._kernels.linkage.trees import linkage_matrix
from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.gaps import least_size
from eac_widgets.core.linkage import twin_pairs
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.strength import Strengths, strengths_of

_STRAY_LEAK = 0.07
"""A small branch is made of strays if the share of its links that lead outside is under this
times the mean size of a branch over its own."""


def robust_tree(evidence: Coassociation, work: Work) -> Tree:
    """Linked rows merge into about 2√n branches. Among those, the floor links every pair."""
    strengths, progress = strengths_of(evidence, work), work.progress
    graph, floor, exponent = strengths.graph, strengths.floor, strengths.exponent
    n, rows = len(evidence), strengths.rows
    merged = _Merges(n).then(twin_pairs(rows, strengths.nodes), np.inf, False)
    n_branches = connected_components(graph.links, connection="strong")[0] + 2 * isqrt(n)
    if n > n_branches:
        count = max(len(rows) - n_branches, 0)
        pairs, made = merge_greedily(graph, floor, exponent, count, progress)
        merged = _join_strays(merged.then(rows[pairs], made, False), strengths)

    labels, firsts = merged.branches()
    links, volumes = strengths.flows(labels, by_density=True)
    flows = links.toarray()
    complete = sparse.csr_array(flows + 1e-30)
    branches = Graph(complete, volumes, strengths.groups(labels), np.bincount(labels) * 1.0)
    pairs, made = merge_greedily(branches, floor, exponent, len(flows) - 1, progress)
    merged = merged.then(firsts[pairs], made, _without_flow(pairs, flows))
    heights = 1 / (1 + np.minimum.accumulate(merged.strengths))
    Z = linkage_matrix(merged.pairs, heights)
    return Tree(Z, np.flatnonzero(merged.leaps), strengths.sampled)


class _Merges(NamedTuple):
    n: int
    pairs: Ints = np.empty((0, 2), np.intp)  # (n_merges, 2) a row of each side
    strengths: Floats = np.empty(0)
    leaps: Bools = np.empty(0, bool)  # Whether the merge crosses empty space.

    def then(self, pairs: Ints, strengths: Floats | float, leaps: Bools | bool) -> "_Merges":
        return _Merges(
            self.n,
            np.vstack([self.pairs, pairs]),
            np.append(self.strengths, np.full(len(pairs), strengths)),
            np.append(self.leaps, np.full(len(pairs), leaps)),
        )

    def branches(self) -> tuple[Ints, Ints]:
        """Each row's branch so far, and each branch's first row."""
        joined = sparse.csr_array((np.ones(len(self.pairs)), self.pairs.T), (self.n, self.n))
        labels = connected_components(joined, directed=False)[1]
        return labels, np.unique(labels, return_index=True)[1]


def _join_strays(merged: _Merges, strengths: Strengths) -> _Merges:
    """Left to their weak links, they would be the last to merge and the first to be cut off."""
    labels, firsts = merged.branches()
    (links, volumes), sizes = strengths.flows(labels, by_density=False), np.bincount(labels)
    leaks = 1 - links.diagonal() / links.sum(axis=1)
    stray = (sizes < least_size(merged.n)) & (leaks < _STRAY_LEAK * sizes.mean() / sizes)
    strays, hosts = np.flatnonzero(stray), np.flatnonzero(~stray)
    if not len(strays) or not len(hosts):
        return merged
    groups = strengths.groups(labels)
    overlaps = (groups[strays] @ groups[hosts].T).toarray() / np.outer(sizes[strays], sizes[hosts])
    flows, chance = links[strays][:, hosts].toarray(), np.outer(volumes[strays], volumes[hosts])
    best = hosts[strengths.of(flows, chance, overlaps).argmax(axis=1)]
    pairs = firsts[np.column_stack([strays, best])]
    # So strong that they take the height of the merge before, unless that is 0.
    return merged.then(pairs, merged.n, True)


def _without_flow(pairs: Ints, flows: Floats) -> Bools:
    """Which merges join two islands, groups that no fine vote links."""
    islands = connected_components(sparse.csr_array(flows), directed=False)[1]
    unlinked: Bools = islands[pairs[:, 0]] != islands[pairs[:, 1]]
    return unlinked
