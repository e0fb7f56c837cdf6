"""Choosing k by contrast: how much harder the clusters are to split than they were to part.

    contrast(k) = ∜(lifetime³ × step / √k)

- Lifetime: the strength that holds a cluster together, over the strength that tied it to its
  sibling, as a geometric mean over the rows.
- Step: the strength of the next split over that of the last one.
- The √k lets the simpler answer win where the rest is about equal.
"""

from math import isqrt

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.lifetime import KScores
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.strength import Strengths, strengths_of

DOUBTFUL_ROWS = 0.1
"""A split made is charged the links of this many rows, as a small branch can part by chance."""


_MOST_SPLITS = 2000


def score_by_contrast(tree: Tree, evidence: Coassociation, work: Work) -> KScores:
    return KScores("contrast", contrasts(tree, strengths_of(evidence, work)))


def contrasts(tree: Tree, strengths: Strengths) -> Floats:
    """(n,) for k = 1, 2, …. It is NaN at k = 1, which has no split, and 0 far down the tree."""
    n, scores = tree.n_leaves, np.zeros(tree.n_leaves)
    scores[0] = np.nan
    if n < 3:
        return scores
    held, doubts, sides = top_splits(tree, strengths)
    count, sizes = len(held), tree.sizes[sides]
    holding, parting = np.log(held), np.log(held + doubts)

    # A cluster that outlasts these splits is taken to hold as the strongest of them does.
    own_split = np.minimum(2 * n - 2 - sides, count)
    lives = sizes / n * (np.append(holding, holding.max())[own_split] - parting[:, None])
    ended = np.bincount(own_split.ravel(), lives.ravel(), count + 1)[:count]
    lifetime = np.cumsum(lives.sum(axis=1) - ended)[:-1]
    step = holding[1:] - parting[:-1]
    scores[1:count] = np.exp((3 * lifetime + step - np.log(np.arange(2, count + 1)) / 2) / 4)
    heights = tree.levels[::-1][:count]
    scores[1:count][heights[1:] == heights[:-1]] = 0  # No cut gives that k.
    return scores


def top_splits(tree: Tree, strengths: Strengths) -> tuple[Floats, Floats, Ints]:
    """The strengths, the doubts and the two sides of the highest merges, from the top down.

    They are those near height 1, where groups hardly touch, and 2√n more.
    """
    n = tree.n_leaves
    count = min(n - 1, 2 * isqrt(n) + int(np.count_nonzero(tree.levels > 0.9)), _MOST_SPLITS)
    bounds = tree.boundaries(count + 1)
    runs = np.searchsorted(bounds, tree.starts[:n], "right") - 1
    links, volumes, groups, _ = strengths.among(runs).graph

    # A node is a stretch of these runs of leaves, so a sum between two is a block of a table.
    sides = tree.children[::-1][:count]
    low, high = (
        np.searchsorted(bounds, tree.starts[sides] + tree.sizes[sides] * end) for end in (0, 1)
    )
    blocks = [(slice(a, b), slice(c, d)) for (a, c), (b, d) in zip(low, high, strict=True)]
    flows, shared = (
        np.array([table[block].sum() for block in blocks])
        for table in (links.toarray(), (groups @ groups.T).toarray())
    )
    so_far = np.append(0, volumes.cumsum())
    both = so_far[high] - so_far[low]
    overlaps = shared / tree.sizes[sides].prod(axis=1)
    # Coarse votes lower every strength. Unless they lower this doubt too, it hides a small island.
    usual = np.where(flows > 0, 1, np.median(overlaps) ** strengths.exponent)
    doubts = DOUBTFUL_ROWS * usual * (1 / tree.sizes[sides]).mean(axis=1)
    return strengths.of(flows, both.prod(axis=1), overlaps), doubts, sides
