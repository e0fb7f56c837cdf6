"""A pinned result beside the current one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural, shorten
from eac_widgets.plots.base.chart import Chart, captioned
from eac_widgets.plots.base.cuts import Cursor, resolved
from eac_widgets.plots.base.marks import Points
from eac_widgets.plots.base.style import ALERT
from eac_widgets.plots.method.names import with_name_ticks
from eac_widgets.plots.method.scatter import headline
from eac_widgets.plots.method.tree import heights_of, marked_link, tree_chart, with_cut
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, same
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer import differences
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import ROW_SETTINGS, Scene

_MOSAIC = [
    *["pinned pinned current current moved moved"] * 6,
    *["pinned_tree " * 3 + "current_tree " * 3] * 4,
    *["words " * 6] * 2,
]
_MOVED_STYLE = 5
_INVITATION = "Press Pin to keep this result. Then change a setting, and see both side by side."


class PinnedTab(Tab):
    label = "Pinned"
    tooltip = "The pinned result beside the current one"

    def build(self) -> None:
        ex, hint = self.dashboard, "Point at a row for its name."
        self._words = controls.text_area()
        canvases = [
            Canvas("pinned", hint=hint, zoom=True),
            *(lassoed(ex, name) for name in ("current", "moved")),
            *map(Canvas, ("pinned_tree", "current_tree")),
        ]
        self.board = Board(_MOSAIC, canvases, extras={"words": self._words})

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        pinned: Scene | None = scene.settings._pinned
        if pinned is None:
            yield partial(self._show, ["words"], [_INVITATION])
            return
        changed = _changed(pinned, scene, self.dashboard.trait_names(role="setting"))
        charts, words = self.memo(
            "compared",
            (pinned, scene.result, scene.points, scene.names),
            lambda: _compare(pinned, scene, changed),
        )
        yield together(
            self.board.link(scene.cursor),
            *(self.board.canvases[name].paint(chart) for name, chart in charts.items()),
            partial(self._show, _MOSAIC, words),
        )

    def _show(self, mosaic: list[str], words: list[str]) -> None:
        self._words.value = controls.paragraphs(*words)
        self.board.arrange(mosaic)


def _changed(pinned: Scene, current: Scene, names: list[str]) -> list[str]:
    """The settings that differ, the data's first."""
    before, now = vars(pinned.settings), vars(current.settings)
    differ = [name for name in names if name != "view" and not same(before[name], now[name])]
    return sorted(differ, key=lambda name: name not in ROW_SETTINGS)


def _setting(scene: Scene, name: str) -> str:
    """Such as "linkage single", with the recipe's choice for an option that was left to it."""
    value = getattr(scene.settings, name)
    value = getattr(scene.result.plan, name, None) if value is None else value
    return f"{name} {shorten('auto' if value is None else str(value), 20)}"


def _compare(
    pinned: Scene, current: Scene, changed: list[str]
) -> tuple[dict[str, Chart], list[str]]:
    same_rows = not set(changed) & set(ROW_SETTINGS) and np.array_equal(
        pinned.data.table_rows(np.arange(len(pinned.points))),
        current.data.table_rows(np.arange(len(current.points))),
    )
    moved: Ints = np.empty(0, np.intp)
    merges: list[int | None] = [None, None]
    words = ["The two results are of different rows, so they are not compared point by point."]
    if same_rows:
        moved = differences.moved_rows(pinned.result.labels, current.result.labels)
        words = [f"{len(moved):,} of {plural(len(current.points), 'row')} change cluster."]
        if np.array_equal(pinned.result.leaf_rows, current.result.leaf_rows):
            merges, about_trees = _merges(pinned, current)
            words[0] += f" {about_trees}"
    if not changed:
        words = ["Pinned. Now change a setting, such as the linkage, to see what it does."]
    named = [name for name in changed if name[0] != "_"][:2]
    charts = {"moved": _moved(current, moved, same_rows)}
    for side, scene, merge in zip(("pinned", "current"), (pinned, current), merges, strict=True):
        title = ", ".join([side.title(), *(_setting(scene, name) for name in named)])
        charts[side] = _points(scene, title, merge)
        charts[f"{side}_tree"] = _tree(scene, f"{side.title()} tree", merge)
    if not same_rows:  # The selection counts the current rows.
        marks = [replace(m, rows=None) for m in charts["pinned"].marks if isinstance(m, Points)]
        charts["pinned"] = replace(charts["pinned"], marks=marks)
    return charts, words


def _merges(pinned: Scene, current: Scene) -> tuple[list[int | None], str]:
    """The merge to mark in each tree, and words for them."""
    pairs = (pinned.result, current.result), (current.result, pinned.result)
    foreign = [differences.first_foreign_merge(a.tree, b.tree) for a, b in pairs]
    if foreign[1] is None:
        return foreign, "The trees make the same groups."
    n_merges = len(current.result.linkage_matrix)
    words = f"The trees first differ at merge {foreign[1] + 1:,} of {n_merges:,}."
    crossing = [
        differences.first_crossing_merge(a.tree, a.n_clusters, b.cut.labels) for a, b in pairs
    ]
    if crossing == [None, None]:
        return foreign, f"{words} It is marked in red."
    first = " and ".join(
        f"merge {merge + 1:,} of the {side} tree"
        for side, merge in zip(("pinned", "current"), crossing, strict=True)
        if merge is not None
    )
    return (
        crossing,
        f"{words} The first to join what the other result keeps apart is in red: {first}.",
    )


def _points(scene: Scene, title: str, merge: int | None) -> Chart:
    """With a ring on each point of the marked merge."""
    result, chart = scene.result, scene.scatter(title)
    leaves = (
        result.tree.order[:0] if merge is None else result.tree.leaves(result.tree.n_leaves + merge)
    )
    rings = Points(scene.points.xy[result.leaf_rows[leaves]], 10, "ring", colour=ALERT)
    score = headline(result.labels, scene.data.truth)
    boxed = captioned(chart, score.partition(" · NMI")[0])
    return replace(boxed, description=f"{chart.description}. {score}", overlay=[rings])


def _moved(scene: Scene, moved: Ints, comparable: bool) -> Chart:
    styles = np.where(np.isin(np.arange(len(scene.points)), moved), _MOVED_STYLE, -1)
    chart = scene.scatter("Rows that change cluster", styles)
    count = f"{len(moved):,} of {len(styles):,}" if comparable else "other rows: no comparison"
    return replace(captioned(chart, count), description=f"{chart.description}: {count}")


def _tree(scene: Scene, title: str, merge: int | None) -> Chart:
    tree, k, heights = scene.result.tree, scene.result.n_clusters, heights_of(scene.result)
    chart = with_cut(tree_chart(tree, heights, title), tree, heights, (k,))
    overlay = [] if merge is None else marked_link(tree, heights, merge)
    chart = resolved(replace(chart, overlay=overlay), scene.cuts, Cursor(k))
    chart = with_name_ticks(chart, scene.names, scene.result.cut.labels[tree.order])
    return replace(chart, x=replace(chart.x, label="", tree_order=False))
