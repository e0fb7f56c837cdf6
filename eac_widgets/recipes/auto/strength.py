"""How strongly the votes tie two groups of rows together.

    strength(A, B) = (fine links between A and B ÷ those expected by chance + floor)
                     × (mean co-association of A and B in the coarse partitions) ** exponent

Fine votes trace gaps and thin shapes, and coarse votes see groups that touch. In a product, the
scale with the clearer evidence decides. The more of the partitions are coarse, the higher the
exponent and the floor, and so the more say those have.

A row counts by its density, which the votes show: fine clusters hold more rows where rows are
dense. So a border that runs along a valley is weak.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets._kernels.linkage.greedy import Graph
from eac_widgets._kernels.votes.labels import alike_together
from eac_widgets._kernels.votes.links import links_of
from eac_widgets._kernels.votes.listed import cluster_votes, membership, pairs_joined
from eac_widgets._kernels.votes.matching import distinct_rows
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation

SHARPNESS = 1.5
"""A link is C to this power, so that a few strong ones along a thin cluster outweigh many weak
ones to the cluster beside it."""
DENSITY_POWER = 2
"""In a plane, the size of a k-means cluster grows as the square root of the density."""
COARSE_PAIRS = 3
"""A partition is coarse if it joins this many times the pairs that the median one does."""
FULL_SHARE, FULL_EXPONENT, FULL_FLOOR = 0.3, 5.0, 0.03
"""Where this share of the partitions is coarse, they have this much say."""
_EXPONENT_POWER, _FLOOR_POWER = 2, 6
"""Both rise late, as a few coarse votes must not cut a thin shape, nor overrule a gap."""
LEAST_STRENGTH, _LEAST_OVERLAP = 1e-7, 1e-3


class Strengths(NamedTuple):
    """Rows that have the same label in every partition are one node of the graph."""

    graph: Graph  # Its volumes are scaled so that chance gives flow = volume · volume.
    rows: Ints  # (n_nodes,) the first row of each node
    nodes: Ints  # (n,) the node of each row
    densities: Floats  # (n_nodes,) the weight that each row has in the graph's links and volumes
    floor: float
    exponent: float
    sampled: bool  # Whether the graph holds only a random share of the links.

    def flows(self, labels: Ints, by_density: bool) -> tuple[Matrix, Floats]:
        """The links between clusters of rows, and on the diagonal inside them. And the volumes."""
        sums = self._sums(labels, 1.0 if by_density else 1 / self.densities)
        return sums @ self.graph.links @ sums.T, sums @ self.graph.volumes

    def groups(self, labels: Ints) -> Matrix:
        """The graph's groups, summed over each cluster of rows."""
        return self._sums(labels, 1.0) @ self.graph.groups

    def _sums(self, labels: Ints, weights: Floats | float) -> Matrix:
        """(n_clusters, n_nodes) the weighted share of each node's rows that a cluster holds."""
        # In the types of the links, which would else be copied.
        shares = (weights / self.graph.sizes)[self.nodes].astype(np.float32)
        return sparse.csr_array((shares, (labels.astype(np.int32), self.nodes.astype(np.int32))))

    def of(self, flows: Floats, volumes: Floats, overlaps: Floats) -> Floats:
        """The formula, from a flow, a product of two volumes, and a mean co-association."""
        return (flows / volumes + self.floor) * np.maximum(overlaps, 0) ** self.exponent


def strengths_of(evidence: Coassociation, work: Work) -> Strengths:
    return work.memo("strengths", evidence, lambda: _measure(evidence, work))


def fine_votes(evidence: Coassociation) -> Coassociation:
    coarse, _ = _find_coarse(evidence, _distinct(evidence.partitions)[0])
    return evidence.of(np.flatnonzero(~coarse))


def _find_coarse(evidence: Coassociation, distinct: Ints) -> tuple[Bools, float]:
    """Which partitions are coarse, and their share of the weight.

    Only distinct rows tell, as a large block of equal ones has most of the pairs in any partition.
    """
    pairs = pairs_joined(evidence.partitions[distinct])
    weights = np.ones(len(pairs)) if evidence.weights is None else evidence.weights
    coarse = (pairs > COARSE_PAIRS * np.median(pairs[weights > 0])) & (weights > 0)
    return coarse, float(weights[coarse].sum() / weights.sum())


def _measure(evidence: Coassociation, work: Work) -> Strengths:
    rows, nodes = _distinct(evidence.partitions)
    coarse, share = _find_coarse(evidence, rows)
    say = min(share / FULL_SHARE, 1.0)
    sizes = np.bincount(nodes).astype(np.float64)
    fine = evidence.of(np.flatnonzero(~coarse)).among(rows).distances(work.n_jobs, work.progress)
    links, kept = links_of(fine, fine.total, work.n_jobs, work.progress)
    links.data **= SHARPNESS
    volumes = links @ sizes.astype(np.float32)
    total = sizes @ volumes
    densities = ((volumes * len(nodes) / total) ** DENSITY_POWER).astype(np.float32)
    weights = (sizes * densities).astype(np.float32)
    links.data *= weights[links.indices]
    links.data *= np.repeat(weights, np.diff(links.indptr))

    # One more group holds every row, so that no overlap is 0.
    groups = sparse.csr_array(np.full((len(rows), 1), _LEAST_OVERLAP**0.5))
    if coarse.any():
        listed = evidence.of(np.flatnonzero(coarse)).among(rows).listed(work.n_jobs)
        shares = (1 - _LEAST_OVERLAP) * cluster_votes(listed) / listed.total
        clusters = membership(listed).T.tocsr()
        clusters.data = np.sqrt(shares)[clusters.indices]
        clusters.eliminate_zeros()
        groups = sparse.hstack([groups, clusters], format="csr")
    groups.data *= np.repeat(sizes, np.diff(groups.indptr))
    graph = Graph(links, weights * volumes / total**0.5, groups, sizes)
    floor = FULL_FLOOR * say**_FLOOR_POWER + LEAST_STRENGTH
    exponent = FULL_EXPONENT * say**_EXPONENT_POWER
    return Strengths(graph, rows, nodes, densities, floor, exponent, kept < 1)


def _distinct(partitions: Ints) -> tuple[Ints, Ints]:
    """A row for each node, with alike ones side by side for speed, and each row's node."""
    # Two rows that are both noise, or both left out, are not together.
    tags = np.where((partitions < 0).any(axis=1), np.arange(len(partitions)), -1)
    firsts, kinds = distinct_rows(partitions, tags)
    order = alike_together(partitions[firsts])
    return firsts[order], order.argsort()[kinds]
