"""A linkage matrix with the layout that cuts and drawings share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eac_widgets._kernels.linkage.trees import lay_out
from eac_widgets._support.arrays import Bools, Ints

ROUNDING = 1e-12
"""Heights that differ by less than this share are equal but for rounding."""


class Tree:
    """Leaves are nodes 0 to n - 1, and merge i makes node n + i.

    ``leaps`` lists the merges that a linkage made across empty space. ``sampled`` says that it
    read only a random share of the links between rows.
    """

    def __init__(
        self, linkage_matrix: ArrayLike, leaps: Ints | None = None, sampled: bool = False
    ) -> None:
        self.sampled = sampled
        self.leaps = np.empty(0, np.intp) if leaps is None else leaps
        self.linkage_matrix = Z = np.asarray(linkage_matrix, dtype=np.float64)
        _check_linkage_matrix(Z)
        self.n_leaves = n = len(Z) + 1
        self.children = Z[:, :2].astype(np.intp, order="C")
        self.sizes, self.starts = lay_out(self.children)
        """Each node's leaves are ``order[starts[node]:][:sizes[node]]``."""
        self.order = np.empty(n, np.intp)
        self.order[self.starts[:n]] = np.arange(n)
        self.levels = np.maximum.accumulate(Z[:, 2])
        """The lowest cut that includes each merge: its height, unless heights have fallen."""

    def leaves(self, node: int) -> Ints:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def labels(self, n_clusters: int) -> Ints:
        """Undo the last merges to leave ``n_clusters``, numbered in order of their first rows."""
        bounds = self.boundaries(n_clusters)
        first_rows = np.minimum.reduceat(self.order, bounds[:-1])
        labels = np.empty(self.n_leaves, np.intp)
        labels[self.order] = np.repeat(first_rows.argsort().argsort(), np.diff(bounds))
        return labels

    def boundaries(self, n_clusters: int) -> Ints:
        """The positions in ``order`` where clusters start, and then its length."""
        splits = self.starts[self.children[self.n_leaves - n_clusters :, 1]]
        return np.concatenate([[0], np.sort(splits), [self.n_leaves]])

    def leapt(self, n_clusters: int) -> Bools:
        """(n,) the leaves that are in their cluster only by being the smaller side of a leap."""
        moved = np.full(self.n_leaves, False)
        for sides in self.children[self.leaps[self.leaps < self.n_leaves - n_clusters]]:
            moved[self.leaves(sides[self.sizes[sides].argmin()])] = True
        return moved

    def clusters_at(self, height: float) -> int:
        """The number of clusters once every merge at or below ``height`` is made."""
        return self.n_leaves - int(np.searchsorted(self.levels, height * (1 + ROUNDING), "right"))


def _check_linkage_matrix(Z: Any) -> None:
    if Z.ndim != 2 or Z.shape[1] != 4:
        raise ValueError(f"A linkage matrix has the shape (n - 1, 4); got {Z.shape}.")
    made_so_far = len(Z) + 1 + np.arange(len(Z))[:, None]
    sound = ((Z[:, :2] >= 0) & (Z[:, :2] < made_so_far)).all(axis=1) & np.isfinite(Z[:, 2])
    if not sound.all():
        raise ValueError(
            f"Row {sound.argmin()} of the linkage matrix must join two clusters that exist by "
            f"then, at a finite height; got {Z[sound.argmin()].tolist()}."
        )
    uses = np.bincount(Z[:, :2].astype(np.intp).ravel(), minlength=1)
    if uses.max() > 1:
        raise ValueError(f"The linkage matrix merges cluster {uses.argmax()} more than once.")
