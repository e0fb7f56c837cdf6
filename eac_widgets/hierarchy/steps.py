"""A hierarchical clustering told one step at a time: what merges and splits have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.metrics import Dissimilarity

RowLabel = Callable[[int], str]
BY_HAND = 12
"""Up to this many points get letters for names, and a table of distances at each step."""
_MOST_PAIRS = 48
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Worksheet:
    """The table that a step reads its answer from."""

    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats  # NaN for an empty cell
    parts: Ints  # for each cell, which of the step's two parts it concerns, or -1
    decisive: Bools  # the cells that decide the step


@dataclass(frozen=True, eq=False)
class Step:
    merge: int  # the row of the linkage matrix that is being made
    n_clusters: int  # how many clusters stand meanwhile
    parts: tuple[Ints, Ints]  # the rows of the two clusters
    nodes: tuple[int, int]  # the nodes of the tree that they are, or will be
    names: str  # a letter for each
    value: float
    title: str
    words: tuple[str, ...]  # what happens, and the formula with its numbers
    pairs: Ints = field(default_factory=lambda: np.empty((0, 2), np.intp))
    """The pairs of rows that are measured: all of them, or a sample if they are many."""
    shape: str = "pairs"  # or "centroids", or "spokes" from the joint centroid as well
    point: int | None = None  # the row that is weighed up
    diameter: tuple[int, ...] = ()  # the two rows that are farthest apart
    worksheet: Worksheet | None = None


class Steps:
    """A tree and the steps that build it, numbered from 1."""

    tree: Tree
    heirs: Ints
    """For each merge, the child (0 or 1) that is thought of as the same cluster as the parent."""

    def __init__(self, distances: Dissimilarity, row_label: RowLabel) -> None:
        self.distances, self._row_label = distances, row_label
        self.by_hand = len(distances) <= BY_HAND

    def __len__(self) -> int:
        raise NotImplementedError

    def step(self, number: int, progress: Progress = no_progress) -> Step:
        raise NotImplementedError

    def number_of(self, merge: int) -> int:
        """The step that completes a row of the linkage matrix."""
        raise NotImplementedError

    def standing(self, n_clusters: int) -> Ints:
        """The nodes that are the clusters of a cut, in the order of its labels."""
        tree, n = self.tree, self.tree.n_leaves
        nodes = np.append(tree.children[n - n_clusters :], 2 * n - 2)
        nodes = nodes[nodes < 2 * n - n_clusters]
        return nodes[np.argsort(tree.labels(n_clusters)[tree.order[tree.starts[nodes]]])]

    def name(self, *rows: int) -> str:
        """Such as "ACD", or "row 7" and "25 points" where there are too many for letters."""
        if self.by_hand:
            return "".join(ascii_uppercase[row] for row in sorted(rows))
        return f"row {self._row_label(rows[0])}" if len(rows) == 1 else f"{len(rows):,} points"

    def blocks(
        self, rows: Ints, columns: Ints, progress: Progress
    ) -> Iterator[tuple[Ints, Floats]]:
        """The distances from ``rows`` to ``columns``, a few of the rows at a time."""
        height = max(1, _BLOCK_CELLS // len(columns))
        for start in range(0, len(rows), height):
            progress("Measuring the step", start / len(rows))
            some = rows[start : start + height]
            yield some, self.distances.between(some, columns)

    def extreme_pair(
        self, rows: Ints, columns: Ints, pick: Callable[..., np.intp], progress: Progress
    ) -> Ints:
        """The pair whose distance ``pick``, ``np.argmin`` or ``np.argmax``, chooses."""
        pairs, values = [], []
        for some, block in self.blocks(rows, columns, progress):
            i, j = np.unravel_index(pick(block), block.shape)
            pairs.append((some[i], columns[j]))
            values.append(block[i, j])
        return np.array(pairs[pick(values)])


def some_pairs(rows: Ints, columns: Ints) -> Ints:
    """(m, 2) all pairs of a row and a column, or a fixed sample if they would hide the points."""
    total = len(rows) * len(columns)
    chosen = np.random.default_rng(0).choice(total, min(total, _MOST_PAIRS), replace=False)
    return np.column_stack([rows[chosen // len(columns)], columns[chosen % len(columns)]])


def figure(value: float) -> str:
    """Four significant digits, or all those before the point."""
    size = abs(value)
    return "−" * bool(value < 0) + (f"{size:,.0f}" if 1e3 <= size < 1e9 else f"{size:.4g}")
