"""What the pointer and the keys mean on each of the explorer's five panels."""

import weakref
from typing import Any

import numpy as np
from matplotlib.path import Path

from eac_widgets._support.arrays import Ints
from eac_widgets._support.memo import Memo
from eac_widgets.plots.method.tree import height_at, node_at
from eac_widgets.widgets.base.canvas import ARROW_STEPS, Pointer
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.explorer.scene import Scene

TILES = (2, 3)
_PER_PAGE = TILES[0] * TILES[1]
_CLICK_REACH = 0.04
"""How near a click must be to a point, as a share of the data's extent."""


def first_partition(settings: Any, n_partitions: int) -> int:
    """The partition on the first tile. While the ensemble is stepped through, the page follows."""
    last = n_partitions - 1
    if settings.enlarged is not None:
        return int(np.clip(settings.enlarged, 0, last))
    page = last if settings.step is not None else max(0, settings.page)
    return int(min(page, last // _PER_PAGE) * _PER_PAGE)


class Gestures:
    """Each handler reads the scene that the user sees, and sets the explorer's traits."""

    def __init__(self, explorer: Owner) -> None:
        self._explorer = explorer
        self._memo = Memo()

    @property
    def _scene(self) -> Scene:
        scene: Scene = self._explorer.shown  # A canvas without a picture reports nothing.
        return scene

    def turn_page(self, by: int) -> None:
        ex = self._explorer
        if ex.shown is None:
            return
        total = ex.shown.result.partitions.shape[1]
        if ex.enlarged is None:
            pages = -(-total // _PER_PAGE)
            ex.page = (min(ex.page, pages - 1) + by) % pages
        else:
            ex.enlarged = (min(ex.enlarged, total - 1) + by) % total

    def partitions(self, pointer: Pointer) -> None:
        ex, total = self._explorer, self._scene.result.partitions.shape[1]
        first = first_partition(self._scene.settings, total)
        if pointer.key in ARROW_STEPS:
            self.turn_page(ARROW_STEPS[pointer.key])
        elif ex.enlarged is not None:
            ex.set(enlarged=None, page=first // _PER_PAGE)
        elif pointer.key == "Enter":
            ex.enlarged = first
        elif pointer.kind == "click" and 0 <= pointer.x < TILES[1] and 0 <= pointer.y < TILES[0]:
            tile = first + int(pointer.y) * TILES[1] + int(pointer.x)
            ex.enlarged = tile if tile < total else None

    def coassociation(self, pointer: Pointer) -> None:
        order = self._scene.result.tree.order
        if pointer.kind == "box":
            corners = np.sort(pointer.path[[0, -1]], axis=0).round().clip(0, len(order)).astype(int)
            self._select_leaves(np.concatenate([order[a:b] for a, b in corners.T]))
        elif pointer.kind in ("hover", "leave"):
            inside = (
                pointer.kind == "hover"
                and 0 <= pointer.path.min() <= pointer.path.max() < len(order)
            )
            self._explorer._pair = (int(pointer.y), int(pointer.x)) if inside else ()
        elif pointer.key not in ARROW_STEPS:
            self._clear()

    def clusters(self, pointer: Pointer) -> None:
        ex, view, data = self._explorer, self._scene.points, self._scene.data
        if pointer.kind == "lasso":
            inside = Path(pointer.path).contains_points(view.xy)
            ex.selection = data.table_rows(np.flatnonzero(inside))
        elif pointer.kind == "click":
            extent = np.ptp(view.xy, axis=0)
            extent = np.where(extent > 0, extent.max() if view.to_scale else extent, np.inf)
            distances = np.hypot(*((view.xy - pointer.path[-1]) / extent).T)
            nearest = int(data.table_rows(distances.argmin()))
            if distances.min() > _CLICK_REACH or nearest == ex.focus:
                self._clear()
            else:
                ex.set(focus=nearest, selection=[])
        elif pointer.key in ARROW_STEPS:
            now = [] if ex.focus is None else data.own_rows([ex.focus]).tolist()
            ex.focus = data.table_rows(
                (now[0] + ARROW_STEPS[pointer.key]) % len(view) if now else 0
            )
        else:
            self._clear()

    def dendrogram(self, pointer: Pointer) -> None:
        result = self._scene.result
        log = result.plan.log_heights
        if pointer.kind == "level":
            # The robust linkage grafts a new tree for each k. A drag keeps to the one that it
            # began on, so that one height means one k.
            drag = pointer.path[0].tobytes(), weakref.ref(result.evidence), result.plan.linkage
            tree = self._memo("dragged", drag, lambda: result.tree)
            self._choose_k(tree.clusters_at(height_at(pointer.y, log)))
        elif pointer.kind == "click":
            # A little above the click, so that one on a link's bar means that link.
            reach = 0.02 * (9 if log else result.tree.levels.max(initial=0))
            node = node_at(result.tree, pointer.x, pointer.y + reach, log)
            leaves = result.tree.leaves(node)
            self._select_leaves(leaves if len(leaves) < result.tree.n_leaves else leaves[:0])
        else:
            self._step_k(pointer.key)

    def lifetimes(self, pointer: Pointer) -> None:
        if pointer.kind == "click":
            self._choose_k(round(pointer.x))
        else:
            self._step_k(pointer.key)

    def _step_k(self, key: str) -> None:
        if key in ARROW_STEPS:
            self._choose_k(
                (self._explorer.n_clusters or self._scene.result.n_clusters) + ARROW_STEPS[key]
            )
        else:
            self._clear()

    def _choose_k(self, k: int) -> None:
        self._explorer.n_clusters = int(np.clip(k, 1, self._scene.result.tree.n_leaves))

    def _select_leaves(self, leaves: Ints) -> None:
        rows = np.flatnonzero(np.isin(self._scene.result.leaf_of_row, leaves))
        self._explorer.selection = self._scene.data.table_rows(rows)

    def _clear(self) -> None:
        self._explorer.set(selection=[], focus=None)
