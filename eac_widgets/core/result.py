"""Everything that one run of evidence accumulation found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.checks import MAX_LEAVES
from eac_widgets._support.memo import Memo
from eac_widgets._support.work import Work
from eac_widgets.core.closeness import closeness
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.confidence import confidence, least_confident, mean_coassociation
from eac_widgets.core.cut import Cut
from eac_widgets.core.explanation import explain
from eac_widgets.core.partitions import Ensemble
from eac_widgets.core.plan import Plan, Verdict
from eac_widgets.core.predict import place_rows
from eac_widgets.core.representatives import Leaves
from eac_widgets.core.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The clusters that evidence accumulation found, with the output of each stage.

    It comes from ``EAC.result_``, :func:`consensus` or ``Explorer.result``. The tree is built on
    *leaves*: up to 20,000 rows each row is a leaf, and beyond that the leaves are representative
    rows.

    Attributes
    ----------
    labels : (n_samples,) int
        Each row's cluster, numbered from 0 in order of first appearance.
    n_clusters : int
        The number of clusters.
    confidence : (n_samples,) float
        From 0 to 1: how surely a short walk along the votes stays in the row's cluster. It ranks
        rows, and is no probability of being right. NaN for a row alone in its cluster.
    cluster_confidence : (n_clusters,) float
        The mean confidence of each cluster's rows.
    structure : {"separated", "overlapping", "none"}
        The verdict on the data, whatever the options. Without data, it says whether this result's
        clusters share hardly any votes.
    explanation : str
        What was chosen and why, in one line.
    plan : Plan
        The same choices as values, such as ``plan.linkage`` and ``plan.k_rule``.
    note : str
        Empty if the result is exact, and otherwise what was done instead.
    reassigned : (n_samples,) bool
        The rows that the robust linkage joined to their cluster across empty space.
    partitions : (n_leaves, n_partitions) int
        The ensemble. -1 is noise, and -2 a row that the partition left out.
    coassociation : (n_leaves, n_leaves) float
        For each pair, the share of the votes that put it together. Built on first use.
    linkage_matrix : (n_leaves - 1, 4) float
        The tree, in SciPy's format.
    lifetimes : (n_leaves,) float
        The k rule's score for k = 1, 2, …
    leaf_of_row : (n_samples,) int
        The leaf that stands for each row.
    leaf_rows : (n_leaves,) int
        The row that each leaf is.

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> result = ew.EAC(3, random_state=0).fit(X).result_
    >>> result.partitions.shape, result.coassociation_of_rows([0, 1]).shape
    ((150, 200), (2, 2))
    >>> doubtful = result.most_doubtful(5)
    >>> labels, confidence = result.predict_with_confidence(X[doubtful])
    >>> bool((labels == result.labels[doubtful]).all())
    True
    """

    plan: Plan
    leaves: Leaves
    ensemble: Ensemble
    tree: Tree
    lifetimes: Floats
    cut: Cut
    evidence: Coassociation
    """The co-association in its compact form, from which parts can be read."""
    verdict: Verdict | None = None
    """Known if the k rule has asked for it."""

    def per_row(self, per_leaf: Any, otherwise: float) -> Any:
        """Each row's leaf's value. A subclass gives ``otherwise`` to rows that have no leaf."""
        return per_leaf[self.leaves.of_row]

    @cached_property
    def labels(self) -> Ints:
        """(n_rows,)"""
        return np.asarray(self.per_row(self.cut.labels, -1))

    @property
    def n_clusters(self) -> int:
        return self.cut.n_clusters

    @property
    def partitions(self) -> Ints:
        return self.ensemble.partitions

    @property
    def k_range(self) -> tuple[int, int]:
        """What the partitions drew their k from or, if they were given, what they span."""
        if self.plan.ensemble is not None:
            return self.plan.ensemble.k_range
        ks = np.maximum(self.ensemble.labels.max(axis=1) + 1, 1)
        return int(ks.min()), int(ks.max())

    @property
    def seed(self) -> int:
        """The ensemble's, and 0 for given partitions."""
        return 0 if self.plan.ensemble is None else self.plan.ensemble.seed

    @property
    def partition_ks(self) -> Ints | None:
        """(n_partitions,) the k that each was asked for, unless the partitions were given."""
        if self.plan.ensemble is None or self.plan.ensemble.bases:
            return None
        return self.plan.ensemble.draw(self.plan.n_partitions)[0]

    @property
    def linkage_matrix(self) -> Floats:
        return self.tree.linkage_matrix

    @cached_property
    def leaf_of_row(self) -> Ints:
        return np.asarray(self.per_row(np.arange(self.tree.n_leaves, dtype=np.int32), -1))

    @property
    def leaf_rows(self) -> Ints:
        """(n_leaves,) the row that each leaf is."""
        return self.leaves.rows

    @cached_property
    def _leapt(self) -> Bools:
        return self.tree.leapt(self.n_clusters)

    @property
    def reassigned(self) -> Bools:
        """(n_rows,) the rows that the robust linkage joined to their cluster across empty space."""
        return np.asarray(self.per_row(self._leapt, False))

    @property
    def explanation(self) -> str:
        """What was chosen and why, in one line."""
        moved = int(self.reassigned.sum())
        return explain(self.plan, self.lifetimes, self.cut, self.verdict, moved)

    @property
    def note(self) -> str:
        """Empty if the result is exact, and otherwise what was done instead."""
        sampled = "The tree read a random share of the links between rows, as they are very many."
        return f"{self.leaves.note} {sampled * self.tree.sampled}".strip()

    @cached_property
    def structure(self) -> str:
        """What the data holds, whatever the options: "separated", "overlapping" or "none".

        Without data, it says whether this result's clusters share hardly any votes.
        """
        if self.leaves.points is not None:
            return (
                self.verdict or self.plan.stages.judge(self.leaves.points, Work(Memo()))
            ).structure
        if self.n_clusters == 1:
            return "none"
        return "overlapping" if (self.cluster_confidence < 0.99).any() else "separated"

    @cached_property
    def coassociation(self) -> Floats:
        """(n_leaves, n_leaves), built on first use."""
        return self.evidence.block()

    def coassociation_of_rows(self, rows: ArrayLike | None = None) -> Floats:
        """Return the co-association among some rows, each read through its leaf.

        Parameters
        ----------
        rows : (m,) int, optional
            The positions of at most 20,000 rows. By default, all rows.

        Returns
        -------
        (m, m) float
        """
        leaves = self.leaf_of_row if rows is None else self.leaf_of_row[np.asarray(rows)]
        if (n := len(leaves)) > MAX_LEAVES:
            raise ValueError(
                f"The co-association of {n:,} rows is a {n:,} × {n:,} matrix of "
                f"{8 * n**2 / 1e9:,.1f} GB. Ask for at most {MAX_LEAVES:,} rows, or read that of "
                "the representatives through leaf_of_row."
            )
        shares = self.evidence.block(leaves, leaves)
        shares[leaves < 0] = shares[:, leaves < 0] = np.nan
        return shares

    @cached_property
    def leaf_confidence(self) -> Floats:
        labels, walked = self.cut.labels, self.plan.stages.walked_votes(self.evidence)
        found = confidence(walked.listed(), labels)
        if self._leapt.any():  # A walk cannot leave an island, so it would show no doubt there.
            shares = mean_coassociation(self.evidence.listed(), labels, ~self._leapt)
            found = np.where(self._leapt, np.minimum(found, shares), found)
        return found

    @cached_property
    def confidence(self) -> Floats:
        """(n_rows,) from 0 to 1. NaN for a leaf alone in its cluster, which has no pairs."""
        return np.asarray(self.per_row(self.leaf_confidence, np.nan))

    @property
    def cluster_confidence(self) -> Floats:
        """(n_clusters,) the mean confidence of each cluster's rows."""
        labels, rows = self.cut.labels, np.bincount(self.leaves.of_row)
        return np.bincount(labels, rows * self.leaf_confidence) / np.bincount(labels, rows)

    def most_doubtful(self, count: int = 10) -> Ints:
        """Return the positions of the rows of lowest confidence, lowest first and NaN last.

        Parameters
        ----------
        count : int, default 10
            How many rows.
        """
        return least_confident(self.confidence, count)

    def predict(self, X: Matrix, n_jobs: int | None = None) -> Ints:
        """The cluster of the leaf that each finite row of ``X`` has most votes in common with.

        A row that is a leaf keeps its cluster. Where the leaves are representatives, a row has
        the votes of the nearest, as in the fit.
        """
        return self.cut.labels[self._place(X, n_jobs)[1]]

    def predict_with_confidence(self, X: Matrix, n_jobs: int | None = None) -> tuple[Ints, Floats]:
        """Assign new rows to the clusters, and say how sure each assignment is.

        Parameters
        ----------
        X : (n_new, n_features) array or sparse matrix
            Finite rows, with the features of the fit.
        n_jobs : int, optional
            The number of threads, by default one for each core.

        Returns
        -------
        labels : (n_new,) int
            As from :meth:`EAC.predict`.
        confidence : (n_new,) float
            That of the leaf that the row joins, lowered if the row lies far from the data.
        """
        (points, joined), leaves, labels = self._place(X, n_jobs), self.leaves, self.cut.labels
        near = closeness(points, leaves.space.residuals(X), leaves.points, labels)
        return labels[joined], near * np.nan_to_num(self.leaf_confidence[joined])

    def _place(self, X: Matrix, n_jobs: int | None) -> tuple[Matrix, Ints]:
        """The rows' coordinates, and the leaves that they join."""
        if self.leaves.points is None:
            raise ValueError("A consensus of given partitions has no data to place new rows in.")
        points, listed = self.leaves.space.place(X), self.evidence.listed(n_jobs)
        return points, place_rows(points, self.leaves, self.ensemble, listed, n_jobs)

    def light(self) -> Self:
        """The same result without any n × n array. They are counted again if asked for."""
        return replace(self, evidence=self.evidence.of(slice(None)))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.light())

    def __repr__(self) -> str:
        through = "" if self.leaves.exact else f" of {len(self.leaf_rows):,} representatives"
        return (
            f"<Result: {self.n_clusters} clusters of {len(self.leaf_of_row):,} rows, by "
            f"{self.plan.linkage} linkage on {self.partitions.shape[1]} partitions{through}>"
        )
