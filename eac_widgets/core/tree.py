"""A linkage matrix with the layout that cuts and drawings share."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eac_widgets.core.arrays import Ints
from eac_widgets.core.checks import check_integer, check_number
from eac_widgets.core.jit import kernel

ROUNDING = 1e-12
"""Heights that differ by less than this share are equal but for rounding."""


class TiedCutWarning(UserWarning):
    """The clusters asked for can be had only by choosing among merges of equal height."""


class Tree:
    """Leaves are nodes 0 to n - 1, and merge i makes node n + i."""

    def __init__(self, linkage_matrix: ArrayLike) -> None:
        self.linkage_matrix = Z = np.asarray(linkage_matrix, dtype=np.float64)
        _check_linkage_matrix(Z)
        self.n_leaves = n = len(Z) + 1
        self.children = Z[:, :2].astype(np.intp, order="C")
        self.sizes, self.starts = _lay_out(self.children)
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

    def clusters_at(self, height: float) -> int:
        """The number of clusters once every merge at or below ``height`` is made."""
        return self.n_leaves - int(np.searchsorted(self.levels, height * (1 + ROUNDING), "right"))


@dataclass(frozen=True, eq=False)
class Cut:
    """A flat clustering of a tree's leaves."""

    labels: Ints
    n_clusters: int
    height: float  # Where to draw it.
    splits_tie: bool

    def warn_if_tied(self) -> None:
        if self.splits_tie:
            message = (
                f"No height gives exactly {self.n_clusters} clusters: the cut falls among merges "
                f"tied at {self.height:.4g}, so other clusterings are just as good."
            )
            warnings.warn(message, TiedCutWarning, stacklevel=3)


def cut_tree(
    tree: Tree, n_clusters: int | None, height: float | None = None, ceiling: float | None = None
) -> Cut:
    """Cut at ``height`` if it is given, else into ``n_clusters``, halfway up their lifetime.

    ``ceiling`` is where one cluster's lifetime ends, if heights have such an end.
    """
    n = tree.n_leaves
    if height is not None:
        k = tree.clusters_at(check_number("height", height, 0))
        return Cut(tree.labels(k), k, float(height), False)
    k = check_integer("n_clusters", n_clusters, 1, n, "the number of points")
    below = tree.levels[n - k - 1] if k < n else 0.0
    above = tree.levels[n - k] if k > 1 else max(below, ceiling or 1.04 * below)
    tied = 1 < k < n and abs(tree.linkage_matrix[n - k, 2] - below) <= ROUNDING * below
    return Cut(tree.labels(k), k, float(below + above) / 2, bool(tied))


def cut(Z: ArrayLike, n_clusters: int | None = None, *, height: float | None = None) -> Ints:
    """Labels from 0 for a SciPy linkage matrix, cut by a number of clusters or by a height.

    ``n_clusters`` is met exactly, with a ``TiedCutWarning`` if that splits tied merges.
    With ``height``, merges at or below it count.
    """
    if (n_clusters is None) == (height is None):
        raise ValueError("Give n_clusters or height, and not both.")
    result = cut_tree(Tree(Z), n_clusters, height)
    result.warn_if_tied()
    return result.labels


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


@kernel
def _lay_out(children: Ints) -> tuple[Ints, Ints]:
    n = len(children) + 1
    sizes, starts = np.ones(2 * n - 1, np.intp), np.zeros(2 * n - 1, np.intp)
    for merge in range(n - 1):
        sizes[n + merge] = sizes[children[merge, 0]] + sizes[children[merge, 1]]
    for merge in range(n - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        starts[left], starts[right] = starts[n + merge], starts[n + merge] + sizes[left]
    return sizes, starts
