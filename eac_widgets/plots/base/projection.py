"""Two coordinates for each row, to draw data of any number of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

from eac_widgets._support.arrays import Floats
from eac_widgets._support.words import shorten
from eac_widgets.plots.base.geometry import thin

_MOST_FITTED = 20_000
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Projection:
    xy: Floats  # (n, 2)
    xlabel: str
    ylabel: str
    to_scale: bool = True  # Whether a unit is as long on both axes.

    def __len__(self) -> int:
        return len(self.xy)


def project(
    X: Any, names: Sequence[str] | None = None, columns: tuple[int, int] | None = None
) -> Projection:
    """The two given ``columns``, else all there are, else the first two principal components."""
    if isinstance(X, Projection):
        return X
    names = [str(name) for name in getattr(X, "columns", ())] if names is None else names
    X = X.tocsr() if sparse.issparse(X) else np.asarray(X, dtype=float)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"The data must have rows and columns; got the shape {X.shape}.")
    n, d = X.shape
    if columns is None and d > 2 and n > 2:
        return _principal_components(X)
    pair = list(columns or (0, min(1, d - 1)))
    xy = X[:, pair].toarray() if sparse.issparse(X) else X[:, pair]
    xlabel, ylabel = (shorten(names[i]) if len(names) else f"feature {i}" for i in pair)
    if d == 1:
        return Projection(np.column_stack([xy[:, 0], np.arange(n)]), xlabel, "row", False)
    return _projection(xy, xlabel, ylabel)


def _projection(xy: Floats, xlabel: str, ylabel: str) -> Projection:
    """To scale, unless that would flatten the points into a line."""
    low, high = np.sort(np.ptp(xy, axis=0))
    return Projection(xy, xlabel, ylabel, bool(high < 8 * low))


def _principal_components(X: Any) -> Projection:
    sample = X[thin(X.shape[0], _MOST_FITTED)]
    if not abs(sample.max(axis=0) - sample.min(axis=0)).max():
        return Projection(np.zeros((X.shape[0], 2)), "component 1", "component 2")
    if not sparse.issparse(X):  # The covariance solver loses precision far from the origin.
        X, sample = X - sample[0], sample - sample[0]
    pca = PCA(2, random_state=0).fit(sample)
    first, second = (
        f"component {i + 1} ({share:.0%})" for i, share in enumerate(pca.explained_variance_ratio_)
    )
    xy = pca.transform(X)
    if pca.explained_variance_ratio_[1] < _ROUNDING:  # Stretched, it would look like structure.
        return Projection(xy, first, second)
    return _projection(xy, first, second)
