"""Plurality voting, after the partitions' labels have been made to mean the same.

1. Take a reference: a partition with k clusters.
2. Match each partition's clusters one to one to the reference's, by the Hungarian method, so that
   they share the most rows. A cluster that is left over takes the label that it overlaps most,
   and abstains if it overlaps none.
3. Each row takes the label with the most votes.
4. That result is the next reference, until it stays the same.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets.rivals.hypergraph import NO_CLUSTER, Hypergraph, winners
from eac_widgets.rivals.spectral import cut_product

MOST_ROUNDS = 10
_MOST_CANDIDATES = 10


class Election(NamedTuple):
    """The last round."""

    reference: Ints  # (n_rows,)
    overlaps: Floats  # (n_clusters, k) the rows that each cluster shares with each label
    votes_for: Ints  # (n_clusters,) the label that each is given
    matched: Bools  # (n_clusters,) whether that is by the Hungarian method
    labels: Ints  # (n_rows,)


def voting(graph: Hypergraph, k: int) -> Ints:
    return elect(graph, k).labels


def elect(graph: Hypergraph, k: int) -> Election:
    election = _round(graph, _first_reference(graph, k), k)
    for _ in range(MOST_ROUNDS - 1):
        if (election.labels == election.reference).all():
            break
        election = _round(graph, election.labels, k)
    return election


def _round(graph: Hypergraph, reference: Ints, k: int) -> Election:
    overlaps = graph.overlaps(reference, k)
    costs, matches = -overlaps, np.full(len(overlaps), NO_CLUSTER)
    for start, stop in graph.spans.tolist():
        clusters, labels = linear_sum_assignment(costs[start:stop])
        matches[start:stop][clusters] = labels
    matched = matches != NO_CLUSTER
    votes_for = np.where(matched, matches, winners(overlaps))
    return Election(reference, overlaps, votes_for, matched, winners(graph.tally(votes_for, k)))


def _first_reference(graph: Hypergraph, k: int) -> Ints:
    """Of the partitions with k clusters, the one that the others agree with most.

    Failing those, the next finer ones, merged to k by a cut of their clusters' shared votes.
    """
    counts = np.diff(graph.spans).ravel()
    count = int(counts[counts >= k].min(initial=counts.max()))
    candidates = graph.spans[counts == count]
    order = np.argsort(-graph.weights[candidates[:, 0]], kind="stable")[:_MOST_CANDIDATES]
    labellings = [graph.labels_of(slice(*span)) for span in candidates[order]]
    best = max(labellings, key=lambda labels: _agreement(graph, labels, count))
    if count <= k:
        return best
    shared = graph.overlaps(best, count) * np.sqrt(graph.weights)[:, None]
    merged = cut_product(sparse.csr_array(shared[shared.any(axis=1)]), k)
    return np.append(merged, NO_CLUSTER)[best]


def _agreement(graph: Hypergraph, labels: Ints, k: int) -> float:
    """The weighted sum of |a ∩ b|² ÷ (|a| |b|), over the ensemble's clusters a and these, b."""
    squares = graph.overlaps(labels, k) ** 2 / np.bincount(labels[labels >= 0])
    return float(squares.sum(axis=1) @ (graph.weights / graph.sizes))
