"""Distances that a tree can be built on, handed to it one row at a time.

Each source is a named tuple whose ``write_row(i, out)`` puts the distances from point i into
``out[:n]``. Tree kernels call it through ``fill_row``, so each is written once for all sources,
and none needs an n × n array of floats.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numba import extending
from numba.extending import register_jitable

from eac_widgets.core.arrays import Floats, Ints

NOISE = -1
"""The label of a row that a partition holds, together with nobody."""
LEFT_OUT = -2
"""The label of a row that a partition does not hold."""
FIRST_CLUSTER = -LEFT_OUT


overload: Callable[..., Callable[[Any], Any]] = extending.overload


class Source(Protocol):
    @property
    def n(self) -> int: ...

    def write_row(self, i: int, out: Floats) -> None: ...


def fill_row(source: Source, i: int, out: Floats) -> None:
    source.write_row(i, out)


@overload(fill_row, jit_options={"error_model": "numpy"}, strict=False)
def _compile_fill_row(self: Any, i: Any, out: Any) -> Any:
    return self.instance_class.write_row


class CountedVotes(NamedTuple):
    """``total · (1 − C)`` from whole votes, so that equal co-associations stay exactly equal."""

    n: int
    total: int  # the number of partitions
    together: Ints  # (n, padded) partitions that join the pair
    held: Ints  # (n, padded) partitions that hold the pair; empty when all hold every pair

    def write_row(self, i: int, out: Floats) -> None:
        together, total = self.together[i], self.total
        if len(self.held):
            held = self.held[i]
            for j in range(self.n):
                out[j] = (total * (held[j] - together[j])) / held[j] if held[j] else total
        else:
            for j in range(self.n):
                out[j] = np.int32(total - np.int32(together[j]))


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


@register_jitable(error_model="numpy")  # type: ignore[untyped-decorator]
def write_distances(listed: ListedVotes, labels: Ints, out: Floats) -> None:
    """The distances from a row that has these labels, one for each partition."""
    n, total, _, firsts, starts, members, shares, votes = listed
    present, gaps = 0.0, 0
    out[:n] = total
    for p in range(len(labels)):
        if labels[p] >= 0:
            group = firsts[p] + FIRST_CLUSTER + labels[p]
            vote = votes[group]
            for j in members[starts[group] : starts[group + 1]]:
                out[j] -= vote
        present += shares[p] * (labels[p] != LEFT_OUT)
        gaps += starts[firsts[p] + 1] - starts[firsts[p]]
    if gaps or present < total:
        held = np.full(n, present)
        for p in range(len(labels)):
            if labels[p] != LEFT_OUT:
                share = shares[p]
                for j in members[starts[firsts[p]] : starts[firsts[p] + 1]]:
                    held[j] -= share
        for j in range(n):
            out[j] = total * (1 - (total - out[j]) / held[j]) if held[j] else total
