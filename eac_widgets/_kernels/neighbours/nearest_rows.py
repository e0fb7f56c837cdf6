"""Each row's nearest other rows."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from eac_widgets._kernels.neighbours.nearest_point import scaling_for
from eac_widgets._kernels.tiles import MANY_FEATURES, Scaling
from eac_widgets._support.arrays import Floats, Ints, Matrix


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


def nearest_neighbours(X: Matrix, count: int) -> tuple[Ints, Floats]:
    """(n, count) each row's neighbours, nearest first, and their distances as ``placed``."""
    points = placed(X)
    if not sparse.issparse(X) and X.shape[1] < MANY_FEATURES:
        distances, found = KDTree(points).query(points, range(2, count + 2))
    else:
        search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(points)
        distances, found = search.kneighbors()
    return found, distances
