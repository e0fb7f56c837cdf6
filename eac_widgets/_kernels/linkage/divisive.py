"""DIANA, divisive analysis (Kaufman and Rousseeuw), on any source of distances.

A cluster splits at the height of its diameter. The point that is farthest from the others on
average starts a splinter group, and points move over by one of two rules:

- ``"average"``: the point with the largest mean distance to the rest minus mean distance to the
  splinter group, as long as that is positive.
- ``"nearest"``: of the points that are no farther from the splinter group's nearest point than
  from the nearest remaining point, the nearest.

What is known of each point is carried from split to split, so a split reads only the rows of one
part, and a deep tree costs no more than a flat one.
"""

import heapq
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, write_row
from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, nearest, new_row, padded, watch
from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.progress import Progress, no_progress

SPLINTER_RULES = ("average", "nearest")
# Sums are kept by subtraction. They are added up anew before rounding can grow to look like more
# than a tie.
_TIE, _MOST_SHRINKAGE = 1e-11, 1e3
_MOST_FOLLOWERS = 16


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
    places: Ints  # the position among the members in hand
    followers: Ints  # (n, _MOST_FOLLOWERS) the points whose nearest it is
    n_followers: Ints  # -1 if they are not listed


class _Scratch(NamedTuple):
    """For each member of the cluster in hand."""

    sums: Floats
    sum_to_side: Floats
    closest: Floats
    reach: Floats
    costs: Floats  # padded
    partners: Ints
    waiting: Ints
    followers: Ints
    movers: Ints  # the points that have moved, in their order
    moved: Bools
    called: Bools
    side: Bools


class _Splits(NamedTuple):
    """Those made, depth first, and the clusters that wait for theirs."""

    order: Ints  # (n,) the points, with each cluster's side by side
    links: Ints  # (n - 1, 4) a point that stays, one that moves, how many move, the split above
    scores: Floats  # (n - 1, 2) the diameter, and the mean distance between the two parts
    pending: Ints  # (n, 3) a stack of each cluster's start and stop in `order`, and the split above
    surveyed_at: Floats  # (n,) beside it, size × diameter when the sums were last added up
    depth: Ints  # (1,) of the stack


