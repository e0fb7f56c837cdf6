"""How the explorer's attributes follow the gestures on its panels."""

import numpy as np
from matplotlib.path import Path

from eac_widgets.widgets.base.canvas import ARROW_STEPS, Canvas, Pointer
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.explorer.charts import PER_PAGE, TILES, first_partition
from eac_widgets.widgets.explorer.scene import Scene

AUTO_K = "a"
"""The key that gives the choice of k back to the rule."""


class Gestures:
    """Each handler reads the scene that the user sees, and sets the explorer's traits."""

    def __init__(self, explorer: Owner) -> None:
        self._explorer = explorer

    @property
    def _scene(self) -> Scene:
        scene: Scene = self._explorer.shown  # A canvas without a picture reports nothing.
        return scene

    def partitions(self, pointer: Pointer) -> None:
        ex, total = self._explorer, self._scene.result.partitions.shape[1]
        first, by = first_partition(self._scene.settings, total), ARROW_STEPS.get(pointer.key)
        if by and ex.enlarged is None:
            pages = -(-total // PER_PAGE)
            ex.page = (min(ex.page, pages - 1) + by) % pages
        elif by:
            ex.enlarged = (min(ex.enlarged, total - 1) + by) % total
        elif pointer.kind == "clear":
            self.shared(pointer)
        elif ex.enlarged is not None:
            ex.set(enlarged=None, page=first // PER_PAGE)
        elif pointer.key == "Enter":
            ex.enlarged = first
        elif pointer.kind == "click" and 0 <= pointer.x < TILES[1] and 0 <= pointer.y < TILES[0]:
            tile = first + int(pointer.y) * TILES[1] + int(pointer.x)
            ex.enlarged = tile if tile < total else None

    def clusters(self, pointer: Pointer) -> None:
        ex, data = self._explorer, self._scene.data
        if pointer.kind == "row":
            row = int(data.table_rows(pointer.number))
            ex.set(focus=None if row == ex.focus else row, selection=[])
        elif pointer.key in ARROW_STEPS:
            now = [] if ex.focus is None else data.own_rows([ex.focus]).tolist()
            row = (now[0] + ARROW_STEPS[pointer.key]) % len(self._scene.points) if now else 0
            ex.focus = data.table_rows(row)
        else:
            self.shared(pointer)

    def k_axis(self, pointer: Pointer) -> None:
        """For a chart with k along x, on a board that has no tree to cut in the browser."""
        if pointer.kind == "click":
            self._choose_k(round(pointer.x))
        elif pointer.key in ARROW_STEPS:
            now = self._explorer.n_clusters or self._scene.result.n_clusters
            self._choose_k(now + ARROW_STEPS[pointer.key])

    def shared(self, pointer: Pointer) -> None:
        """The cut and the selection, which mean the same on every panel."""
        ex, scene = self._explorer, self._scene
        if pointer.kind == "cut":
            self._choose_k(pointer.number)
        elif pointer.key == AUTO_K:
            ex.set(n_clusters=None, distance_threshold=None)
        elif pointer.kind == "lasso":
            inside = Path(pointer.path).contains_points(scene.points.xy)
            ex.selection = scene.data.table_rows(np.flatnonzero(inside))
        elif pointer.kind == "leaves":
            order = scene.result.tree.order
            leaves = np.concatenate([order[max(a, 0) : max(b, 0)] for a, b in pointer.spans])
            rows = np.flatnonzero(np.isin(scene.result.leaf_of_row, leaves))
            ex.selection = scene.data.table_rows(rows)
        elif pointer.kind == "clear" or pointer.key == "Escape":
            ex.set(selection=[], focus=None)

    def _choose_k(self, k: int) -> None:
        self._explorer.n_clusters = int(np.clip(k, 1, self._scene.result.tree.n_leaves))


def lassoed(explorer: Owner, name: str) -> Canvas:
    """A canvas for a scatter chart of the rows, in which they can be selected."""
    canvas = Canvas(name, hint="Lasso points to select them. Esc clears.", drag="lasso", zoom=True)
    return explorer.attach(canvas, Gestures(explorer).shared)
