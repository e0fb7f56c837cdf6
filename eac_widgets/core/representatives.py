"""The rows that the tree is built on: all of them, or representatives of very many."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eac_widgets._kernels.neighbours.nearest_point import nearest_points, scaling_for
from eac_widgets._kernels.neighbours.nearest_rows import first_copies, nearest_neighbours
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import MAX_LEAVES
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.gaps import least_size
from eac_widgets.core.metric import Space

SAMPLED_LEAVES = 5000
_FAR_LEAVES = 250


@dataclass(frozen=True, eq=False)
class Leaves:
    rows: Ints  # (n_leaves,) the row that each leaf is, ascending
    of_row: Ints  # (n_rows,) the leaf that stands for each row
    points: Matrix = None  # (n_leaves, d) a float64 copy, or None where only partitions were given
    space: Space = field(default_factory=Space)  # What made the points of the user's rows.

    @property
    def exact(self) -> bool:
        return len(self.rows) == len(self.of_row)

    @property
    def note(self) -> str:
        if self.exact:
            return ""
        return (
            f"Ran on {len(self.rows):,} representative rows of {len(self.of_row):,}, "
            "and gave every other row the cluster of its nearest representative."
        )

    @cached_property
    def n_distinct(self) -> int:
        return len(np.unique(first_copies(self.points)))


def choose_leaves(
    n: int,
    assign: Callable[[Ints], tuple[Ints, Floats]],
    neighbours: Callable[[Ints, int], Floats] | None = None,
) -> tuple[Ints, Ints]:
    """The leaves' rows and each row's leaf, the same for every setting and seed.

    ``assign(leaf_rows)`` gives each row's nearest leaf and its distance, and
    ``neighbours(leaf_rows, count)`` the distances from each leaf to its nearest others.
    """
    if n <= MAX_LEAVES:
        return np.arange(n), np.arange(n)
    random = np.random.default_rng(0)
    rows = np.sort(random.choice(n, SAMPLED_LEAVES, replace=False))
    of_row, distances = assign(rows)
    # A sample can miss a group that is under 0.2% of the rows, which is then far from every leaf.
    usual = float(np.quantile(distances, 0.998, method="lower"))
    if len(far := np.flatnonzero(distances > 3 * usual)):
        rows = np.union1d(rows, random.permutation(far)[:_FAR_LEAVES])
        of_row, distances = assign(rows)
    if neighbours:
        enough = least_size(MAX_LEAVES) + 2
        more = _more_of_small_groups(of_row, distances, neighbours(rows, enough), random)
        if len(more):
            rows = np.union1d(rows, more[: MAX_LEAVES - len(rows)])
            of_row, _ = assign(rows)
    of_row[rows] = np.arange(len(rows))
    return rows, of_row


def _more_of_small_groups(
    of_row: Ints, distances: Floats, to_neighbours: Floats, random: np.random.Generator
) -> Ints:
    """Rows of the groups that stand apart, but have so few leaves that they would pass for strays.

    Such a group ends where a leaf's list of neighbours jumps, across space that no row fills.
    """
    n_leaves, enough = to_neighbours.shape
    counts = np.bincount(of_row, minlength=n_leaves)
    spreads = np.bincount(of_row, distances, n_leaves) / np.maximum(counts - 1, 1)
    spreads = np.maximum(spreads, np.median(spreads))
    before = np.column_stack([np.zeros(n_leaves), to_neighbours[:, :-1]])
    jumps = to_neighbours - before > 2 * np.maximum(before, 1.5 * spreads[:, None])
    sizes = 1 + jumps.argmax(axis=1)
    wanted = jumps.any(axis=1) * (spreads > 0) * np.ceil(1.5 * enough / sizes - 1)

    rows = random.permutation(np.flatnonzero(wanted[of_row] * distances > 0))
    rows = rows[np.argsort(of_row[rows], kind="stable")]
    places = np.arange(len(rows)) - np.searchsorted(of_row[rows], of_row[rows])
    return np.asarray(random.permutation(rows[places < wanted[of_row[rows]]]))


def leaves_of(X: Matrix, n_jobs: int | None = None, progress: Progress = no_progress) -> Leaves:
    def points(rows: Ints) -> Matrix:
        return X[rows].astype(np.float64, copy=False)

    def assign(rows: Ints) -> tuple[Ints, Floats]:
        try:
            scaling_for(points(rows))
        except ValueError:
            scaling_for(points(np.arange(X.shape[0])))  # The same refusal, by the data's own row.
            raise
        return nearest_points(points(rows), X, n_jobs, progress)

    def neighbours(rows: Ints, count: int) -> Floats:
        return nearest_neighbours(points(rows), count, n_jobs)[1]

    rows, of_row = choose_leaves(X.shape[0], assign, neighbours)
    return Leaves(rows, of_row, points(rows))
