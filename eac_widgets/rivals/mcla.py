"""MCLA, the meta-clustering algorithm (Strehl and Ghosh, 2002).

1. Make a graph of the clusters, with their Jaccard similarities as edges.
2. Cut it into k meta-clusters: by METIS in the paper, and here by a normalised cut.
3. Collapse each: a row's association is the share of the meta-cluster's clusters that hold it.
4. Each row joins the meta-cluster that it is most associated with. Some may win no row.
"""

from typing import NamedTuple

import numpy as np

from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets.rivals.hypergraph import NO_CLUSTER, Hypergraph, winners
from eac_widgets.rivals.spectral import cut_graph

GRAPH_PARTITIONS, GRAPH_CLUSTERS = 30, 500
"""The graph grows with the square of the ensemble, so past both of these it is of a sample."""
SCRAP_ROWS = 5


class MetaClusters(NamedTuple):
    of_cluster: Ints  # (n_clusters,)
    association: Floats  # (n_rows, k)


def mcla(graph: Hypergraph, k: int) -> Ints:
    return winners(meta_clusters(graph, k).association)


def meta_clusters(graph: Hypergraph, k: int) -> MetaClusters:
    chosen, meta = _sample(graph), np.full(len(graph.sizes), NO_CLUSTER)
    chosen = chosen[~_is_scrap(graph, k)[chosen]]
    meta[chosen] = cut_graph(_jaccard_graph(graph, chosen), k)
    # A cluster outside the graph joins the meta-cluster that its rows are most associated with.
    while len(rest := np.flatnonzero(meta == NO_CLUSTER)):
        meta[rest] = winners((graph.H @ _collapse(graph, meta, k))[rest])
        if (meta[rest] == NO_CLUSTER).all():  # No chain of overlaps reaches these.
            meta[rest] = np.bincount(meta[chosen], minlength=k).argmin()
    return MetaClusters(meta, _collapse(graph, meta, k))


def _jaccard_graph(graph: Hypergraph, chosen: Ints) -> Matrix:
    """|a ∩ b| ÷ |a ∪ b|, times both weights, as if a cluster of weight 2 were there twice."""
    H, sizes, weights = graph.H[chosen], graph.sizes[chosen], graph.weights[chosen]
    A = H @ H.T
    a, b = np.repeat(np.arange(len(chosen)), np.diff(A.indptr)), A.indices
    A.data *= weights[a] * weights[b] / (sizes[a] + sizes[b] - A.data)
    return A


def _collapse(graph: Hypergraph, meta: Ints, k: int) -> Floats:
    totals = np.bincount(meta[meta >= 0], graph.weights[meta >= 0], k)
    return graph.tally(meta, k) / np.where(totals > 0, totals, 1)


def _sample(graph: Hypergraph) -> Ints:
    """The clusters of whole partitions, so that they cover the rows. The heaviest go first."""
    starts, stops = graph.spans.T
    order = np.random.default_rng(0).permutation(len(starts))
    heaviest = np.maximum.reduceat(graph.weights, starts)
    order = order[np.argsort(-heaviest[order], kind="stable")]
    count = max(GRAPH_PARTITIONS, (np.cumsum((stops - starts)[order]) <= GRAPH_CLUSTERS).sum())
    return np.flatnonzero(np.isin(graph.partition, graph.partition[starts[order[:count]]]))


def _is_scrap(graph: Hypergraph, k: int) -> Bools:
    """The tiny clusters of fine partitions. Without METIS's balance, strays would take a part."""
    sizes, partition = graph.sizes, graph.partition
    counts, rows, squares = (np.bincount(partition, sizes**power)[partition] for power in range(3))
    return np.asarray((counts > 2 * k) & (sizes < np.minimum(SCRAP_ROWS, squares / rows)))
