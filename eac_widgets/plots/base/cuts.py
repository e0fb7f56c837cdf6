"""Every cut of one tree as a lookup, and a chart as it stands at one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.chart import ByK, Chart, Key
from eac_widgets.plots.base.geometry import runs
from eac_widgets.plots.base.marks import Bands, Mark, Points, Strokes, Tiles
from eac_widgets.plots.base.style import (
    ALERT,
    FAINT,
    INK,
    PALETTE,
    cluster_styles,
    colour_of,
    marker_of,
)

CHOSEN_SIZE = 5.0
"""The least size of the points of a small selection."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """From the root down, split j parts branch j + 1 from an older one, which keeps its style."""

    tree: Tree
    spans: Ints  # (n - 1, 2) the start and stop, in tree order, of each new branch
    styles: Ints  # (n,) of the branches
    rows: Ints | None = None  # (n,) the row at each position of the tree's order
    names: Sequence[str] = ()  # of those rows

    def branches(self, k: int) -> Ints:
        """(n,) the branch at each position of the tree's order, when k of them stand."""
        branches = np.zeros(self.tree.n_leaves, np.intp)
        for branch, (start, stop) in enumerate(self.spans[: k - 1].tolist(), 1):
            branches[start:stop] = branch
        return branches

    def branch_of_cluster(self, labels: Ints) -> Ints:
        branches = np.empty(labels.max() + 1, np.intp)
        branches[labels[self.tree.order]] = self.branches(len(branches))
        return branches

    def cluster_styles(self, labels: Ints) -> Ints:
        """The style of each cluster of a cut, given its leaves' labels."""
        return self.styles[self.branch_of_cluster(labels)]


def cuts_of(tree: Tree, labels: Ints, before: tuple[Ints, Ints] | None = None) -> Cuts:
    """The larger child keeps its parent's style. The cut ``labels`` gets ``cluster_styles``."""
    sizes = tree.sizes[tree.children]
    cuts = inherited(tree, (sizes[:, 1] > sizes[:, 0]).astype(np.intp), np.arange(2 * len(labels)))
    styles = np.arange(tree.n_leaves)
    styles[cuts.branch_of_cluster(labels)] = cluster_styles(labels, before, compact=True)
    return replace(cuts, styles=styles)


def inherited(tree: Tree, heirs: Ints, node_styles: Ints) -> Cuts:
    """The cuts in which child ``heirs[i]`` of merge i has the style of its parent."""
    new = tree.children[np.arange(len(heirs)), 1 - heirs][::-1]
    spans = np.column_stack([tree.starts[new], tree.starts[new] + tree.sizes[new]])
    return Cuts(tree, spans, node_styles[np.append(2 * tree.n_leaves - 2, new)])


@dataclass(frozen=True, eq=False)
class Cursor:
    """What the panels of a board share, and the browser can change by itself."""

    k: int = 1
    rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # that are selected
    leaves: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # theirs, in tree order
    gesture: int = 0  # The time of the last gesture in the browser that this answers.


def resolved(chart: Chart, cuts: Cuts | None, cursor: Cursor) -> Chart:
    """The chart at this cut and selection, with nothing left to look up."""
    k, n = cursor.k, cuts.tree.n_leaves if cuts else 0
    chosen = np.isin(np.arange(n), cursor.leaves)
    branches = cuts.branches(k) if cuts else np.empty(0, np.intp)
    marks, legend = [], chart.legend
    for mark in (*chart.marks, *chart.overlay):
        if mark.only_at is not None:
            mark = replace(_some(mark, mark.only_at == k), only_at=None)
        if cuts and isinstance(mark, Bands) and mark.spans is None:
            spans = runs(branches if mark.of == "clusters" else chosen)
            if mark.of == "clusters":
                mark = replace(mark, spans=spans, styles=cuts.styles[branches[spans[:, 0]]])
            else:
                mark = replace(mark, spans=spans[chosen[spans[:, 0]]])
        if cuts and mark.by_cluster and mark.leaves is not None:
            ends = branches[mark.leaves.reshape(len(mark.leaves), -1 if len(mark.leaves) else 1)]
            styles = np.where(ends[:, 0] == ends[:, -1], cuts.styles[ends[:, 0]], -1)
            mark = replace(mark, styles=styles, by_cluster=False)
            if isinstance(mark, Points) and not legend:
                legend = cluster_keys(range(k), cuts.cluster_styles(cuts.tree.labels(k)))
        marks += _lit(mark, cursor.rows, chosen) if len(cursor.rows) else [mark]
    title, note, description = (
        words.at(k) if isinstance(words, ByK) else words
        for words in (chart.title, chart.note, chart.description)
    )
    x = chart.x
    if x.ends is not None:
        x = replace(x, limits=(x.limits[0], x.ends[k - 1] + 0.5), ends=None)
    words: dict[str, Any] = {"title": title, "note": note, "description": description}
    return replace(chart, x=x, marks=marks, overlay=(), legend=legend, **words)


def cluster_keys(names: Any, styles: Ints) -> list[Key]:
    """A legend, unless there are more clusters than colours."""
    keys = zip(
        map(str, names), styles[: len(PALETTE) * (len(styles) <= len(PALETTE))], strict=False
    )
    return [Key(name, colour_of(style), marker_of(style)) for name, style in keys]


def _lit(mark: Mark, rows: Ints, chosen: Bools) -> list[Mark]:
    """The mark as it looks while these rows, and these positions of the tree, are selected."""
    if isinstance(mark, Points) and mark.rows is not None:
        lit = np.isin(mark.rows, rows)
        size = max(mark.size, CHOSEN_SIZE) if 4 * lit.sum() < len(lit) else mark.size
        others = Points(mark.xy[~lit], mark.size, colour=FAINT)
        colour = INK if mark.colour == FAINT else mark.colour
        return [others, replace(_some(mark, lit), size=size, colour=colour, rows=None)]
    if mark.leaves is None or not len(chosen):
        return [mark]
    if isinstance(mark, Tiles):
        return [replace(mark, labels=np.where(chosen[mark.leaves], mark.labels, -1))]
    if isinstance(mark, Strokes):
        so_far, (first, last) = np.append(0, np.cumsum(chosen)), mark.leaves.T
        whole = so_far[last + 1] - so_far[first] == last + 1 - first
        return [mark, Strokes(mark.paths[whole], mark.width, colour=ALERT)]
    return [mark]


def _some(mark: Any, kept: Bools) -> Any:
    """The elements of a mark where ``kept`` is true."""
    parts = {each.name: getattr(mark, each.name) for each in fields(mark)}
    arrays = {name: part[kept] for name, part in parts.items() if isinstance(part, np.ndarray)}
    lists = {
        name: [part[i] for i in np.flatnonzero(kept)]
        for name, part in parts.items()
        if isinstance(part, list)
    }
    return replace(mark, **arrays, **lists)
