"""The plainest case: Gaussian blobs that stand far apart.

Votes judge a gap by the points at its edges. In a small or a stretched blob, chance gaps look as
good as real ones, and a small blob looks like strays. Measured against each blob's own spread,
the answer is clear. So where the data is nothing but such blobs, no vote crosses between them
and they are the clusters. Any other data is left to the votes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import chdtri

from eac_widgets._kernels.linkage.point_sources import points_source
from eac_widgets._kernels.linkage.trees import link
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.normality import abnormality, some_rows, whitened
from eac_widgets.recipes.auto.robust import splits_of

LEAST_SEPARATION = 2.5
"""Between two means, over the sum of the two spreads. Halves of an even spread have 1.7."""
_DOUBT = 2
"""Over the rows of the smaller group, this is added: a few rows can huddle by chance."""
_MOST_FEATURES, _MOST_ROWS, _MOST_TESTED = 10, 2000, 250
_LONGEST_LIVED, _FINER_CUTS = 4, (3, 8, 15)
"""The cuts to try. Those at later splits serve where chance gaps are wider than the real ones."""
_MOST_STRAYS = 0.07
_STRAY_CHANCE, _FRINGE_CHANCE = 1e-4, 5e-3
"""Blobs are measured without their fringe, or each stray would widen the way for the next."""
_MOST_ABNORMALITY = 3.0


@dataclass(frozen=True, eq=False)
class Blobs:
    labels: Ints  # (n,) a stray has the blob that it is nearest to
    strays: Bools

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


class _Gaussians(NamedTuple):
    sizes: Ints
    means: Floats
    covariances: Floats

    def _squared_distances(self, X: Floats) -> Floats:
        offsets = X - self.means[:, None]
        squared: Floats = np.einsum(
            "gnd,gnd->gn", offsets @ np.linalg.inv(self.covariances), offsets
        )
        return squared

    def misfit(self, X: Floats) -> float:
        """Twice the negative log-likelihood, but for a constant, with a cap on a stray's share."""
        costs = self._squared_distances(X) + np.linalg.slogdet(self.covariances)[1][:, None]
        best = costs.min(axis=0)
        return float(np.minimum(best, np.median(best) + 20).sum())

    def place(self, X: Floats, chance: float) -> Blobs:
        """A stray is farther from every blob than one of its own rows is with that ``chance``."""
        squared = self._squared_distances(X)
        # A covariance from few rows is uncertain, so a row may be farther out.
        reach = chdtri(X.shape[1], chance) * (1 + 10 / self.sizes[:, None])
        return Blobs(squared.argmin(axis=0), (squared > reach).all(axis=0))


def find_blobs(X: Matrix) -> Blobs | None:
    """Two or more blobs that hold nearly all rows, if the data is that."""
    n, d = X.shape
    if sparse.issparse(X) or d > min(_MOST_FEATURES, n / 10):
        return None
    X = X - np.median(X, axis=0)
    spreads = X.std(axis=0)
    X = X[:, spreads > 1e-9 * spreads.max()] / max(spreads.max(), 1e-300)
    sample = some_rows(X, _MOST_ROWS)
    if (
        not X.size
        or len(np.unique(sample @ np.sqrt(np.arange(2, 2 + X.shape[1])))) < len(sample) / 2
    ):
        return None  # Repeated values have no spread to measure against.
    fits = [fit for groups in _first_guesses(sample) if (fit := _merge_until_apart(sample, groups))]
    most = max((len(fit.sizes) for fit in fits), default=0)
    if not most:
        return None
    fit = min((fit for fit in fits if len(fit.sizes) == most), key=lambda fit: fit.misfit(sample))
    found = fit.place(sample, _FRINGE_CHANCE)
    members = (sample[(found.labels == blob) & ~found.strays] for blob in range(most))
    plain = found.strays.mean() <= _MOST_STRAYS and all(map(_looks_gaussian, members))
    return fit.place(X, _STRAY_CHANCE) if plain else None


