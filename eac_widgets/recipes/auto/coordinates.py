"""The coordinates that the default recipe clusters in."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd

from eac_widgets._kernels.neighbours.nearest_rows import first_copies
from eac_widgets._kernels.products import product_scaling
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.work import Work
from eac_widgets.core.gaps import least_size

FINE_COMPONENTS, COARSE_COMPONENTS = 50, 20


def fine_coordinates_of(X: Matrix, work: Work) -> Floats:
    return work.memo("fine coordinates", None, lambda: fine_coordinates(X))


def fine_coordinates(X: Matrix) -> Floats:
    """The features that vary or, where those are very many, their leading components."""
    if len(columns := varying_columns(X)) < X.shape[1]:
        X = X[:, columns]
    if X.shape[1] <= FINE_COMPONENTS:
        return np.asarray(X.toarray() if sparse.issparse(X) else X)
    return principal_components(X, FINE_COMPONENTS)[first_copies(X)]  # Equal rows stay equal.


def coarse_coordinates(points: Floats) -> Floats:
    """Centred, few enough to estimate a covariance in, and not steered by strays."""
    return principal_components(without_strays(points), COARSE_COMPONENTS)


def without_strays(points: Floats) -> Floats:
    """With each feature's outermost values, too few to be a group, pulled in to the next."""
    ends, strays = np.sort(points, axis=0), least_size(len(points)) - 1
    return np.clip(points, ends[strays], ends[-1 - strays])


def varying_columns(X: Matrix) -> Ints:
    """The columns that are not constant, or else the first."""
    varies = X.max(axis=0) > X.min(axis=0)
    columns = np.flatnonzero(varies.toarray() if sparse.issparse(X) else varies)
    return columns if len(columns) else np.zeros(1, np.intp)


def principal_components(X: Matrix, most: int) -> Floats:
    """(n, up to ``most``) in some unit, without those along which the rows do not spread."""
    X, (n, d) = product_scaling(X).place(X), X.shape
    if sparse.issparse(X) and min(n, d) > most + 1:
        scores = PCA(most, svd_solver="arpack", random_state=0).fit_transform(X)
    else:
        X = X.toarray() if sparse.issparse(X) else X
        X -= X.mean(axis=0)
        if d <= min(n, 1000):
            scores = X @ np.linalg.eigh(X.T @ X)[1][:, : -most - 1 : -1]
        else:
            scores = X @ randomized_svd(X, min(most, n), n_iter=3, random_state=0)[2].T
    spreads = scores.std(axis=0)
    return np.ascontiguousarray(scores[:, : max(1, np.count_nonzero(spreads > 1e-12 * spreads[0]))])
