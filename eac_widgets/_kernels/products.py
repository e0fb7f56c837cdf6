"""Squared distances by a matrix product, for data that is sparse or has very many features."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets._kernels.threads import run_jobs
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import too_far
from eac_widgets._support.progress import Progress

_WIDE = 256
_BLOCK = 128
_SAMPLED_ROWS = 2000
# Squared and summed, a larger value overflows the float32 of the table.
_LARGEST = 1e15


def suits_products(X: Matrix) -> bool:
    """Whether a table of the distances between rows is less work than the coordinates."""
    n, d = X.shape
    return bool(sparse.issparse(X)) or d > max(_WIDE, n / 10)


class ProductScaling(NamedTuple):
    """A shift and a scale under which |a|² + |b|² − 2 a·b keeps its precision."""

    origin: Matrix
    unit: float

    def place(self, X: Matrix) -> Matrix:
        if not sparse.issparse(self.origin):
            return (X - self.origin) / self.unit
        shift = sparse.csr_array(np.ones((X.shape[0], 1))) @ self.origin
        return (sparse.csr_array(X) - shift) / self.unit


def product_scaling(X: Matrix) -> ProductScaling:
    if sparse.issparse(X):
        # Shifting a column with zeros would fill it, and such a column has no offset to lose.
        low, high = (end.toarray().reshape(1, -1) for end in (X.min(axis=0), X.max(axis=0)))
        origin = sparse.csr_array(np.where(high - low < np.abs(low) / 100, low, 0))
        shift = ProductScaling(origin, 1.0)
        sizes = extremes = abs(shift.place(X)).data
    else:
        # Only the order of magnitude matters, which a sample tells.
        sample = X[:: 1 + len(X) // _SAMPLED_ROWS]
        shift = ProductScaling(np.sort(sample, axis=0)[len(sample) // 2].copy(), 1.0)
        sizes = abs(shift.place(sample))
        extremes = abs(shift.place(np.array([X.min(axis=0), X.max(axis=0)])))
    if not sizes.any():  # Nearly all rows are equal.
        sizes = abs(shift.place(X)) if extremes.any() else extremes
    sizes = sizes[sizes > 0]
    typical = np.median(sizes[:: 1 + len(sizes) // 9999]) if len(sizes) else 1
    unit = float(2.0 ** np.floor(np.log2(typical)))
    if not extremes.max(initial=0) / unit < _LARGEST:
        raise too_far(X, abs(shift.place(X)))
    return shift._replace(unit=unit)


class Products:
    """Measures rows against the fixed ``points``, both placed in one scaling."""

    def __init__(self, points: Matrix) -> None:
        self._norms = _squared_norms(points)
        self._columns = points.T.tocsr() if sparse.issparse(points) else points.T

    def squared_distances(self, rows: Matrix) -> Floats:
        """(n_rows, n_points), and exactly 0 where rounding cannot tell the two apart."""
        products = rows @ self._columns
        squares: Floats = products.toarray() if sparse.issparse(products) else products
        norms = _squared_norms(rows)[:, None] + self._norms
        squares *= -2
        squares += norms
        norms *= 1e-13
        squares[squares < norms] = 0
        return squares


def blocks(n: int) -> list[slice]:
    """Runs of rows whose distances to all points fit the cache."""
    return [slice(start, start + _BLOCK) for start in range(0, n, _BLOCK)]


def distance_table(points: Matrix, n_jobs: int | None, progress: Progress) -> Floats:
    """(n, n) float32 squared distances between placed points."""
    products, n = Products(points), points.shape[0]
    table = np.empty((n, n), np.float32)

    def run(rows: slice) -> None:
        table[rows] = products.squared_distances(points[rows])

    run_jobs(run, blocks(n), n_jobs, "Measuring distances", progress)
    return table


def _squared_norms(X: Matrix) -> Floats:
    norms: Floats = X.power(2).sum(axis=1) if sparse.issparse(X) else np.einsum("ij,ij->i", X, X)
    return norms


def variance_within(X: Matrix, labels: Ints) -> Floats:
    """For each row of (n_partitions, n) labels from 0, the share of variance in its clusters."""
    X, (count, n), k = product_scaling(X).place(X), labels.shape, int(labels.max()) + 1
    clusters = (labels + k * np.arange(count)[:, None]).T.ravel()
    members = sparse.csc_array(
        (np.ones(count * n), clusters, np.arange(n + 1) * count), (count * k, n)
    )
    between = _squared_norms(members @ X) / np.maximum(members.sum(axis=1), 1)
    squares = _squared_norms(X).sum()
    total = squares - np.square(X.sum(axis=0)).sum() / n
    within = np.maximum(squares - between.reshape(count, k).sum(axis=1), 0)
    return np.asarray(within / total if total > 0 else np.ones(count))
