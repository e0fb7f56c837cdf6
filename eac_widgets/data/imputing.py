"""Filling gaps from the nearest row. A mean would put points between clusters, and join them."""

import numpy as np
from sklearn.metrics.pairwise import nan_euclidean_distances

from eac_widgets._support.arrays import Floats

_DONORS = (200, 5_000)
"""Among how many rows the nearest is sought: fewer, the more gaps there are."""
_COMPARISONS = 10_000_000


class NearestRowImputer:
    """One-nearest-neighbour imputation from a fixed sample of the rows of ``X``.

    Distances are measured on (X − centre) ÷ spread. scikit-learn's ``KNNImputer`` gives the same
    values, but compares every gap with every row.
    """

    def __init__(self, X: Floats, centre: Floats, spread: Floats) -> None:
        gaps = np.isnan(X)
        count = int(np.clip(_COMPARISONS // max(gaps.any(axis=1).sum(), 1), *_DONORS))
        self._donors = X[np.random.default_rng(0).permutation(len(X))[:count]]
        self._centre, self._spread = centre, spread
        self._medians = {
            j: np.nanmedian(X[:, j]) for j in np.flatnonzero(np.isnan(self._donors).all(axis=0))
        }

    def fill(self, X: Floats) -> None:
        """Replace each NaN in place."""
        gaps = np.isnan(X)
        if not len(needy := np.flatnonzero(gaps.any(axis=1))):
            return
        donors = (self._donors - self._centre) / self._spread
        for rows in np.array_split(needy, len(needy) // 1000 + 1):
            standard = (X[rows] - self._centre) / self._spread
            distances = nan_euclidean_distances(standard, donors, squared=True)
            distances[np.isnan(distances)] = np.inf
            for j in np.flatnonzero(gaps[rows].any(axis=0)):
                lacking, able = gaps[rows, j], np.flatnonzero(~np.isnan(donors[:, j]))
                X[rows[lacking], j] = (
                    self._donors[able[distances[lacking][:, able].argmin(axis=1)], j]
                    if len(able)
                    else self._medians[j]
                )
