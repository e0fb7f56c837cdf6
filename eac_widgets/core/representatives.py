"""The rows that the tree is built on: all of them, or representatives of very many."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eac_widgets._kernels.neighbours.nearest_point import nearest_points, scaling_for
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import MAX_LEAVES
from eac_widgets._support.progress import Progress, no_progress

SAMPLED_LEAVES = 5000
_FAR_LEAVES = 250


@dataclass(frozen=True, eq=False)
class Leaves:
    rows: Ints  # (n_leaves,) the row that each leaf is, ascending
    of_row: Ints  # (n_rows,) the leaf that stands for each row
    points: Matrix = None  # (n_leaves, d) a float64 copy, or None where only partitions were given

    @property
    def exact(self) -> bool:
        return len(self.rows) == len(self.of_row)


def choose_leaves(n: int, assign: Callable[[Ints], tuple[Ints, Floats]]) -> tuple[Ints, Ints]:
    """The leaves' rows and each row's leaf.

    ``assign(leaf_rows)`` gives each row's nearest leaf and its distance. The choice depends on
    the data alone, so that every setting and seed sees the same leaves.
    """
    if n <= MAX_LEAVES:
        return np.arange(n), np.arange(n)
    random = np.random.default_rng(0)
    rows = np.sort(random.choice(n, SAMPLED_LEAVES, replace=False))
    of_row, distances = assign(rows)
    # A sample can miss a group that is under 0.2% of the rows, which is then far from every leaf.
    usual = float(np.quantile(distances, 0.998, method="lower"))
    far = np.flatnonzero(distances > 3 * usual)
    if len(far):
        rows = np.union1d(rows, random.permutation(far)[:_FAR_LEAVES])
        of_row, _ = assign(rows)
    of_row[rows] = np.arange(len(rows))
    return rows, of_row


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

    rows, of_row = choose_leaves(X.shape[0], assign)
    return Leaves(rows, of_row, points(rows))
