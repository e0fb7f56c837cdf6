"""A picture of a co-association, for partitions that came without their data."""

import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall
from scipy.spatial.distance import cdist

from eac_widgets._support.arrays import Floats
from eac_widgets._support.sampling import sample_rows
from eac_widgets.core.coassociation import Coassociation

_LANDMARKS = 300
_NEIGHBOURS = 4
_JITTER = 0.012


def embed(evidence: Coassociation) -> Floats:
    """(n_leaves, 2) positions, near each other where C is high. The same every time.

    A sample is laid out by stress scaling on shortest paths through (1 − C)², and every other leaf
    goes among those it shares most votes with. A slight jitter parts leaves with equal votes.
    """
    n, random = len(evidence), np.random.default_rng(0)
    landmarks = sample_rows(n, _LANDMARKS)
    C = evidence.block(landmarks).T
    places = _scale(_path_lengths(C[landmarks]), random)
    radius = np.linalg.norm(places, axis=1).max() if n > 1 else 1.0

    count = min(_NEIGHBOURS, len(landmarks))
    nearest = np.argpartition(C, -count, axis=1)[:, -count:]
    strongest = np.take_along_axis(C, nearest, axis=1)
    top = strongest.max(axis=1, keepdims=True)
    joined = top[:, 0] > 0
    pulls = (strongest[joined] / top[joined]) ** 8
    xy = np.empty((n, 2))
    xy[joined] = np.einsum("ij,ijk->ik", pulls, places[nearest[joined]]) / pulls.sum(1)[:, None]
    # Leaves that share no vote with any landmark go around the rest, equal ones together.
    _, kinds = np.unique(evidence.partitions[~joined], axis=0, return_inverse=True)
    angles = 2 * np.pi * kinds.ravel() / (kinds.max(initial=0) + 1)
    xy[~joined] = 1.15 * radius * np.column_stack([np.cos(angles), np.sin(angles)])
    xy[landmarks] = places
    jittered: Floats = xy + _JITTER * max(radius, 0.5) * random.standard_normal(xy.shape)
    return jittered


def _path_lengths(C: Floats) -> Floats:
    """1 − C is 1 for all far pairs. Paths through pairs that share votes tell them apart."""
    graph = csgraph_from_dense(np.where(C > 0, (1 - C) ** 2, np.inf), null_value=np.inf)
    lengths = floyd_warshall(graph)
    reachable = np.isfinite(lengths)
    paths: Floats = np.where(reachable, lengths, max(1, lengths[reachable].max()))
    return paths


def _scale(distances: Floats, random: np.random.Generator) -> Floats:
    """Classical scaling, and then Guttman's steps, which lower the stress."""
    n = len(distances)
    inner = distances**2 - (distances**2).mean(axis=0)
    values, vectors = np.linalg.eigh((inner.mean(axis=1)[:, None] - inner) / 2)
    # Classical scaling piles equally distant clusters on one spot, which no step would undo.
    xy: Floats = 1e-3 * random.standard_normal((n, 2))
    xy[:, : min(n, 2)] += (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    for _ in range(60):
        ratios = distances / np.maximum(cdist(xy, xy), 1e-9)
        xy = (ratios.sum(axis=1)[:, None] * xy - ratios @ xy) / n
    return xy
