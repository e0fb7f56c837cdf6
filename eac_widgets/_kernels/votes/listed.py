"""Votes of any weight, as the list of each cluster's members. It needs no n × n array."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets._kernels.jit import allocating_subroutine, kernel, read_only, subroutine
from eac_widgets._kernels.votes.labels import FIRST_CLUSTER, LEFT_OUT, NOISE
from eac_widgets._support.arrays import Floats, Ints, Matrix


class ListedVotes(NamedTuple):
    """``total · (1 − C)`` from the lists of each cluster's members, for votes of any weight.

    Label l of partition p is group ``firsts[p] + FIRST_CLUSTER + l``, so the rows that a
    partition leaves out, and its noise, are groups too.
    """

    n: int
    total: float  # the sum of the shares
    labels: Ints  # (n, n_partitions)
    firsts: Ints  # (n_partitions + 1,)
    starts: Ints  # (n_groups + 1,) where each group's rows start in `members`
    members: Ints
    shares: Floats  # (n_partitions,) each partition's weight
    votes: Floats  # (n_groups,) each cluster's weight

    def write_row(self, i: int, out: Floats) -> None:
        write_distances(self, self.labels[i], out)


class RunningVotes(NamedTuple):
    """The same where no row is left out, quicker if each row asked for is like the one before.

    ``out`` must be as the last call left it, since only the clusters that differ are exchanged.
    Sums of votes are exact, so the order does not change the distances.
    """

    n: int
    listed: ListedVotes
    last: Ints  # (n_partitions,) the labels of the row before, and at first LEFT_OUT

    def write_row(self, i: int, out: Floats) -> None:
        listed, last = self.listed, self.last
        labels, changes = listed.labels[i], 0
        for p in range(len(last)):
            changes += labels[p] != last[p]
        if 2 * changes > len(last):
            for j in range(self.n):
                out[j] = listed.total
            for p in range(len(last)):
                last[p] = NOISE
        for p in range(len(last)):
            if labels[p] != last[p]:
                _add_vote(listed, p, last[p], 1.0, out)
                _add_vote(listed, p, labels[p], -1.0, out)
                last[p] = labels[p]


def running_votes(listed: ListedVotes) -> RunningVotes:
    return RunningVotes(listed.n, listed, np.full(len(listed.shares), LEFT_OUT, np.int16))


@subroutine
def _add_vote(listed: ListedVotes, partition: int, label: int, sign: float, out: Floats) -> None:
    if label >= 0:
        group = listed.firsts[partition] + FIRST_CLUSTER + label
        vote = sign * listed.votes[group]
        for at in range(np.uintp(listed.starts[group]), np.uintp(listed.starts[group + 1])):
            out[listed.members[at]] += vote


@allocating_subroutine
def write_distances(listed: ListedVotes, labels: Ints, out: Floats) -> None:
    """The distances from a row that has these labels, one for each partition."""
    n, total, _, firsts, starts, members, shares, _ = listed
    present, gaps = 0.0, 0
    for j in range(n):
        out[j] = total
    for p in range(len(labels)):
        _add_vote(listed, p, labels[p], -1.0, out)
        present += shares[p] * (labels[p] != LEFT_OUT)
        gaps += starts[firsts[p] + 1] - starts[firsts[p]]
    if gaps or present < total:
        held = np.empty(n)
        for j in range(n):
            held[j] = present
        for p in range(len(labels)):
            if labels[p] != LEFT_OUT:
                share = shares[p]
                for j in members[starts[firsts[p]] : starts[firsts[p] + 1]]:
                    held[j] -= share
        for j in range(n):
            out[j] = total * (1 - (total - out[j]) / held[j]) if held[j] else total


def membership(listed: ListedVotes, start: int = 0, stop: int | None = None) -> Matrix:
    """(n_groups, n) sparse ones where a group holds a row, for the groups from start to stop."""
    starts = listed.starts[start : None if stop is None else stop + 1]
    members = listed.members[starts[0] : starts[-1]]
    shape = len(starts) - 1, listed.n
    return sparse.csr_array((np.ones(len(members)), members, starts - starts[0]), shape)


def cluster_votes(listed: ListedVotes) -> Floats:
    """(n_groups,) each group's vote, with 0 for noise and rows left out, which join nobody."""
    votes = listed.votes.copy()
    for no_cluster in range(FIRST_CLUSTER):
        votes[listed.firsts[:-1] + no_cluster] = 0
    return votes


def only_rows(listed: ListedVotes, rows: Ints) -> ListedVotes:
    """The same votes, at the same weights, among some of the rows."""
    starts, members = list_members(labels := listed.labels[rows], listed.firsts)
    return listed._replace(n=len(rows), labels=labels, starts=starts, members=members)


def list_members(labels: Ints, firsts: Ints) -> tuple[Ints, Ints]:
    """Where each group starts among the members, and those: the rows, sorted by their groups."""
    starts, members = np.zeros(firsts[-1] + 2, np.intp), np.empty(labels.size, np.uint16)
    _counting_sort(read_only(labels, np.int16), firsts, starts, members)
    return starts[:-1], members


@kernel
def _counting_sort(labels: Ints, firsts: Ints, starts: Ints, members: Ints) -> None:
    n, n_partitions = labels.shape
    for row in range(n):
        for p in range(n_partitions):
            starts[firsts[p] + FIRST_CLUSTER + labels[row, p] + 2] += 1
    for group in range(1, len(starts)):
        starts[group] += starts[group - 1]
    for row in range(n):
        for p in range(n_partitions):
            slot = firsts[p] + FIRST_CLUSTER + labels[row, p] + 1
            members[starts[slot]] = row
            starts[slot] += 1


def pairs_joined(partitions: Ints) -> Floats:
    """(n_partitions,) the share of the pairs of rows that it holds which each puts together."""
    shares, sizes = np.zeros(partitions.shape[1]), np.zeros(2**15 + FIRST_CLUSTER, np.intp)
    _sum_squared_shares(read_only(partitions.T, np.int16), shares, sizes)
    return shares


@kernel
def _sum_squared_shares(labels: Ints, shares: Floats, sizes: Ints) -> None:
    n_partitions, n = labels.shape
    for p in range(n_partitions):
        for row in range(n):
            sizes[FIRST_CLUSTER + labels[p, row]] += 1
        held, sizes[0], sizes[1] = n - sizes[FIRST_CLUSTER + LEFT_OUT], 0, 0
        for row in range(n):
            group = FIRST_CLUSTER + labels[p, row]
            share, sizes[group] = sizes[group] / max(held, 1), 0
            shares[p] += share * share
