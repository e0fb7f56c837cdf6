"""DIANA, divisive analysis (Kaufman and Rousseeuw), on any source of distances.

A cluster splits at the height of its diameter. The point that is farthest from the others on
average starts a splinter group, and points move over by one of two rules:

- ``"average"``: the point with the largest mean distance to the rest minus mean distance to the
  splinter group, as long as that is positive.
- ``"nearest"``: of the points that are no farther from the splinter group's nearest point than
  from the nearest remaining point, the nearest.

What is known of each point is carried from split to split, so a split reads only the rows of the
points that move, and a deep tree costs no more than a flat one.
"""

import heapq
from typing import NamedTuple

import numpy as np

from eac_widgets.core import metrics  # noqa: F401  (The kernel cache must notice its edits.)
from eac_widgets.core.arrays import Bools, Floats, Ints
from eac_widgets.core.distances import Source, fill_row
from eac_widgets.core.jit import kernel, subroutine
from eac_widgets.core.rows import DONE, STOP, nearest, new_row, watch
from eac_widgets.core.threads import Progress, no_progress

SPLINTER_RULES = ("average", "nearest")
# Sums are kept by subtraction. They are added up anew before rounding can grow to look like more
# than a tie.
_TIE, _MOST_SHRINKAGE = 1e-11, 1e3


class Division(NamedTuple):
    """The n - 1 splits, from the whole data down."""

    pairs: Ints  # (n - 1, 2) a point that stays and one that moves
    diameters: Floats
    moves: Ints  # the points of every splinter group, in the order in which they move
    spans: Ints  # (n - 1, 2) where each split's group starts and stops in ``moves``


class _Reader(NamedTuple):
    """Distances within a cluster. A small cluster's are copied, as the source's rows are long."""

    row: Floats  # (n,) a row of the source
    table: Floats  # the distances within the small cluster in hand
    slots: Ints  # (n,) each point's row in the table, or -1
    out: Floats  # (n,) the distances last read, one for each member


class _Known(NamedTuple):
    """For each point, within its cluster."""

    sums: Floats  # of the distances to the others
    closest: Floats  # the distance to the nearest
    reach: Floats  # the distance to the partner, and at least that to any point of lower rank
    partners: Ints
    ranks: Floats  # outlying points rank high, so no one's reach depends on those that leave first
    homes: Ints  # a name for the cluster


def divide(source: Source, splinter: str = "average", progress: Progress = no_progress) -> Division:
    n = source.n
    links, scores = np.empty((n - 1, 5), np.intp), np.empty((n - 1, 2))
    moves: list[Ints] = []

    def run(status: Ints) -> None:
        moves.append(_split_all(source, splinter == "nearest", links, scores, status))

    watch(run, n, progress)
    order = _widest_first(links[:, 4], scores)
    return Division(links[order, :2], scores[order, 0], moves[0], links[order, 2:4])


def _widest_first(parents: Ints, scores: Floats) -> Ints:
    """Order the splits by diameter. Among equals, the parts that lie farthest apart go first."""
    below: list[list[tuple[float, float, int]]] = [[] for _ in range(len(parents) + 1)]
    for split, (diameter, separation) in enumerate(scores.tolist()):
        below[parents[split]].append((-diameter, -separation, split))
    ready, order = below[-1], []
    while ready:
        order.append(heapq.heappop(ready)[2])
        for child in below[order[-1]]:
            heapq.heappush(ready, child)
    return np.array(order, np.intp)