def _first_guesses(X: Floats) -> Iterator[Ints]:
    """Cuts of single linkage, on the data and on the data with any common stretch undone."""
    least = max(3, round(len(X) ** (1 / 3)))
    for view in (X, whitened(X)):
        tree = Tree(link(points_source(view), "single"))
        splits = splits_of(tree, least)
        heights = tree.levels[splits]
        drops = np.append(heights[1:], np.median(tree.levels)) / (heights + 1e-300)
        finer = [min(at, len(splits) - 1) for at in _FINER_CUTS if len(splits)]
        for merge in splits[sorted({*np.argsort(drops)[:_LONGEST_LIVED], *finer})]:
            labels = tree.labels(len(X) - merge)
            large = np.bincount(labels) >= least
            if large[labels].mean() > 0.7 and large.sum() > 1:
                yield _without_stragglers(view, np.where(large, large.cumsum() - 1, -1)[labels])


def _without_stragglers(X: Floats, groups: Ints) -> Ints:
    """Single linkage hangs strays on a group, and they would swell a small one's spread."""
    rows = np.flatnonzero(groups >= 0)
    own, sizes = groups[rows], np.bincount(groups[rows])
    for _ in range(2):
        weights = (groups == np.arange(len(sizes))[:, None]).astype(float)
        means = weights @ X / weights.sum(axis=1, keepdims=True)
        distances = np.linalg.norm(X[rows] - means[own], axis=1)
        medians = distances[np.lexsort((distances, own))][sizes.cumsum() - (sizes + 1) // 2]
        groups[rows] = np.where(distances > 3.5 * medians[own], -1, own)
    return groups


def _merge_until_apart(X: Floats, groups: Ints) -> _Gaussians | None:
    """Merge the groups that are not apart, also once every row has gone to its nearest."""
    rounds = 2
    while groups.max() > 0:
        fit = _fit(X, groups)
        doubt = _DOUBT / np.minimum.outer(fit.sizes, fit.sizes)
        close = _separations(fit) < LEAST_SEPARATION + doubt
        if close.sum() > len(close):
            firsts = np.linalg.matrix_power(close, len(close)).argmax(axis=1)
            groups = np.append(np.unique(firsts, return_inverse=True)[1], -1)[groups]
        elif rounds:
            placed = fit.place(X, _FRINGE_CHANCE)
            groups, rounds = np.where(placed.strays, -1, placed.labels), rounds - 1
            if np.bincount(groups[groups >= 0], minlength=len(fit.sizes)).min() < 3:
                return None
        else:
            return fit
    return None


def _fit(X: Floats, groups: Ints) -> _Gaussians:
    """Each covariance leans on the pooled one, which keeps a blob of three rows from being thin."""
    members, d = groups == np.arange(groups.max() + 1)[:, None], X.shape[1]
    sizes = members.sum(axis=1)
    means = members @ X / sizes[:, None]
    offsets = (X - means[:, None]) * members[:, :, None]
    scatters = offsets.transpose(0, 2, 1) @ offsets
    pooled = (scatters / (sizes - 1)[:, None, None]).mean(axis=0)
    pooled += np.eye(d) * (np.trace(pooled) / sizes.sum() / 4 + 1e-30)
    return _Gaussians(sizes, means, (scatters + (d + 1) * pooled) / (sizes + d)[:, None, None])


def _separations(fit: _Gaussians) -> Floats:
    """For each pair, along Fisher's discriminant."""
    steps = (fit.means[:, None] - fit.means)[..., None]
    axes = np.linalg.solve(fit.covariances[:, None] + fit.covariances, steps)
    spreads = np.sqrt((axes * (fit.covariances @ axes)).sum(axis=(2, 3)))
    separations: Floats = (axes * steps).sum(axis=(2, 3)) / (spreads + spreads.T + 1e-300)
    return separations


def _looks_gaussian(X: Floats) -> bool:
    return len(X) >= 3 and abnormality(some_rows(X, _MOST_TESTED)) < _MOST_ABNORMALITY
