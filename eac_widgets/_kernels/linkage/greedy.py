"""Agglomeration on a sparse graph, by a score that a nearest-neighbour chain cannot follow."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, watch
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress


class Graph(NamedTuple):
    """Nodes that stand for one row or for several."""

    links: Matrix  # (m, m) symmetric CSR array of flows, whose diagonal is passed over
    volumes: Floats  # (m,)
    groups: Matrix  # (m, n_groups) CSR array, summed over the node's rows
    sizes: Floats  # (m,) rows


class _Clusters(NamedTuple):
    """What is known of each cluster, under the name of its first node."""

    of_node: Ints
    next_node: Ints  # in the same cluster, or -1
    last_node: Ints
    sizes: Floats
    volumes: Floats
    changed: Ints  # the number of merges made when it last grew


class _Lists(NamedTuple):
    """A sparse row for each cluster, which fills the CSR rows of its nodes one after another.

    So a merged row always has room.
    """

    starts: Ints
    keys: Ints
    values: Floats
    lengths: Ints
    key_of: Ints  # what each key has become
    sums: Floats  # by key, and zeros between uses
    found: Ints  # the keys of the row that was last added up
    totals: Floats  # and its values


class _Queue(NamedTuple):
    """Each cluster's best merge, in a knockout tournament."""

    winners: Ints  # (2m,) of the match between places 2i and 2i + 1; cluster c starts at m + c
    strengths: Floats  # infinite before its first look, and -1 for one that has no partner
    partners: Ints
    seen: Ints  # the number of merges made when it looked


def merge_greedily(
    graph: Graph, floor: float, exponent: float, n_merges: int, progress: Progress
) -> tuple[Ints, Floats]:
    """Merge the two linked clusters of the highest strength, ``n_merges`` times.

        strength = (flow / (volume · volume) + floor) × overlap ** exponent

    The overlap is the dot product of their means in ``groups``, and must not pass 1. Returns a node
    of each cluster, (n_merges, 2), and the strengths, of which none is above an earlier one.
    """
    m = len(graph.sizes)
    pairs, strengths = np.zeros((n_merges, 2), np.intp), np.zeros(n_merges)
    nodes, own = np.arange(m), np.array([graph.sizes, graph.volumes], np.float64)
    clusters = _Clusters(nodes, np.full(m, -1), nodes.copy(), own[0], own[1], np.zeros(m, np.intp))
    links, groups = (
        _lists(graph.links, nodes),
        _lists(graph.groups, np.arange(graph.groups.shape[1])),
    )
    queue = _Queue(np.tile(nodes, 2), np.full(m, np.inf), nodes.copy(), np.full(m, -1))
    terms = float(floor), float(exponent)
    watch(partial(_merge, links, groups, clusters, queue, terms, pairs, strengths), m, progress)
    return pairs, np.minimum.accumulate(strengths)


def _lists(rows: Matrix, key_of: Ints) -> _Lists:
    starts, n_keys = rows.indptr.astype(np.intp), len(key_of)
    entries = rows.indices.astype(np.int32), rows.data.astype(np.float32)
    found, totals = np.empty(n_keys + 1, np.int32), np.empty(n_keys, np.float32)
    return _Lists(starts, *entries, np.diff(starts), key_of, np.zeros(n_keys), found, totals)


@kernel
def _merge(
    links: _Lists,
    groups: _Lists,
    clusters: _Clusters,
    queue: _Queue,
    terms: tuple[float, float],
    pairs: Ints,
    strengths: Floats,
    status: Ints,
) -> None:
    """The cluster with the strongest partner merges with it, or looks again if that has changed."""
    of_node, next_node, last_node, sizes, volumes, changed = clusters
    winners, offers, partners, seen = queue
    for a in range(len(sizes)):
        _enter(winners, offers, a, np.inf)
    merge = 0
    while merge < len(pairs) and offers[winners[1]] >= 0 and not status[STOP]:
        a, absorbed = winners[1], -1
        b = partners[a]
        if of_node[b] == b and changed[b] <= seen[a]:
            pairs[merge, 0], pairs[merge, 1], strengths[merge] = a, b, offers[a]
            a, absorbed = (a, b) if sizes[a] >= sizes[b] else (b, a)
            node = absorbed
            while node >= 0:
                of_node[node], node = a, next_node[node]
            next_node[last_node[a]], last_node[a] = absorbed, last_node[absorbed]
            sizes[a], volumes[a] = sizes[a] + sizes[absorbed], volumes[a] + volumes[absorbed]
            changed[a] = status[DONE] = merge = merge + 1
            _enter(winners, offers, absorbed, -1.0)
            _add_up(groups, next_node, a, absorbed, -1)
        _add_up(links, next_node, a, absorbed, a)
        strength, seen[a], count = -1.0, merge, links.lengths[a]
        if count:
            others, flows = links.found[:count], links.totals[:count]
            partners[a], strength = _best_partner(a, others, flows, groups, clusters, terms)
        _enter(winners, offers, a, strength)


