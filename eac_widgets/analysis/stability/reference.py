"""Data without clusters that spreads as given data does, to judge a statistic against."""

import numpy as np
from scipy import sparse

from eac_widgets._kernels.products import product_scaling
from eac_widgets._support.arrays import Floats, Matrix


def principal_spreads(X: Matrix) -> Floats:
    """The standard deviations along the principal axes, in some unit, without those that are 0."""
    X = product_scaling(X).place(X)
    n, d = X.shape
    if sparse.issparse(X) or d > n:
        gram = X @ X.T
        gram = gram.toarray() if sparse.issparse(gram) else gram
        gram -= gram.mean(axis=0)
        variances = np.linalg.eigvalsh(gram - gram.mean(axis=1)[:, None])
    else:
        variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(X.T)))
    kept = variances[variances > 1e-12 * variances.max()]
    return np.sqrt(kept[::-1]) if len(kept) else np.zeros(1)


def structureless(spreads: Floats, n: int, uniform: bool, random: np.random.Generator) -> Floats:
    """n points in a box or from one Gaussian, whose sides or axes are in these proportions."""
    shape = n, len(spreads)
    return (random.uniform(-1, 1, shape) if uniform else random.standard_normal(shape)) * spreads
