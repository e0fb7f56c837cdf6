"""Second thoughts on single rows. A tree never undoes a merge, so its borders are ragged."""

import numpy as np
from scipy import sparse

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets.recipes.auto.links import volumes_of

STRAY = -1
"""The label of a row that is in no cluster yet."""
_ROUNDS, _STEPS, _FLAT_ROUNDS = 3, 4, 10
MOST_CLUSTERS = 100
"""Settling takes time in proportion to k, and a finer cut has no gaps to settle in."""
FLAT_FEATURES = range(4, 257)
"""With fewer features the links trace a border well. With more, a covariance is slow to use."""
_SHRINKAGE = 0.5  # Towards the diagonal: correlations within clusters are estimated roughly.
_LEAST_SHARE = 0.02


def adopt_strays(labels: Ints, links: Matrix, points: Matrix | None) -> Ints:
    """Give each stray the cluster that it has most links to, or else that of its nearest row."""
    labels, strays = labels.copy(), np.flatnonzero(labels == STRAY)
    if not len(strays):
        return labels
    held = np.flatnonzero(labels != STRAY)
    members = sparse.csr_array(
        (np.ones(len(held)), (held, labels[held])), (len(labels), labels.max() + 1)
    )
    pull = (links[strays] @ members).toarray()
    labels[strays] = pull.argmax(axis=1)
    if len(lost := strays[~pull.any(axis=1)]) and points is not None:
        labels[lost] = labels[held[nearest_points(points[held], points[lost], 1)[0]]]
    return labels


def settle(labels: Ints, links: Matrix) -> Ints:
    """Move each row to the cluster where a short random walk on the links most likely ends.

    The chances are divided by the root of the cluster's volume, as in spectral clustering, so
    that a large cluster does not wear a small one away.
    """
    degrees, k = volumes_of(links), int(labels.max()) + 1
    for _ in range(_ROUNDS):
        chances = np.eye(-(-k // simd.WIDTH) * simd.WIDTH, dtype=np.float32)[labels]
        for step in range(_STEPS):
            chances = _walk(links.indptr, links.indices, links.data, degrees, chances)
            if step == 0 and np.count_nonzero(chances) == len(labels):  # No clusters touch.
                return labels
        moved = (chances[:, :k] / np.sqrt(np.bincount(labels, degrees))).argmax(axis=1)
        if not _is_progress(labels, moved):
            break
        labels = moved
    return labels


@kernel
def _walk(starts: Ints, columns: Ints, weights: Floats, degrees: Floats, chances: Floats) -> Floats:
    """``links @ chances / degrees``, for whole vectors of columns. SciPy's is 3 times slower."""
    out, width = np.empty_like(chances), chances.shape[1]
    zero = simd.fill(chances, 0)
    for i in range(len(chances)):
        for first in range(0, width, simd.WIDTH):
            total = zero
            for link in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
                theirs = simd.load(chances, columns[link] * width + first)
                total = simd.add_product(total, simd.fill(chances, weights[link]), theirs)
            scale = simd.fill(chances, 1 / degrees[i])
            simd.store(out, i * width + first, simd.add_product(zero, scale, total))
    return out


def flatten(labels: Ints, links: Matrix, points: Matrix | None) -> Ints:
    """Redraw the borders between touching clusters as planes, by linear discriminants.

    With many features, the nearest neighbours of a row in a loose cluster tend to lie in a tight
    one, or to be decided by the feature with the largest unit. A plane is blind to both. A row
    can move only to a cluster that holds a share of its links.
    """
    if points is None or not takes_planes(points):
        return labels
    for _ in range(_FLAT_ROUNDS):
        moved = by_planes(points, labels, points, links @ _members(labels))
        if not _is_progress(labels, moved):
            break
        labels = moved
    return labels


def takes_planes(points: Matrix) -> bool:
    if sparse.issparse(points):
        return False
    d = int(np.count_nonzero(np.ptp(points, axis=0)))
    return d in FLAT_FEATURES and len(points) >= 5 * d


def by_planes(points: Floats, labels: Ints, rows: Floats, pull: Floats) -> Ints:
    """Place ``rows``, whose links to each cluster are ``pull``, by the points' discriminants."""
    low, spans = points.min(axis=0), np.ptp(points, axis=0).astype(float)
    X, rows = ((part - low)[:, spans > 0] / spans[spans > 0] for part in (points, rows))
    members = _members(labels)
    means = members.T @ X / members.sum(axis=0)[:, None]
    residuals = X - means[labels]
    covariance = residuals.T @ residuals / len(X)
    spread = covariance.diagonal() + 1e-6 * X.var(axis=0)
    covariance = (1 - _SHRINKAGE) * covariance + _SHRINKAGE * np.diag(spread)
    normals = np.linalg.solve(covariance, means.T)
    fits = rows @ normals - (means.T * normals).sum(axis=0) / 2
    within_reach = pull >= np.minimum(_LEAST_SHARE * pull.sum(axis=1), pull.max(axis=1))[:, None]
    chosen: Ints = np.where(within_reach, fits, -np.inf).argmax(axis=1)
    return chosen


def _members(labels: Ints) -> Floats:
    return np.eye(labels.max() + 1, dtype=np.float32)[labels]


def _is_progress(labels: Ints, moved: Ints) -> bool:
    """Whether some row moves, and every cluster keeps some of its own."""
    stay = labels == moved
    return not stay.all() and len(np.unique(labels[stay])) == labels.max() + 1
