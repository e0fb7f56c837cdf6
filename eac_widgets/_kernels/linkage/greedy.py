"""Agglomeration on a sparse graph, by a score that a nearest-neighbour chain cannot follow."""

import heapq
from typing import Any, NamedTuple

import numpy as np

from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.linkage.distance_rows import DONE, STOP, watch
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress


class Graph(NamedTuple):
    """Nodes that stand for one row or for several."""

    links: Matrix  # (m, m) symmetric CSR array of flows, without a diagonal
    volumes: Floats  # (m,)
    groups: Matrix  # (m, n_groups) CSR array, summed over the node's rows
    sizes: Floats  # (m,) rows


class _Clusters(NamedTuple):
    """What is known of each cluster, under the name of one of its nodes."""

    of_node: Ints
    sizes: Floats
    volumes: Floats
    changed: Ints  # the number of merges made when it last grew
    by_cluster: Floats  # zeros between uses
    by_group: Floats  # the same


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
    own = np.array(graph.sizes, float), np.array(graph.volumes, float), np.zeros(m, np.intp)
    clusters = _Clusters(np.arange(m), *own, np.zeros(m), np.zeros(graph.groups.shape[1]))
    links, groups = (
        (part.indptr.astype(np.intp), part.indices.astype(np.int32), part.data.astype(np.float32))
        for part in (graph.links, graph.groups)
    )
    terms = float(floor), float(exponent)
    watch(
        lambda status: _merge(links, groups, clusters, terms, pairs, strengths, status), m, progress
    )
    return pairs, np.minimum.accumulate(strengths)


@kernel
def _merge(
    links: Any,
    groups: Any,
    clusters: _Clusters,
    terms: Any,
    pairs: Ints,
    strengths: Floats,
    status: Ints,
) -> None:
    """Each cluster waits in a heap with its best partner, and looks again if that has changed."""
    of_node, sizes, volumes, changed, by_cluster, by_group = clusters
    n, merge = len(sizes), 0
    others = [links[1][links[0][i] : links[0][i + 1]] for i in range(n)]
    flows = [links[2][links[0][i] : links[0][i + 1]] for i in range(n)]
    names = [groups[1][groups[0][i] : groups[0][i + 1]] for i in range(n)]
    counts = [groups[2][groups[0][i] : groups[0][i + 1]] for i in range(n)]
    next_node, last_node, same_group = np.full(n, -1), np.arange(n), np.arange(len(by_group))
    heap = [(-np.inf, i, i, -1) for i in range(n)]
    while heap and merge < len(pairs) and not status[STOP]:
        key, a, b, seen = heapq.heappop(heap)
        if of_node[a] != a or changed[a] > max(seen, 0):
            continue
        if of_node[b] == b and changed[b] <= seen:
            pairs[merge, 0], pairs[merge, 1], strengths[merge] = a, b, -key
            a, b = (a, b) if sizes[a] >= sizes[b] else (b, a)
            node = b
            while node >= 0:
                of_node[node], node = a, next_node[node]
            next_node[last_node[a]], last_node[a] = b, last_node[b]
            sizes[a], volumes[a] = sizes[a] + sizes[b], volumes[a] + volumes[b]
            changed[a] = status[DONE] = merge = merge + 1
            others[a], flows[a] = _joined(others[a], others[b]), _joined(flows[a], flows[b])
            names[a], counts[a] = _joined(names[a], names[b]), _joined(counts[a], counts[b])
            others[b], flows[b] = names[b], counts[b] = links[1][:0], links[2][:0]
            kept = _add_up(names[a], counts[a], same_group, by_group, -1)
            names[a], counts[a] = names[a][:kept], counts[a][:kept]
        kept = _add_up(others[a], flows[a], of_node, by_cluster, a)
        others[a], flows[a] = others[a][:kept], flows[a][:kept]
        if kept:
            b, strength = _best_partner(a, others[a], flows[a], names, counts, clusters, terms)
            heapq.heappush(heap, (-strength, a, b, merge))


@subroutine
def _best_partner(
    a: int, others: Ints, flows: Floats, names: Any, counts: Any, clusters: _Clusters, terms: Any
) -> tuple[Any, float]:
    _, sizes, volumes, _, _, by_group = clusters
    floor, exponent = terms
    first, highest = 0, 0.0
    for at in range(len(others)):
        if flows[at] > highest * volumes[others[at]]:
            first, highest = at, flows[at] / volumes[others[at]]
    own_names, own_counts = names[a], counts[a]
    for at in range(len(own_names)):
        by_group[own_names[at]] = own_counts[at]
    best, strength = others[first], 0.0
    # The overlap can only lower a strength, so most rivals need none once the likeliest has one.
    for turn in range(len(others)):
        at = first if turn == 0 else 0 if turn == first else turn
        b = others[at]
        bound = flows[at] / (volumes[a] * volumes[b]) + floor
        if bound > strength:
            their_names, their_counts, shared = names[b], counts[b], 0.0
            for g in range(len(their_names)):
                shared += by_group[np.uintp(their_names[g])] * their_counts[g]
            bound *= (shared / (sizes[a] * sizes[b])) ** exponent
            if bound > strength:
                best, strength = b, bound
    for name in own_names:
        by_group[name] = 0
    return np.intp(best), strength


@subroutine
def _joined(first: Any, second: Any) -> Any:
    both = np.empty(len(first) + len(second), first.dtype)
    for at in range(len(first)):
        both[at] = first[at]
    for at in range(len(second)):
        both[len(first) + at] = second[at]
    return both


@subroutine
def _add_up(keys: Ints, values: Floats, key_of: Ints, sums: Floats, skipped: int) -> int:
    """Leave one positive value for each distinct ``key_of[key]`` at the front, and count them."""
    count = 0
    for at in range(len(keys)):
        key = key_of[np.uintp(keys[at])]
        keys[count] = key
        count += (sums[np.uintp(key)] == 0) & (key != skipped)
        sums[np.uintp(key)] += values[at]
    for at in range(count):
        values[at], sums[np.uintp(keys[at])] = sums[np.uintp(keys[at])], 0
    sums[skipped] = 0
    return count
