"""The normalised cut of a graph into k parts, which stands in for the papers' METIS.

METIS makes parts of nearly equal size. A normalised cut only leans towards that. Its steps are
those of Ng, Jordan and Weiss (2002): the leading eigenvectors of D^-½ A D^-½, rows scaled to
length 1, and k-means. That starts from the rows that a pivoted QR picks, and so needs no seed.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.cluster.vq import vq
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets.rivals.hypergraph import NO_CLUSTER, one_hot

_MOST_FOR_LAPACK = 200
"""Past this size, Lanczos iteration is quicker."""
_MOST_FORMED = 1000
"""Up to this size, the clusters' side of a product is quicker to form than to apply in halves."""
_TOLERANCE = 1e-4
_ZERO = 1e-9
_MOST_ROUNDS = 30


def cut_graph(A: Matrix, k: int) -> Ints:
    """The part of each vertex, for sparse symmetric edge weights with a positive diagonal."""
    degrees = A @ np.ones(A.shape[0])
    scale = sparse.diags_array(degrees**-0.5)
    components = connected_components(A, connection="strong")[1]
    return _cut(degrees, components, partial(_leading, scale @ A @ scale), k)


def cut_product(F: Matrix, k: int) -> Ints:
    """The same for the graph A = Fᵀ F, which is never formed. Empty columns get NO_CLUSTER."""
    degrees = F.T @ (F @ np.ones(F.shape[1]))
    if not degrees.all():
        labels = np.full(len(degrees), NO_CLUSTER)
        labels[degrees > 0] = cut_product(F[:, degrees > 0], k)
        return labels
    G = sparse.csr_array((F.data * (degrees**-0.5)[F.indices], F.indices, F.indptr), F.shape)
    (m, n), Gt = G.shape, G.T

    def eigenvectors(known: Floats, count: int) -> Floats:
        if n <= m:
            return _leading(_product(Gt, G), known, count)
        # The transfer cut (Li, Wu and Chang, 2012): solve on the smaller side, and carry it over.
        small = G @ Gt if m <= _MOST_FORMED else _product(G, Gt)
        found = Gt @ _leading(small, G @ known, count)
        return np.asarray(found / np.linalg.norm(found, axis=0))

    starts = np.concatenate([np.zeros(n, F.indptr.dtype), F.indptr])
    bipartite = sparse.csr_array((F.data, F.indices, starts), (n + m, n + m))
    return _cut(degrees, connected_components(bipartite)[1][:n], eigenvectors, k)


def _cut(
    degrees: Floats, components: Ints, eigenvectors: Callable[[Floats, int], Floats], k: int
) -> Ints:
    """Each connected component has the eigenvalue 1. Lanczos would miss such repeats."""
    volumes = np.bincount(components, degrees)
    if len(volumes) >= k:
        return _share_out(np.bincount(components), k)[components]
    known = one_hot(components, len(volumes)) * np.sqrt(degrees / volumes[components])[:, None]
    return _kmeans(np.hstack([known, eigenvectors(known, k - len(volumes))]))


def _share_out(sizes: Ints, k: int) -> Ints:
    """Any grouping of whole components cuts no edge, so take a balanced one, as METIS would."""
    parts, loads = np.empty(len(sizes), np.intp), np.zeros(k)
    for component in np.argsort(-sizes, kind="stable"):
        parts[component] = lightest = loads.argmin()
        loads[lightest] += sizes[component]
    return parts


def _product(A: Matrix, B: Matrix) -> LinearOperator:
    def times(x: Floats) -> Floats:
        return np.asarray(A @ (B @ x))

    return LinearOperator((A.shape[0], B.shape[1]), times, matmat=times, dtype=float)


def _leading(M: Matrix, known: Floats, count: int) -> Floats:
    """Up to ``count`` eigenvectors after the ``known`` ones. Those of eigenvalue 0 say nothing."""
    size = len(known)
    if size <= max(_MOST_FOR_LAPACK, 4 * count):
        rest = (M.toarray() if sparse.issparse(M) else M @ np.eye(size)) - known @ known.T
        values, vectors = linalg.eigh(rest, subset_by_index=(max(size - count, 0), size - 1))
        if len(values) < min(count, size):  # LAPACK's search for a subset can fail among ties.
            values, vectors = (part[..., -count:] for part in np.linalg.eigh(rest))
    else:
        # Shifted by 1, since ARPACK's tolerance is relative and it cannot start on a zero matrix.
        rest = LinearOperator(M.shape, lambda x: x + M @ x - known @ (x @ known), dtype=float)
        start, basis = np.random.default_rng(0).standard_normal(size), 2 * count + 20
        values, vectors = eigsh(rest, count, which="LA", v0=start, ncv=basis, tol=_TOLERANCE)
        values -= 1
    return np.asarray(vectors[:, values > _ZERO])


def _kmeans(vectors: Floats) -> Ints:
    k = vectors.shape[1]
    pivots = linalg.qr(vectors.T, mode="r", pivoting=True, check_finite=False)[1][:k]
    points = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    labels: Ints = vq(points, points[pivots], check_finite=False)[0]
    ones, starts = np.ones(len(points)), np.arange(len(points) + 1)
    for _ in range(_MOST_ROUNDS):
        sums = sparse.csc_array((ones, labels, starts), (k, len(points))) @ points
        centres = sums / np.maximum(np.bincount(labels, minlength=k), 1)[:, None]
        nearest = vq(points, centres, check_finite=False)[0]
        if (nearest == labels).all() or not np.bincount(nearest, minlength=k).all():
            break
        labels = nearest
    return labels