@kernel
def _split_all(source: Source, by_nearest: bool, links: Ints, scores: Floats, status: Ints) -> Ints:
    """Split depth first, and return the moves.

    A row of ``links`` gets the split's pair, its span of the moves and the split above it. A row
    of ``scores`` gets the diameter and the mean distance between the two parts.
    """
    n = source.n
    small = min(n, max(1024, n // 10))
    reader = _Reader(np.empty(n), np.empty((small, small)), np.full(n, -1), np.empty(n))
    known = _Known(np.empty(n), np.empty(n), np.empty(n), np.arange(n), np.empty(n), np.full(n, -1))
    order, moves, pending = np.arange(n), [0][:0], [(0, n, -1, np.inf)]
    for split in range(n - 1):
        start, stop, parent, surveyed_at = pending.pop()
        members, diameter = order[start:stop], np.inf if parent < 0 else scores[parent, 0]
        if diameter > 0:
            if len(members) <= small and reader.slots[members[0]] < 0:
                _copy_distances(source, reader, members)
            if parent >= 0:
                diameter = min(diameter, _diameter(source, reader, known, members))
            if parent < 0 or 0 < len(members) * diameter < surveyed_at / _MOST_SHRINKAGE:
                diameter = min(diameter, _survey(source, reader, known, members, status))
                surveyed_at = len(members) * diameter

        first_move, middle, separation = len(moves), stop - 1, 0.0
        if diameter > 0:
            tie = _TIE * diameter
            moved, separation = _grow(
                source, reader, known, members, by_nearest, tie, moves, status
            )
            middle = start + _put_last(members, moved)
        else:
            moves.append(order[middle])
        if status[STOP]:
            break
        for i in range(middle, stop):
            known.homes[order[i]] = split
        links[split, 0], links[split, 1], links[split, 4] = order[start], order[middle], parent
        links[split, 2], links[split, 3], status[DONE] = first_move, len(moves), split
        scores[split, 0], scores[split, 1] = diameter, separation
        for low, high in ((start, middle), (middle, stop)):
            if high - low > 1:
                pending.append((low, high, split, surveyed_at))
    return np.array(moves)


@subroutine
def _copy_distances(source: Source, reader: _Reader, members: Ints) -> None:
    for slot in range(len(members)):
        distances, row = _read(source, reader, members, slot), reader.table[slot]
        for j in range(len(members)):
            row[j] = distances[j]
    for slot in range(len(members)):
        reader.slots[members[slot]] = slot


@subroutine
def _read(source: Source, reader: _Reader, members: Ints, member: int) -> Floats:
    """The distances from ``members[member]`` to each member."""
    point, slots, out = members[member], reader.slots, reader.out
    if slots[point] < 0:
        row = reader.row
        fill_row(source, point, row)
        for j in range(len(members)):
            out[j] = row[np.uintp(members[j])]
    else:
        row = reader.table[slots[point]]
        for j in range(len(members)):
            out[j] = row[np.uintp(slots[np.uintp(members[j])])]
    out[member] = 0
    return out


@subroutine
def _survey(source: Source, reader: _Reader, known: _Known, members: Ints, status: Ints) -> float:
    """Learn all that is kept of the members, and return their diameter."""
    m = len(members)
    sums, closest, reach, partners = np.zeros(m), np.full(m, np.inf), np.zeros(m), np.arange(m)
    for i in range(m):
        if status[STOP]:
            break
        distances, own = _read(source, reader, members, i), closest[i]
        # By columns, which vectorises, and gives the very numbers that ``_grow`` compares with.
        for j in range(m):
            distance = distances[j]
            sums[j] += distance
            closest[j] = distance if distance < closest[j] else closest[j]
            partners[j] = i if distance > reach[j] else partners[j]
            reach[j] = distance if distance > reach[j] else reach[j]
        closest[i] = own
    diameter = 0.0
    for j, point in enumerate(members):
        known.sums[point] = known.ranks[point] = sums[j]
        known.closest[point], known.reach[point] = closest[j], reach[j]
        known.partners[point], diameter = members[partners[j]], max(diameter, reach[j])
    return diameter


@subroutine
def _diameter(source: Source, reader: _Reader, known: _Known, members: Ints) -> float:
    """The largest reach. One whose partner has left is only a bound, and is measured if need be."""
    reach, ranks, partners, homes = known.reach, known.ranks, known.partners, known.homes
    diameter, home = 0.0, homes[members[0]]
    for point in members:
        if reach[point] > diameter and homes[partners[point]] == home:
            diameter = reach[point]
    for i, point in enumerate(members):
        if reach[point] > diameter:
            distances, rank = _read(source, reader, members, i), ranks[point]
            farthest, partner = 0.0, point
            for j in range(len(members)):
                if distances[j] > farthest and ranks[members[j]] <= rank:
                    farthest, partner = distances[j], members[j]
            reach[point], partners[point], diameter = farthest, partner, max(diameter, farthest)
    return diameter


@subroutine
def _grow(
    source: Source,
    reader: _Reader,
    known: _Known,
    members: Ints,
    by_nearest: bool,
    tie: float,
    moves: list[int],
    status: Ints,
) -> tuple[Bools, float]:
    """Grow the splinter group. Return who moved, and their mean distance to those who stay."""
    m = len(members)
    sums, closest, costs, moved = np.empty(m), np.empty(m), new_row(m), np.full(m, False)
    sum_to_group, least_to_group = np.zeros(m), np.full(m, np.inf)
    for j, point in enumerate(members):
        sums[j], closest[j] = known.sums[point], known.closest[point] * (1 + _TIE)
        costs[j] = -sums[j]

    mover, count = nearest(costs, tie * m), 0
    while not status[STOP]:
        moves.append(members[mover])
        distances, own = _read(source, reader, members, mover), least_to_group[mover]
        moved[mover], count = True, count + 1
        sums[mover] = closest[mover] = np.nan  # Which makes its cost NaN from now on.
        per_stayer, per_mover = 1 / (m - count - 1), 1 / count
        for j in range(m):
            total = sum_to_group[j] = sum_to_group[j] + distances[j]
            costs[j] = total * per_mover - (sums[j] - total) * per_stayer
        if by_nearest:  # No remaining point is nearer once the closest of all has moved.
            for j in range(m):
                least = distances[j] if distances[j] < least_to_group[j] else least_to_group[j]
                least_to_group[j], costs[j] = least, least if least <= closest[j] else np.nan
            least_to_group[mover] = own
        mover = nearest(costs, tie)
        if count == m - 1 or mover < 0 or (not by_nearest and costs[mover] >= -tie):
            break

    across = 0.0
    for j, point in enumerate(members):
        if moved[j]:
            known.sums[point], known.closest[point] = sum_to_group[j], least_to_group[j]
        else:
            known.sums[point], across = sums[j] - sum_to_group[j], across + sum_to_group[j]
    return moved, across / (count * (m - count))


@subroutine
def _put_last(members: Ints, moved: Bools) -> int:
    """Put the movers behind the others, each part in its old order. Return where they start."""
    movers, stayed = np.empty_like(members), 0
    for j in range(len(members)):
        if moved[j]:
            movers[j - stayed] = members[j]
        else:
            members[stayed], stayed = members[j], stayed + 1
    for j in range(stayed, len(members)):
        members[j] = movers[j - stayed]
    return stayed