def divide(
    source: DistanceSource,
    splinter: str = "average",
    progress: Progress = no_progress,
    with_moves: bool = False,
) -> Division:
    """``moves`` and ``spans`` are filled only if asked for, as there can be n² / 2 moves."""
    n = source.n
    small = min(n, max(1024, n // 10))
    reader = _Reader(np.empty(n), np.empty((small, small)), np.full(n, -1), np.empty(n))
    known = _Known(
        sums=np.empty(n),
        closest=np.empty(n),
        reach=np.empty(n),
        partners=np.arange(n),
        ranks=np.empty(n),
        homes=np.full(n, -1),
        places=np.arange(n),
        followers=np.empty((n, _MOST_FOLLOWERS), np.intp),
        n_followers=np.full(n, -1),
    )
    scratch = _Scratch._make(
        [*np.empty((4, n)), new_row(n), *np.empty((4, n), np.intp), *np.empty((3, n), bool)]
    )
    links, scores = np.empty((n - 1, 4), np.intp), np.empty((n - 1, 2))
    pending, depth = np.tile([0, n, -1], (n, 1)), np.array([min(n - 1, 1)])
    splits = _Splits(np.arange(n), links, scores, pending, np.full(n, np.inf), depth)
    moves, room = [np.empty(0, np.intp)], np.empty(16 * n * with_moves, np.intp)
    by_nearest = splinter == "nearest" or None  # numba compiles only one side of a test for None.

    def run(status: Ints) -> None:
        while depth[0] and not status[STOP]:
            used = _split_on(source, reader, known, scratch, splits, by_nearest, room, status)
            moves.append(room[:used].copy())

    watch(run, n, progress)
    order, counts = _widest_first(links[:, 3], scores), links[:, 2] * with_moves
    spans = np.column_stack([counts.cumsum() - counts, counts.cumsum()])
    return Division(links[order, :2], scores[order, 0], np.concatenate(moves), spans[order])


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
def _split_on(
    source: DistanceSource,
    reader: _Reader,
    known: _Known,
    scratch: _Scratch,
    splits: _Splits,
    by_nearest: bool | None,
    moves: Ints,
    status: Ints,
) -> int:
    """Split until done or until ``moves``, unless empty, may overflow. Return how many it holds."""
    order, links, scores, pending, surveys, depth = splits
    used = 0
    while depth[0] and (len(moves) == 0 or used + len(order) <= len(moves)):
        split, top = status[DONE], depth[0] - 1
        start, stop, parent = pending[top, 0], pending[top, 1], pending[top, 2]
        members, surveyed_at = order[start:stop], surveys[top]
        diameter = np.inf if parent < 0 else scores[parent, 0]
        if diameter > 0:
            if len(members) <= len(reader.table) and reader.slots[members[0]] < 0:
                _copy_distances(source, reader, members)
            if parent >= 0:
                diameter = min(diameter, _diameter(source, reader, known, members))
            if parent < 0 or 0 < len(members) * diameter < surveyed_at / _MOST_SHRINKAGE:
                diameter = min(diameter, _survey(source, reader, known, scratch, members, status))
                surveyed_at = len(members) * diameter

        middle, separation = stop - 1, 0.0
        if diameter > 0:
            tie = _TIE * diameter
            first = _farthest_out(known.sums, members, scratch.costs, tie)
            if by_nearest is None:
                _grow_by_average(source, reader, known, scratch, members, first, tie, status)
            else:
                _grow_by_nearest(source, reader, known, scratch, members, first, tie, status)
            separation = _part_sums(known.sums, members, scratch.side, scratch.sum_to_side)
            middle = start + _put_last(members, scratch.moved, scratch.waiting)
        else:
            scratch.movers[0] = order[middle]
        if status[STOP]:
            break
        for i in range(stop - middle):
            known.homes[order[middle + i]] = split
            if len(moves):
                moves[used], used = scratch.movers[i], used + 1
        links[split, 0], links[split, 1] = order[start], order[middle]
        links[split, 2], links[split, 3] = stop - middle, parent
        scores[split, 0], scores[split, 1] = diameter, separation
        for low, high in ((start, middle), (middle, stop)):
            if high - low > 1:
                pending[top, 0], pending[top, 1], pending[top, 2] = low, high, split
                surveys[top], top = surveyed_at, top + 1
        status[DONE], depth[0] = split + 1, top
    return used


@subroutine
def _copy_distances(source: DistanceSource, reader: _Reader, members: Ints) -> None:
    for slot in range(len(members)):
        _read(source, reader, members, slot)
        distances, row = reader.out, reader.table[slot]
        for j in range(len(members)):
            row[j] = distances[j]
    for slot in range(len(members)):
        reader.slots[members[slot]] = slot


@subroutine
def _read(source: DistanceSource, reader: _Reader, members: Ints, member: int) -> None:
    """Put in ``reader.out`` the distances from ``members[member]`` to each member."""
    point, slots, out = members[member], reader.slots, reader.out
    if slots[point] < 0:
        row = reader.row
        write_row(source, point, row)
        for j in range(len(members)):
            out[j] = row[np.uintp(members[j])]
    else:
        row = reader.table[slots[point]]
        for j in range(len(members)):
            out[j] = row[np.uintp(slots[np.uintp(members[j])])]
    out[member] = 0


@subroutine
def _survey(
    source: DistanceSource,
    reader: _Reader,
    known: _Known,
    scratch: _Scratch,
    members: Ints,
    status: Ints,
) -> float:
    """Learn all that is kept of the members, and return their diameter."""
    m, distances = len(members), reader.out
    sums, closest, reach, partners = scratch.sums, scratch.closest, scratch.reach, scratch.partners
    for j in range(m):
        sums[j], closest[j], reach[j], partners[j] = 0, np.inf, 0, j
    for i in range(m):
        if status[STOP]:
            break
        _read(source, reader, members, i)
        own = closest[i]
        # By columns, which vectorises, and gives the very numbers that followers are found by.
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
def _diameter(source: DistanceSource, reader: _Reader, known: _Known, members: Ints) -> float:
    """The largest reach. One whose partner has left is only a bound, and is measured if need be."""
    reach, ranks, partners, homes = known.reach, known.ranks, known.partners, known.homes
    diameter, home = 0.0, homes[members[0]]
    for point in members:
        if reach[point] > diameter and homes[partners[point]] == home:
            diameter = reach[point]
    for i, point in enumerate(members):
        if reach[point] > diameter:
            _read(source, reader, members, i)
            distances, rank = reader.out, ranks[point]
            farthest, partner = 0.0, point
            for j in range(len(members)):
                if distances[j] > farthest and ranks[members[j]] <= rank:
                    farthest, partner = distances[j], members[j]
            reach[point], partners[point], diameter = farthest, partner, max(diameter, farthest)
    return diameter


@subroutine
def _farthest_out(sums: Floats, members: Ints, costs: Floats, tie: float) -> int:
    """The member that starts the splinter group."""
    m = len(members)
    for j in range(padded(m)):
        costs[j] = -sums[members[j]] if j < m else np.nan
    return nearest(costs[: padded(m)], tie * m)


@subroutine
def _grow_by_average(
    source: DistanceSource,
    reader: _Reader,
    known: _Known,
    scratch: _Scratch,
    members: Ints,
    mover: int,
    tie: float,
    status: Ints,
) -> None:
    """Grow the splinter group from one member.

    Leaves in ``scratch`` who moved, and each member's sum of distances to one side of the split.
    """
    m, distances, moved = len(members), reader.out, scratch.moved
    sums, sum_to_group, costs = scratch.sums, scratch.sum_to_side, scratch.costs[: padded(m)]
    for j in range(m):
        sums[j], sum_to_group[j], moved[j], scratch.side[j] = (
            known.sums[members[j]],
            0,
            False,
            False,
        )
    for count in range(1, m):
        scratch.movers[count - 1] = members[mover]
        _read(source, reader, members, mover)
        moved[mover] = scratch.side[mover] = True
        sums[mover] = np.nan  # Which makes its cost NaN from now on.
        per_stayer, per_mover = 1 / (m - count - 1), 1 / count
        for j in range(m):
            total = sum_to_group[j] = sum_to_group[j] + distances[j]
            costs[j] = total * per_mover - (sums[j] - total) * per_stayer
        mover = nearest(costs, tie)
        if status[STOP] or mover < 0 or costs[mover] >= -tie:
            break


@subroutine
def _grow_by_nearest(
    source: DistanceSource,
    reader: _Reader,
    known: _Known,
    scratch: _Scratch,
    members: Ints,
    first: int,
    tie: float,
    status: Ints,
) -> None:
    """The same by the other rule, under which a point follows its nearest neighbour.

    On evenly spaced points all but one move at every split, so a move must not read a row.
    """
    m, moved, called = len(members), scratch.moved, scratch.called
    waiting, followers, smaller = scratch.waiting, scratch.followers, scratch.side
    distances, sum_to_smaller = reader.out, scratch.sum_to_side
    for j in range(m):
        known.places[members[j]], moved[j], called[j], sum_to_smaller[j] = j, False, False, 0
    waiting[0], called[first], n_waiting, count = first, True, 1, 0
    while n_waiting and count < m - 1 and not status[STOP]:
        at = _next_to_move(known.closest, members, waiting[:n_waiting], tie)
        mover, waiting[at], n_waiting = waiting[at], waiting[n_waiting - 1], n_waiting - 1
        scratch.movers[count] = members[mover]
        moved[mover], count = True, count + 1
        for j in followers[: _list_followers(source, reader, known, members, mover, followers)]:
            if not called[j]:
                waiting[n_waiting], called[j], n_waiting = j, True, n_waiting + 1
    if count > 1:  # Only the first to move can have left its nearest neighbour behind.
        _find_neighbour(source, reader, known, members, first, moved)

    for i in range(m):
        smaller[i] = moved[i] == (2 * count <= m)
        if smaller[i] and not status[STOP]:
            _read(source, reader, members, i)
            for j in range(m):
                sum_to_smaller[j] += distances[j]


@subroutine
def _next_to_move(closest: Floats, members: Ints, waiting: Ints, tie: float) -> int:
    """Where the nearest of the waiting members stands among them; of equals, the first member."""
    least, best, first = np.inf, 0, len(members)
    for j in waiting:
        least = min(least, closest[members[j]])
    for at, j in enumerate(waiting):
        if j < first and closest[members[j]] <= least + tie:
            best, first = at, j
    return best


@subroutine
def _list_followers(
    source: DistanceSource, reader: _Reader, known: _Known, members: Ints, leader: int, out: Ints
) -> int:
    """List in ``out`` the members that have no nearer neighbour than ``leader``, and count them."""
    point, count = members[leader], 0
    if known.n_followers[point] >= 0:
        for at in range(known.n_followers[point]):
            follower = known.followers[point, at]
            if known.homes[follower] == known.homes[point]:
                out[count], count = known.places[follower], count + 1
        return count
    _read(source, reader, members, leader)
    distances = reader.out
    for j in range(len(members)):
        if j != leader and distances[j] <= known.closest[members[j]] * (1 + _TIE):
            out[count], count = j, count + 1
    if count <= _MOST_FOLLOWERS:
        known.n_followers[point] = count
        for at in range(count):
            known.followers[point, at] = members[out[at]]
    return count


@subroutine
def _find_neighbour(
    source: DistanceSource, reader: _Reader, known: _Known, members: Ints, member: int, group: Bools
) -> None:
    """Measure a member's nearest in its group anew. Its new leaders forget their lists."""
    _read(source, reader, members, member)
    distances, least, neighbour = reader.out, np.inf, member
    for j in range(len(members)):
        if group[j] and j != member and distances[j] < least:
            least, neighbour = distances[j], j
    # A given table may be a little asymmetric, and the leader's row is the one that counts.
    for j in range(len(members)):
        if distances[j] <= 1.001 * least:
            known.n_followers[members[j]] = -1
    _read(source, reader, members, neighbour)
    known.closest[members[member]] = distances[member]


@subroutine
def _part_sums(sums: Floats, members: Ints, side: Bools, sum_to_side: Floats) -> float:
    """Leave in each point's sum only its own part. Return the mean distance between the parts."""
    across, count = 0.0, 0
    for j, point in enumerate(members):
        if side[j]:
            sums[point], count = sum_to_side[j], count + 1
        else:
            sums[point], across = sums[point] - sum_to_side[j], across + sum_to_side[j]
    return across / (count * (len(members) - count))


@subroutine
def _put_last(members: Ints, moved: Bools, movers: Ints) -> int:
    """Put the movers behind the others, each part in its old order. Return where they start."""
    stayed = 0
    for j in range(len(members)):
        if moved[j]:
            movers[j - stayed] = members[j]
        else:
            members[stayed], stayed = members[j], stayed + 1
    for j in range(stayed, len(members)):
        members[j] = movers[j - stayed]
    return stayed