@subroutine
def _enter(winners: Ints, strengths: Floats, cluster: int, strength: float) -> None:
    """Play the cluster's matches again. Of equals, the first wins."""
    strengths[cluster], place = strength, (len(strengths) + cluster) >> 1
    while place:
        a, b = winners[2 * place], winners[2 * place + 1]
        wins = (strengths[a] > strengths[b]) | ((strengths[a] == strengths[b]) & (a < b))
        winners[place], place = a if wins else b, place >> 1


@subroutine
def _best_partner(
    a: int,
    others: Ints,
    flows: Floats,
    groups: _Lists,
    clusters: _Clusters,
    terms: tuple[float, float],
) -> tuple[int, float]:
    _, next_node, _, sizes, volumes, _ = clusters
    starts, names, counts, lengths, _, by_group, own, _ = groups
    floor, exponent = terms
    first, highest = 0, 0.0
    for at in range(len(others)):
        if flows[at] > highest * volumes[others[at]]:
            first, highest = at, flows[at] / volumes[others[at]]
    n_own = _spread(groups, next_node, a, -1, 0)
    best, strength = others[first], 0.0
    # The overlap can only lower a strength, so most rivals need none once the likeliest has one.
    for turn in range(len(others)):
        at = first if turn == 0 else 0 if turn == first else turn
        b = others[at]
        bound = flows[at] / (volumes[a] * volumes[b]) + floor
        if bound > strength:
            node, left, shared = b, lengths[b], 0.0
            while left > 0:
                start, stop = _stretch(starts, node, left)
                for g in range(start, stop):
                    shared += by_group[np.uintp(names[g])] * counts[g]
                node, left = next_node[node], left - np.intp(stop - start)
            bound *= (shared / (sizes[a] * sizes[b])) ** exponent
            if bound > strength:
                best, strength = b, bound
    for at in range(n_own):
        by_group[np.uintp(own[at])] = 0
    return best, strength


@subroutine
def _stretch(starts: Ints, node: int, left: int) -> tuple[Any, Any]:
    """Where the node holds the next of a row's entries, of which ``left`` are still to come."""
    return np.uintp(starts[node]), np.uintp(min(starts[node + 1], starts[node] + left))


@subroutine
def _spread(lists: _Lists, next_node: Ints, cluster: int, skipped: int, count: int) -> int:
    """Add the cluster's row to ``sums``, list its new keys from ``count`` on, and count all."""
    starts, keys, values, lengths, key_of, sums, found, _ = lists
    node, left = cluster, lengths[cluster]
    while left > 0:
        start, stop = _stretch(starts, node, left)
        for at in range(start, stop):
            key = found[np.uintp(count)] = key_of[np.uintp(keys[at])]
            count += (sums[np.uintp(key)] == 0) & (key != skipped) & (values[at] != 0)
            sums[np.uintp(key)] += values[at]
        node, left = next_node[node], left - np.intp(stop - start)
    return count


@subroutine
def _add_up(lists: _Lists, next_node: Ints, cluster: int, absorbed: int, skipped: int) -> None:
    """Leave in the cluster's row one value for each key in it or in the absorbed one's, if any."""
    starts, keys, values, lengths, _, sums, found, totals = lists
    count = _spread(lists, next_node, cluster, skipped, 0)
    if absorbed >= 0:
        count = _spread(lists, next_node, absorbed, skipped, count)
    node, done, lengths[cluster] = cluster, 0, count
    while done < count:
        start, stop = _stretch(starts, node, count - done)
        for at in range(start, stop):
            key = keys[at] = found[np.uintp(done)]
            values[at] = totals[np.uintp(done)] = sums[np.uintp(key)]
            sums[np.uintp(key)], done = 0, done + 1
        node = next_node[node]
    sums[skipped] = 0
