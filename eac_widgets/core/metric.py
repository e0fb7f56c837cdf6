"""Every metric as Euclidean coordinates, so that the later stages know only one distance."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.preprocessing import normalize

from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import check_choice
from eac_widgets._support.sampling import sample_rows
from eac_widgets.core.distance_table import checked_distances

ANGULAR = ("cosine", "correlation", "spearman")
METRICS = ("euclidean", *ANGULAR, "precomputed")
_MOST_LANDMARKS = 1000
"""Classical scaling takes cubic time, so it sees this many rows and places the others."""
_MOST_CENTRED_CELLS = 250_000_000


@dataclass(frozen=True, eq=False)
class Space:
    """Gives coordinates to the fitted rows, and to new ones in the same way."""

    metric: str = "euclidean"

    def place(self, X: Matrix) -> Matrix:
        return directions(X, self.metric) if self.metric in ANGULAR else X

    def residuals(self, X: Matrix) -> Floats:
        """(n,) how far each row lies from its coordinates, in directions that they lack."""
        return np.zeros(X.shape[0])


def space_of(X: Matrix, metric: str) -> Space:
    check_choice("metric", metric, METRICS)
    return _classical_scaling(X) if metric == "precomputed" else Space(metric)


def directions(X: Matrix, metric: str) -> Matrix:
    """Rows of length 1. Half the squared distance between two is their distance in ``metric``."""
    if sparse.issparse(X) and metric != "cosine":
        if X.shape[0] * X.shape[1] > _MOST_CENTRED_CELLS:
            raise ValueError(
                f"metric={metric!r} centres each row, which would fill this sparse matrix of "
                f"{X.shape[0]:,} × {X.shape[1]:,}. Use 'cosine', or fewer features."
            )
        X = X.toarray()
    X = rankdata(X, axis=1) if metric == "spearman" else X.astype(np.float64, copy=False)
    if sparse.issparse(X):
        X = sparse.csr_array(X)
        sizes = abs(X).max(axis=1).toarray().ravel()
    else:
        X = X if metric == "cosine" else X / 2 - X[:, :1] / 2  # A constant row becomes exactly 0.
        sizes = np.abs(X).max(axis=1)
    if not sizes.all():
        fault = "all zeros, so it has no direction" if metric == "cosine" else "constant"
        raise ValueError(
            f"The {metric} distance is undefined for row {sizes.argmin()}: it is {fault}. "
            "Drop it, or use another metric."
        )
    X = X / sizes[:, None]  # Squares can then neither overflow nor vanish.
    return normalize(X if metric == "cosine" else X - X.mean(axis=1, keepdims=True), copy=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Scaling(Space):
    """Places a row by its distances to the landmarks, with Gower's formula for adding a point."""

    landmarks: Ints
    unit: float  # The largest distance. In this unit, squares neither overflow nor vanish.
    mean_squares: Floats  # (n_landmarks,) of each one's distances to all
    axes: Floats  # (n_landmarks, d) each eigenvector ÷ the root of its eigenvalue

    def place(self, X: Matrix) -> Floats:
        return self.unit * self._placed(self._squares(X))

    def residuals(self, X: Matrix) -> Floats:
        squares = self._squares(X)
        from_centre = squares.mean(axis=1) - self.mean_squares.mean() / 2
        unplaced: Floats = from_centre - (self._placed(squares) ** 2).sum(axis=1)
        return np.asarray(self.unit * np.sqrt(unplaced.clip(0)))

    def _squares(self, D: Matrix) -> Floats:
        _refuse_sparse(D)
        if (-1e-3 * self.unit > D).any():
            row, column = np.unravel_index(D.argmin(), D.shape)
            raise ValueError(f"The distance in row {row}, column {column} is negative.")
        return np.square(np.asarray(D[:, self.landmarks], np.float64) / self.unit)

    def _placed(self, squares: Floats) -> Floats:
        products = (self.mean_squares - squares) / 2
        return np.asarray((products - products.mean(axis=1, keepdims=True)) @ self.axes)


def _classical_scaling(D: Matrix) -> _Scaling:
    """The eigenvectors of −D² / 2, centred in its rows and its columns."""
    _refuse_sparse(D)
    D = checked_distances(D)
    landmarks = sample_rows(len(D), _MOST_LANDMARKS)
    unit = float(D.max()) or 1.0
    squares = np.square(D[np.ix_(landmarks, landmarks)] / unit)
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    # Negative eigenvalues show how far the distances are from Euclidean. Positive ones as small
    # are noise, which the division would magnify in new rows.
    noise = np.clip(-2 * values[0], 1e-13 * values[-1], 1e-2 * values[-1])
    kept = np.flatnonzero(values > noise)[::-1]
    axes = vectors[:, kept] / np.sqrt(values[kept]) if len(kept) else np.zeros((len(means), 1))
    return _Scaling("precomputed", landmarks=landmarks, unit=unit, mean_squares=means, axes=axes)


def _refuse_sparse(D: Matrix) -> None:
    if sparse.issparse(D):
        raise ValueError("metric='precomputed' needs every distance, so not a sparse matrix.")
