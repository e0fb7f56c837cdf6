"""How far to trust each assignment: whether a walk along the votes stays in the cluster."""

import numpy as np
from scipy import sparse

from eac_widgets._kernels.votes.listed import ListedVotes, cluster_votes, membership
from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.checks import check_integer

STEPS = 4
"""One step sees only the rows on a border. A few also see a lobe that hangs on by little."""
_MOST_COLUMNS = 32


def confidence(listed: ListedVotes, labels: Ints) -> Floats:
    """From 0 to 1 for each leaf. NaN for one that is alone in its cluster, and so has no pairs.

    A step picks a partition, by the weight of its vote, and then another leaf of the same
    cluster there. The chance that a walk ends in a final cluster is divided by that cluster's
    votes, since a large one attracts any walk. The confidence is the own cluster's share.
    """
    n, mates = listed.n, np.diff(listed.starts) - 1
    votes = np.where(mates > 0, cluster_votes(listed) / np.maximum(mates, 1), 0)
    groups = membership(listed)
    with_itself = groups.T @ votes
    degrees = groups.T @ (votes * mates)
    degrees[degrees == 0] = np.inf  # No walk leaves or reaches a leaf that shares no vote.

    # Past so many clusters, some share a column: few of those that do are neighbours.
    leaves, columns = np.arange(n), labels % _MOST_COLUMNS
    volumes = np.bincount(labels, np.where(degrees < np.inf, degrees, 0))
    chances = np.zeros((n, columns.max() + 1))
    paired = np.bincount(labels)[labels] > 1
    chances[leaves, columns] = paired / np.where(volumes > 0, volumes, np.inf)[labels]
    for _ in range(STEPS):
        shared = groups.T @ (votes[:, None] * (groups @ chances)) - with_itself[:, None] * chances
        chances = np.maximum(shared, 0) / degrees[:, None]
    totals = chances.sum(axis=1)
    shares = np.divide(chances[leaves, columns], totals, out=np.zeros(n), where=totals > 0)
    return np.where(paired, shares, np.nan)


def mean_coassociation(listed: ListedVotes, labels: Ints, counted: Bools) -> Floats:
    """Each leaf's mean co-association with the ``counted`` leaves of its own cluster."""
    rows, groups = np.flatnonzero(counted), membership(listed)
    shares = 1 / np.bincount(labels[rows])[labels[rows]]
    members = sparse.csr_array((shares, (rows, labels[rows])), (listed.n, labels.max() + 1))
    shared = groups.T @ ((groups @ members) * cluster_votes(listed)[:, None]).tocsr()
    return np.asarray(shared.tocsr()[np.arange(listed.n), labels] / listed.total)


def least_confident(confidences: Floats, count: int) -> Ints:
    """The positions of the lowest, lowest first. NaN comes last."""
    return np.argsort(confidences, kind="stable")[: check_integer("count", count, 0)]
