"""The members of an ensemble: how good each is, and how unlike the others."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eac_widgets._kernels.votes.labels import FIRST_CLUSTER
from eac_widgets._kernels.votes.listed import ListedVotes, membership
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.sampling import sample_rows

PEERS = 20
"""Diversity is measured against a sample of so many members."""


@dataclass(frozen=True, eq=False)
class Members:
    quality: Floats  # (n_partitions,) the ARI with the target
    diversity: Floats  # (n_partitions,) 1 − the mean ARI with the other members

    @property
    def best(self) -> int:
        return int(self.quality.argmax())

    @property
    def typical(self) -> int:
        """The member whose quality is nearest the mean."""
        return int(np.abs(self.quality - self.quality.mean()).argmin())


def members_of(listed: ListedVotes, target: Ints, progress: Progress = no_progress) -> Members:
    """``target`` has the true classes, or else the consensus. Its negative rows are not scored."""
    count = len(listed.shares)
    sums, peers = np.zeros(count), np.zeros(count)
    scorer, sample = _Scorer(listed), sample_rows(count, PEERS)
    for done, peer in enumerate(sample):
        progress("Comparing the members", done / len(sample))
        others = np.arange(count) != peer
        sums += others * scorer.aris(_noise_apart(listed.labels[:, peer]))
        peers += others
    return Members(scorer.aris(target), (peers - sums) / np.maximum(peers, 1))


def _noise_apart(labels: Ints) -> Ints:
    """Each noise row becomes a cluster of its own."""
    return np.where(labels == -1, max(labels.max(), 0) + np.cumsum(labels == -1), labels)


class _Scorer:
    """The ARIs of all members with one labelling, from one sparse product."""

    def __init__(self, listed: ListedVotes) -> None:
        self._groups = membership(listed)
        n_groups, count = self._groups.shape[0], len(listed.shares)
        member = np.repeat(np.arange(count), np.diff(listed.firsts))
        label = np.arange(n_groups) - listed.firsts[member] - FIRST_CLUSTER
        self._holding, self._joining = (
            sparse.csr_array((1.0 * wanted, (member, np.arange(n_groups))))
            for wanted in (label >= -1, label >= 0)
        )

    def aris(self, labels: Ints) -> Floats:
        """Over the rows that both hold. A member's noise is together with nobody."""
        rows = np.flatnonzero(labels >= 0)
        shape = len(labels), max(labels.max(), 0) + 1
        counts = self._groups @ sparse.csr_array((np.ones(len(rows)), (rows, labels[rows])), shape)
        held, sizes = self._holding @ counts, counts.sum(axis=1)
        n = held.sum(axis=1)
        pairs, in_labels = n * (n - 1), held.power(2).sum(axis=1) - n
        in_member = self._joining @ (sizes * (sizes - 1))
        in_both = self._joining @ (counts.power(2).sum(axis=1) - sizes)
        chance = in_member * in_labels / np.maximum(pairs, 1)
        room = (in_member + in_labels) / 2 - chance
        return np.asarray(np.divide(in_both - chance, room, out=1.0 * (pairs > 0), where=room > 0))
