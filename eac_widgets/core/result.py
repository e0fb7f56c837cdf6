"""Everything that one run of evidence accumulation found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._kernels.votes.listed import ListedVotes, votes_by_cluster
from eac_widgets._kernels.votes.matching import strongest_leaves
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.checks import MAX_LEAVES, check_integer
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.confidence import confidence
from eac_widgets.core.cut import Cut
from eac_widgets.core.explanation import explain
from eac_widgets.core.options import Plan
from eac_widgets.core.partitions import Ensemble
from eac_widgets.core.predict import cast_votes
from eac_widgets.core.representatives import Leaves
from eac_widgets.core.tree import Tree
from eac_widgets.core.weighting import list_votes
from eac_widgets.recipes.auto import borders

_VOTES_AT_ONCE = 2**24


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of each stage. Its properties are ``EAC``'s fitted attributes without "_"."""

    plan: Plan
    leaves: Leaves
    ensemble: Ensemble
    tree: Tree
    lifetimes: Floats
    """(n_leaves,) the lifetimes of k = 1, 2, …, as the k rule measures them."""
    cut: Cut
    leaf_reassigned: Bools
    """(n_leaves,) the strays and border rows that the robust linkage moved in the tree."""
    counted: Coassociation | None = None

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
    def partition_ks(self) -> Ints | None:
        """(n_partitions,) the k that each was asked for, unless the partitions were given."""
        if self.leaves.points is None or self.plan.ensemble.bases:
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

    @property
    def reassigned(self) -> Bools:
        """(n_rows,)"""
        return np.asarray(self.per_row(self.leaf_reassigned, False))

    @property
    def explanation(self) -> str:
        """What was chosen and why, in one line."""
        moved, blobs = int(self.reassigned.sum()), self.ensemble.blobs is not None
        return explain(self.plan, self.lifetimes, self.cut, moved, blobs)

    @property
    def note(self) -> str:
        """Empty if every row is a leaf, and otherwise a sentence that says what was done."""
        if self.leaves.exact:
            return ""
        return (
            f"Ran on {len(self.leaf_rows):,} representative rows of {len(self.leaf_of_row):,}, "
            "and gave every other row the cluster of its nearest representative."
        )

    @cached_property
    def evidence(self) -> Coassociation:
        """The co-association in its compact form, from which parts can be read."""
        if self.counted is not None:
            return self.counted
        return self.ensemble.coassociation(self.plan.weighting)

    @cached_property
    def coassociation(self) -> Floats:
        """(n_leaves, n_leaves), built on first use."""
        return self.evidence.block()

    def coassociation_of_rows(self, rows: ArrayLike | None = None) -> Floats:
        """The co-association among some rows, or all, each through its leaf."""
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
    def _listed(self) -> ListedVotes:
        if self.counted is not None:
            return self.counted.listed
        return list_votes(self.partitions, self.ensemble.weights, self.plan.weighting)

    @cached_property
    def leaf_confidence(self) -> Floats:
        return confidence(self._listed, self.cut.labels)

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
        """The positions of the rows of lowest confidence, lowest first. NaN comes last."""
        return np.argsort(self.confidence, kind="stable")[: check_integer("count", count, 0)]

    def predict(self, X: Matrix, n_jobs: int | None = None) -> Ints:
        """The cluster of the leaf that each finite row of ``X`` has most votes in common with.

        A row that is a leaf keeps its cluster. Where the leaves are representatives, a row has
        the votes of the nearest, as in the fit. Borders that the fit drew as planes hold here too.
        """
        points = self.leaves.points
        if points is None:
            raise ValueError("A consensus of given partitions has no data to place new rows in.")
        if sparse.issparse(X) or sparse.issparse(points):
            points, X = sparse.csr_array(points), sparse.csr_array(X)
        leaves, distances = nearest_points(points, X, n_jobs)
        new = np.flatnonzero((distances > 0) & self.leaves.exact)
        step = _VOTES_AT_ONCE // len(self.ensemble.labels)
        for rows in (new[start : start + step] for start in range(0, len(new), step)):
            part = X[rows].astype(np.float64, copy=False)
            votes = cast_votes(self.ensemble, self._listed, points, part, leaves[rows], n_jobs)
            leaves[rows] = strongest_leaves(self._listed, votes, leaves[rows], n_jobs)[0]
        labels = self.cut.labels[leaves]
        if len(new) and self._has_planes:
            rows = X[new].toarray() if sparse.issparse(X) else X[new]
            pull = self._votes_by_cluster[leaves[new]]
            labels[new] = borders.by_planes(self.leaves.points, self.cut.labels, rows, pull)
        return labels

    @cached_property
    def _votes_by_cluster(self) -> Floats:
        return votes_by_cluster(self._listed, self.cut.labels)

    @cached_property
    def _has_planes(self) -> bool:
        settled = self.leaf_reassigned.any() and 1 < self.n_clusters <= borders.MOST_CLUSTERS
        return bool(settled) and borders.takes_planes(self.leaves.points)

    def light(self) -> Self:
        """The same result without any n × n array. They are counted again if asked for."""
        return replace(self, counted=None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.light())

    def __repr__(self) -> str:
        through = "" if self.leaves.exact else f" of {len(self.leaf_rows):,} representatives"
        return (
            f"<Result: {self.n_clusters} clusters of {len(self.leaf_of_row):,} rows, by "
            f"{self.plan.linkage} linkage on {self.partitions.shape[1]} partitions{through}>"
        )
