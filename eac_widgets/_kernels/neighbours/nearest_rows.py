"""Each row's nearest other rows."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.neighbours.nearest_point import scaling_for
from eac_widgets._kernels.products import Products, blocks
from eac_widgets._kernels.threads import run_jobs
from eac_widgets._kernels.tiles import MANY_FEATURES, Scaling
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress


def placed(X: Matrix) -> Matrix:
    """``X`` in float64, shifted and scaled so that its distances keep their precision."""
    scaling = scaling_for(X)
    return (scaling._replace(dtype=np.float64) if isinstance(scaling, Scaling) else scaling).place(
        X
    )


def first_copies(X: Matrix) -> Ints:
    """(n,) the first row that equals each row."""
    if sparse.issparse(X):
        table = X.tolil()
        keys: list[object] = [(*i, *v) for i, v in zip(table.rows, table.data, strict=True)]
    else:
        keys = [row.tobytes() for row in X + 0.0]  # The sum turns -0 into 0.
    firsts: dict[object, int] = {}
    return np.array([firsts.setdefault(key, row) for row, key in enumerate(keys)])


def nearest_neighbours(
    X: Matrix, count: int, n_jobs: int | None = None, progress: Progress = no_progress
) -> tuple[Ints, Floats]:
    """(n, count) the neighbours of distinct rows, nearest first, and the distances in some unit."""
    points, n = placed(X), X.shape[0]
    if not sparse.issparse(X) and X.shape[1] < MANY_FEATURES:
        distances, found = KDTree(points).query(points, range(2, count + 2))
        return found, distances
    products = Products(points)
    neighbours, squares = np.zeros((n, count), np.intp), np.full((n, count), np.inf)

    def run(rows: slice) -> None:
        table = products.squared_distances(points[rows])
        _keep_nearest(table, rows.start, neighbours[rows], squares[rows])

    run_jobs(run, blocks(n), n_jobs, "Finding neighbours", progress)
    return neighbours, np.sqrt(squares)


@kernel
def _keep_nearest(table: Floats, first_row: int, neighbours: Ints, squares: Floats) -> None:
    last = neighbours.shape[1] - 1
    for i in range(len(table)):
        for j in range(table.shape[1]):
            if table[i, j] < squares[i, last] and j != first_row + i:
                at = last
                while at > 0 and squares[i, at - 1] > table[i, j]:
                    squares[i, at], neighbours[i, at] = squares[i, at - 1], neighbours[i, at - 1]
                    at -= 1
                squares[i, at], neighbours[i, at] = table[i, j], j
