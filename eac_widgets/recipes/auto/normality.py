"""Whether points are a plain cloud: a Gaussian, or an even spread in a box, however stretched."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist
from scipy.special import ndtri

from eac_widgets._kernels.neighbours.nearest_rows import placed
from eac_widgets._support.arrays import Floats, Matrix

_FEWEST_ROWS, _MOST_ROWS, _MOST_FEATURES = 20, 1000, 50
_FINE_DETAIL, _MOST_ABNORMALITY = 6.0, 1.8
"""At that detail the test sees rings and stripes, and passes 99 in 100 plain clouds."""


def is_one_cloud(X: Matrix) -> bool:
    """Judged in the plane of the greatest spread, where k-means makes its first splits."""
    if sparse.issparse(X) or len(X) < _FEWEST_ROWS:
        return False
    X = placed(some_rows(X, _MOST_ROWS))
    spreads = X.std(axis=0)
    widest = np.argsort(-spreads)[: min(np.count_nonzero(spreads), _MOST_FEATURES)]
    if not len(widest):
        return False
    axes = whitened(X[:, widest])[:, :2]
    views = axes, _box_as_gaussian(axes), _box_as_gaussian(X[:, widest[:2]])
    return any(abnormality(view, _FINE_DETAIL) < _MOST_ABNORMALITY for view in views)


def abnormality(X: Floats, detail: float | None = None) -> float:
    """The BHEP statistic, the characteristic function's distance from a Gaussian's, over its mean.

    ``detail`` is the test's β². By default it looks at the overall shape.
    """
    Y = whitened(X)
    (n, d), b = Y.shape, detail or 2 / Y.shape[1] + 0.5
    pairs = 1 + 2 * np.exp(-b / 2 * pdist(Y, "sqeuclidean")).sum() / n
    singles = (1 + b) ** (-d / 2) * np.exp(-b / (2 + 2 * b) * np.square(Y).sum(axis=1)).sum()
    base = (1 + 2 * b) ** (-d / 2)
    expected = 1 - base * (1 + d * b / (1 + 2 * b) + d * (d + 2) * b**2 / (2 * (1 + 2 * b) ** 2))
    return float((pairs - 2 * singles + n * base) / expected)


def whitened(X: Floats) -> Floats:
    """The principal components, each with variance 1."""
    directions, sizes, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    components: Floats = directions[:, sizes >= 1e-9 * sizes[0]] * len(X) ** 0.5
    return components


def some_rows(X: Floats, most: int) -> Floats:
    return X if len(X) <= most else X[np.random.default_rng(0).choice(len(X), most, False)]


def _box_as_gaussian(X: Floats) -> Floats:
    shares = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    scores: Floats = ndtri((shares * (len(X) - 1) + 1) / (len(X) + 1))
    return scores
