"""Whether new rows lie where the fitted ones do. Votes cannot tell: k-means takes in any row."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._kernels.neighbours.nearest_rows import first_copies, nearest_neighbours
from eac_widgets._support.arrays import Floats, Ints, Matrix

_USUAL = 0.95


def closeness(X: Matrix, residuals: Floats, points: Matrix, labels: Ints) -> Floats:
    """(n_rows,) 1 within reach of the nearest of ``points``, then exp(−(distance / reach − 1)²).

    A cluster's reach is the distance within which 95% of its points have another point. A row's
    residual adds to its distance at a right angle.
    """
    if sparse.issparse(X) or sparse.issparse(points):
        points, X = sparse.csr_array(points), sparse.csr_array(X)
    distinct = np.unique(first_copies(points))  # Copies, as of ratings, would leave no reach.
    points, labels = points[distinct], labels[distinct]
    neighbours = nearest_neighbours(points, 1)[0][:, 0] if len(distinct) > 1 else [0]
    spacings, reaches = row_norms(points - points[neighbours]), np.zeros(labels.max() + 1)
    for label in np.unique(labels):
        reaches[label] = np.quantile(spacings[labels == label], _USUAL, method="lower")
    nearest = nearest_points(points, X)[0]
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        distances = np.hypot(row_norms(X - points[nearest]), residuals)
        beyond = np.fmax(distances / reaches[labels[nearest]] - 1, 0)
        return np.asarray(np.exp(-(beyond**2)))
