"""Choosing k by contrast: the clusters should live long, and each split should be deep.

    contrast(k) = ln(1 + lifetime^0.75 × ∏ depth / 2.5), over the k − 1 splits

- Lifetime: how much harder the clusters are to split than they were to part from their siblings,
  as a geometric mean over the rows.
- Depth, from 1 to 4: a split is deep if it runs along a valley, where rows are sparser than on
  either side, or through a neck, which holds far less than the k clusters do. So a split through
  an even cloud lowers the contrast, and one through empty space raises it.

Both read the fine votes, as coarse partitions draw borders through any long cluster. To shed a few
rows, fewer than make a group, is no split: it has no depth, and shows no weakness in a cluster.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.gaps import least_size
from eac_widgets.core.lifetime import KScores
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.strength import LEAST_STRENGTH, Strengths, strengths_of

LIFETIME_POWER, CHANCE_DEPTH, MOST_DEPTH = 0.75, 2.5, 4
CHANCE_NECK = 2
"""Parts of an even cloud, too, are up to this much harder to split than they were to part."""
OWN_SHARE = 1 / 3
"""A neck is measured against its own weaker side by this share, and else against all clusters."""
DOUBTFUL_ROWS = 0.1
"""A split made is charged the links of this many rows, as a small branch can part by chance."""
_MOST_SPLITS = 2000


class Splits(NamedTuple):
    """The highest merges of a tree, from the top down."""

    sides: Ints  # (count, 2) nodes
    ties: Floats  # the links between the sides over those expected by chance
    shares: Floats  # (count, 2) of the volume of all rows
    valleys: Floats  # the density of the sparser side over that of the border


def score_by_contrast(tree: Tree, evidence: Coassociation, work: Work) -> KScores:
    """NaN at k = 1, which has no split, and 0 far down the tree."""
    scores = np.zeros(tree.n_leaves)
    scores[0] = np.nan
    if tree.n_leaves > 2:
        splits = top_splits(tree, strengths_of(evidence, work))
        heights = tree.levels[::-1][: len(splits.sides)]
        has_cut = heights[1:] < heights[:-1]
        scores[1 : len(heights)] = has_cut * contrasts(tree, splits)
    return KScores("contrast", scores)


def contrasts(tree: Tree, splits: Splits) -> Floats:
    """For k = 2, 3, …, up to the number of splits. The sums here are of logarithms."""
    n, count, sizes = tree.n_leaves, len(splits.sides), tree.sizes[splits.sides]
    parting = np.log(splits.ties + DOUBTFUL_ROWS * (1 / sizes).mean(axis=1))
    own_split = np.minimum(2 * n - 2 - splits.sides, count)
    sheds = sizes.min(axis=1) < least_size(n)

    # A side that outlasts these splits is taken to hold as the lowest of them typically do.
    holding = np.log(splits.ties + LEAST_STRENGTH)
    holding = np.append(holding, np.median(holding[-isqrt(n) :]))
    for split in np.flatnonzero(sheds)[::-1]:
        holding[split] = max(holding[split], holding[own_split[split, sizes[split].argmax()]])

    def mean_over_rows(of_sides: Floats) -> Floats:
        """At each k. A side is a cluster from the split that makes it until its own."""
        begun = sizes / n * of_sides
        ended = np.bincount(own_split.ravel(), begun.ravel(), count + 1)[:count]
        return np.cumsum(begun.sum(axis=1) - ended)[:-1]

    # No side holds more strongly than equal rows do, whose links are spread evenly.
    holds = np.minimum(holding[own_split], -np.log(splits.shares))
    hold = mean_over_rows(holds)
    lifetime = hold - mean_over_rows(parting[:, None])

    beside = (1 - OWN_SHARE) * hold[:, None] + OWN_SHARE * holds.min(axis=1)
    necks = (beside - parting - np.log(CHANCE_NECK)) / 2  # a row for each k
    depths = np.clip(np.maximum(necks, np.log(splits.valleys)), 0, np.log(MOST_DEPTH))
    gains = np.tril(depths * ~sheds - np.log(CHANCE_DEPTH)).sum(axis=1)
    return np.asarray(np.logaddexp(0, LIFETIME_POWER * lifetime + gains))


def top_splits(tree: Tree, strengths: Strengths) -> Splits:
    """Those near height 1, where groups hardly touch, and 2√n more."""
    n = tree.n_leaves
    count = min(n - 1, 2 * isqrt(n) + int(np.count_nonzero(tree.levels > 0.9)), _MOST_SPLITS)
    bounds, sides = tree.boundaries(count + 1), tree.children[::-1][:count]
    runs = np.searchsorted(bounds, tree.starts[:n], "right") - 1

    # A node is a stretch of these runs of leaves, so a sum between two is a block of a table.
    low, high = (
        np.searchsorted(bounds, tree.starts[sides] + tree.sizes[sides] * end) for end in (0, 1)
    )

    def totals(by_density: bool) -> tuple[Floats, Floats]:
        links, volumes = strengths.flows(runs, by_density)
        table, so_far = links.toarray(), np.append(0, volumes.cumsum())
        flows = [table[a:b, c:d].sum() for (a, c), (b, d) in zip(low, high, strict=True)]
        return np.array(flows, float), so_far[high] - so_far[low]

    # Totals with each row's density over those without it are mean densities.
    weighted_flows, weighted_volumes = totals(by_density=True)
    flows, own_volumes = totals(by_density=False)
    inside = (weighted_volumes / own_volumes).min(axis=1) ** 2
    valleys = np.divide(inside * flows, weighted_flows, out=np.full(count, np.inf), where=flows > 0)
    return Splits(
        sides, flows / own_volumes.prod(axis=1), own_volumes / own_volumes[0].sum(), valleys
    )
