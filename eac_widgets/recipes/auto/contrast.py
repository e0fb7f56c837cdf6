"""Choosing k by contrast: how much more the next split would cost than those made so far.

A split's cost is its normalised cut, flow(A, B) / volume(A) + flow(A, B) / volume(B), where
flow sums the links between the two sides and volume sums all links of one.
"""

from math import isqrt

import numpy as np

from eac_widgets._kernels.jit import kernel
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.links import softened
from eac_widgets.recipes.auto.normality import is_one_cloud

LEAST_COST = 0.001
"""Below this a split is free, so that a wide gap does not outrank a narrow, clear one."""
DOUBTFUL_ROWS = 0.1
"""Each cluster is charged the links of this many rows, as a small one can be parted by chance."""
SOFT_LEAST_COST, SOFT_DOUBTFUL_ROWS = 0.002, 0.5
"""The same on √C, where weak links weigh more."""
PLAIN_COST = 0.04
"""What k = 1 is measured against. Halving an even spread of points costs 2 to 10 times this."""
AMPLE_ROWS = 750
"""With fewer rows chance makes wider gaps, and k = 1 is favoured by the root of the shortfall."""
CHANCE_CONTRAST = 3.5
"""A long, thin cloud is cheap to halve, and its chance gaps reach about this contrast."""
SOLID_COST = 0.4
"""The cost of splitting a cluster too small to have a split, about that of a round blob."""


def contrasts(tree: Tree, splits: Ints, links: Matrix, points: Matrix | None = None) -> Floats:
    """(n,) the contrast of k = 1, 2, …, where k clusters undo the first k − 1 of ``splits``.

    It is the cost of the cheapest next split over the normalised cut so far, per split made.
    C shows the narrow gaps between many clusters, and √C is not fooled by the chance gaps along
    a thin one, so the result is the geometric mean of the two.
    """
    n, splits = tree.n_leaves, splits[: 3 * isqrt(tree.n_leaves)]
    _, sharp = _ratios(tree, splits, links, LEAST_COST, DOUBTFUL_ROWS)
    first, soft = _ratios(tree, splits, softened(links), SOFT_LEAST_COST, SOFT_DOUBTFUL_ROWS)
    scores = np.zeros(n)
    shortfall = max(1, AMPLE_ROWS / n) ** 0.5
    scores[0] = first / PLAIN_COST * shortfall
    scores[1 : len(splits) + 1] = np.sqrt(sharp * soft)
    heights = tree.levels[splits]
    scores[1 : len(splits)][heights[1:] == heights[:-1]] = 0  # No cut gives that k.
    chance = CHANCE_CONTRAST * shortfall
    if scores[0] < scores.max() < chance and points is not None and is_one_cloud(points):
        scores[0] = chance
    return scores


def _ratios(
    tree: Tree, splits: Ints, links: Matrix, least_cost: float, doubtful_rows: float
) -> tuple[float, Floats]:
    """The cost of the first split, and the contrast of k = 2, 3, … on these links."""
    sides = tree.children[splits]
    flows, leaks, volumes = _measure(tree, sides, links)
    costs = np.append(flows * (1 / volumes).sum(axis=1), SOLID_COST)

    # Side s of split j is a cluster from k = j + 2 until the first split inside it is made.
    starts, sizes, count = tree.starts[sides].ravel(), tree.sizes[sides].ravel(), len(splits)
    offsets, born = (
        tree.starts[tree.n_leaves + splits] - starts[:, None],
        np.arange(count).repeat(2),
    )
    inside = (offsets >= 0) & (offsets < sizes[:, None]) & (np.arange(count) > born[:, None])
    next_split = np.column_stack([inside, np.full(2 * count, True)]).argmax(axis=1)
    made = np.arange(1, count + 1)
    alive = (born < made[:, None]) & (next_split >= made[:, None])

    cheapest = np.where(alive, costs[next_split], np.inf).min(axis=1, initial=np.inf)
    so_far = alive @ (leaks / volumes).ravel() / made
    doubt = least_cost + doubtful_rows * (alive @ (1 / sizes)) / (made + 1)
    return float(costs[0]), cheapest / (so_far + doubt)


def _measure(tree: Tree, sides: Ints, links: Matrix) -> tuple[Floats, Floats, Floats]:
    """The flow between each pair of nodes, and each node's flow to the outside and volume."""
    starts, stops = tree.starts[sides], tree.starts[sides] + tree.sizes[sides]
    bounds = np.unique(np.concatenate([[0, tree.n_leaves], starts.ravel(), stops.ravel()]))
    run_of_leaf = np.searchsorted(bounds, tree.starts[: tree.n_leaves], "right")
    table = _sum_links(links.indptr, links.indices, links.data, run_of_leaf, len(bounds))
    # A node is a run of the tree's order, so the flow between two is a rectangle of the table.
    sums = ((table + table.T) / 2).cumsum(axis=0).cumsum(axis=1)
    low, high = np.searchsorted(bounds, starts), np.searchsorted(bounds, stops)

    def flow(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
        total: Floats = np.maximum(sums[b, d] - sums[a, d] - sums[b, c] + sums[a, c], 0)
        return total

    volumes = sums[high, -1] - sums[low, -1]
    between = flow(low[:, 0], high[:, 0], low[:, 1], high[:, 1])
    return between, volumes - flow(low, high, low, high), volumes


@kernel
def _sum_links(starts: Ints, columns: Ints, weights: Floats, groups: Ints, count: int) -> Floats:
    table = np.zeros((count, count))
    for i in range(len(groups)):
        for link in range(starts[i], starts[i + 1]):
            table[groups[i], groups[columns[link]]] += weights[link]
    return table
