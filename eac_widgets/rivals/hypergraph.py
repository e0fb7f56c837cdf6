"""An ensemble as a hypergraph: rows are vertices, and each cluster is a hyperedge."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from eac_widgets._kernels.votes.listed import ListedVotes, cluster_votes, membership
from eac_widgets._support.arrays import Floats, Ints, Matrix

NO_CLUSTER = -1


@dataclass(frozen=True, eq=False)
class Hypergraph:
    """Noise and rows left out are in no hyperedge, and a partition of weight 0 has none."""

    H: Matrix  # (n_clusters, n_rows) sparse ones where a cluster holds a row
    weights: Floats  # (n_clusters,) above 0
    partition: Ints  # (n_clusters,) the partition that each belongs to, ascending

    @classmethod
    def of(cls, listed: ListedVotes) -> Self:
        weights = cluster_votes(listed)
        kept = np.flatnonzero(weights * np.diff(listed.starts))
        partition = np.searchsorted(listed.firsts, kept, "right") - 1
        return cls(membership(listed)[kept], weights[kept], partition)

    @cached_property
    def sizes(self) -> Ints:
        return np.asarray(np.diff(self.H.indptr))

    @cached_property
    def spans(self) -> Ints:
        """(m, 2) where the clusters of each partition that has any start and stop."""
        starts = np.unique(self.partition, return_index=True)[1]
        return np.column_stack([starts, np.append(starts[1:], len(self.partition))])

    def scaled(self, factors: Floats) -> Matrix:
        """diag(factors) · H"""
        H = self.H
        return sparse.csr_array((np.repeat(factors, self.sizes), H.indices, H.indptr), H.shape)

    def labels_of(self, span: slice) -> Ints:
        """(n_rows,) each row's place among these clusters of one partition, or NO_CLUSTER."""
        sizes, labels = self.sizes[span], np.full(self.H.shape[1], NO_CLUSTER)
        rows = self.H.indices[self.H.indptr[span.start] : self.H.indptr[span.stop]]
        labels[rows] = np.repeat(np.arange(len(sizes)), sizes)
        return labels

    def overlaps(self, labels: Ints, k: int) -> Floats:
        """(n_clusters, k) how many rows of each cluster have each label."""
        return np.asarray(self.H @ one_hot(labels, k))

    def tally(self, labels: Ints, k: int) -> Floats:
        """(n_rows, k) the weight of each row's clusters that have each of these labels."""
        return np.asarray(self.H.T @ (one_hot(labels, k) * self.weights[:, None]))


def one_hot(labels: Ints, k: int) -> Floats:
    return np.asarray(labels[:, None] == np.arange(k), float)


def winners(scores: Floats) -> Ints:
    """The column of each row's highest score, the first of equals. NO_CLUSTER if all are 0."""
    return np.where(scores.any(axis=1), scores.argmax(axis=1), NO_CLUSTER)
