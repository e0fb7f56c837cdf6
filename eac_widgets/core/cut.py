"""Step 5, the cut: flat clusters from a tree, at a height or at a number of clusters."""

import warnings
from dataclasses import dataclass

from numpy.typing import ArrayLike

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_integer, check_number
from eac_widgets.core.tree import ROUNDING, Tree


class TiedCutWarning(UserWarning):
    """Warns that the clusters asked for required a choice among merges of equal height.

    The result has exactly that number of clusters, but other clusterings are just as good.

    Examples
    --------
    >>> import warnings
    >>> Z = ew.agnes([[0], [1], [2]], linkage="single")
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     labels = ew.cut(Z, n_clusters=2)
    >>> caught[0].category is ew.TiedCutWarning
    True
    """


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
    """Cut a tree into flat clusters, by their number or at a height.

    Parameters
    ----------
    Z : (n_samples - 1, 4) array
        A linkage matrix in SciPy's format.
    n_clusters : int, optional
        Gives exactly this many clusters, with a :class:`TiedCutWarning` if the cut falls among
        merges of equal height.
    height : float, optional
        Merges at or below this height count. Give either this or ``n_clusters``.

    Returns
    -------
    (n_samples,) int
        Each row's cluster, numbered from 0 in order of first appearance.

    Examples
    --------
    >>> Z = ew.agnes([[0], [2], [7], [15]], linkage="single")
    >>> ew.cut(Z, n_clusters=2).tolist()
    [0, 0, 0, 1]
    >>> ew.cut(Z, height=2).tolist()
    [0, 0, 1, 2]
    """
    if (n_clusters is None) == (height is None):
        raise ValueError("Give n_clusters or height, and not both.")
    result = cut_tree(Tree(Z), n_clusters, height)
    result.warn_if_tied()
    return result.labels
