"""What a method without a tree found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.confidence import confidence, least_confident
from eac_widgets.core.representatives import Leaves
from eac_widgets.rivals.hypergraph import NO_CLUSTER
from eac_widgets.rivals.methods import RIVALS


@dataclass(frozen=True, eq=False, repr=False)
class FlatResult:
    """The clusters that :func:`consensus` found with a method that builds no tree.

    Attributes
    ----------
    labels : (n_samples,) int
        Each row's cluster, from 0. A row that no partition puts in a cluster has -1.
    n_clusters : int
        The number of clusters found, which may be less than ``k``.
    method : {"cspa", "mcla", "hbgf", "lwgp", "voting"}
        The method that combined the partitions.
    k : int
        The number of clusters that the method was asked for.
    k_rule : str or None
        The rule by which EAC chose ``k``. None if ``n_clusters`` was given.
    confidence : (n_samples,) float
        As on :class:`Result`, and NaN for a row without a cluster.
    cluster_confidence, explanation, note, partitions, coassociation
        As on :class:`Result`.
    linkage_matrix : None
        There is no tree.

    Examples
    --------
    >>> partitions = {"a": [0, 0, 1, 1], "b": [1, 1, 0, 0], "c": [0, 0, 0, 1]}
    >>> result = ew.consensus(partitions, 2, method="voting")
    >>> result.labels.tolist()
    [0, 0, 1, 1]
    >>> doubtful = result.most_doubtful(2)
    """

    method: str
    leaves: Leaves
    evidence: Coassociation
    leaf_labels: Ints
    k: int
    k_rule: str | None = None

    linkage_matrix = None

    @cached_property
    def labels(self) -> Ints:
        """(n_rows,)"""
        return self.leaf_labels[self.leaves.of_row]

    @property
    def n_clusters(self) -> int:
        return int(self.leaf_labels.max()) + 1

    @property
    def partitions(self) -> Ints:
        return self.evidence.partitions

    @cached_property
    def coassociation(self) -> Floats:
        """(n_leaves, n_leaves), built on first use."""
        return self.evidence.block()

    @cached_property
    def confidence(self) -> Floats:
        """(n_rows,) from 0 to 1, by the same walk along the votes as EAC's."""
        placed = self.leaf_labels != NO_CLUSTER
        found = confidence(
            self.evidence.listed(), np.where(placed, self.leaf_labels, self.n_clusters)
        )
        return np.where(placed, found, np.nan)[self.leaves.of_row]

    @property
    def cluster_confidence(self) -> Floats:
        """(n_clusters,) the mean confidence of each cluster's rows."""
        placed = self.labels != NO_CLUSTER
        labels = self.labels[placed]
        return np.bincount(labels, self.confidence[placed]) / np.bincount(labels)

    def most_doubtful(self, count: int = 10) -> Ints:
        """Return the positions of the rows of lowest confidence, lowest first and NaN last.

        Parameters
        ----------
        count : int, default 10
            How many rows.
        """
        return least_confident(self.confidence, count)

    @property
    def note(self) -> str:
        return self.leaves.note

    @property
    def explanation(self) -> str:
        """What was chosen and why, in one line."""
        parts = [f"you chose k = {self.k}"]
        if self.k_rule:
            parts = [f"no k was given, so k = {self.k} is EAC's choice, by the {self.k_rule} rule"]
        if self.n_clusters < self.k:
            parts.append(f"the method found only {plural(self.n_clusters, 'cluster')}")
        count = plural(self.partitions.shape[1], "given partition")
        parts.append(f"{RIVALS[self.method].title} on {count}")
        if unplaced := int((self.labels == NO_CLUSTER).sum()):
            parts.append(f"{plural(unplaced, 'row')} without a vote, labelled -1")
        return " · ".join(parts)

    def __repr__(self) -> str:
        found = f"{plural(self.n_clusters, 'cluster')} of {plural(len(self.labels), 'row')}"
        return f"<FlatResult: {found} · {self.explanation}>"
