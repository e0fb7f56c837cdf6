"""The hierarchy explorer's tabs. Each is built when first opened, and only sets traits."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from eac_widgets.core.arrays import Ints
from eac_widgets.core.hierarchy import BY_CENTROIDS, CLUSTER_DISTANCES, agglomerate, split_up
from eac_widgets.core.linkage import division_matrix
from eac_widgets.core.stages import Memo
from eac_widgets.core.threads import Progress
from eac_widgets.core.tree import Tree, cut_tree
from eac_widgets.plots.agreement import ConfusionPanel
from eac_widgets.plots.linkage_tile import LinkageTilePanel
from eac_widgets.plots.scatter import ScatterPanel, headline
from eac_widgets.plots.step_points import StepPointsPanel
from eac_widgets.plots.step_tree import StepTreePanel, headroom
from eac_widgets.plots.style import PALETTE, cluster_styles
from eac_widgets.plots.tree import DendrogramPanel
from eac_widgets.plots.worksheet import WorksheetPanel
from eac_widgets.widgets import controls
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.canvas import Canvas, Pointer
from eac_widgets.widgets.dashboard import together
from eac_widgets.widgets.gestures import ARROW_STEPS
from eac_widgets.widgets.hierarchy.scene import HierarchyScene
from eac_widgets.widgets.worker import Update

if TYPE_CHECKING:
    from eac_widgets.widgets.hierarchy.explorer import HierarchyExplorer


class Tab:
    label: str
    tooltip: str
    boards: list[Board]

    def __init__(self, explorer: "HierarchyExplorer") -> None:
        self.explorer, self.memo = explorer, Memo()
        self.build()

    def build(self) -> None:
        """Make ``boards``."""
        raise NotImplementedError

    def paint(self, scene: HierarchyScene, progress: Progress) -> tuple[Board, Update]:
        """On the worker's thread: the board to show, and the update that fills it."""
        raise NotImplementedError

    @property
    def _shown(self) -> HierarchyScene:
        assert self.explorer.shown is not None  # A canvas without a picture reports nothing.
        return self.explorer.shown


class StepsTab(Tab):
    label = "Steps"
    tooltip = "One merge, or one move of a split, at a time"

    def build(self) -> None:
        self.boards = [
            self._board([*["step tree"] * 5, "words words"]),
            self._board([*["step tree"] * 4, *["step table"] * 6, *["words words"] * 2]),
        ]

    def _board(self, mosaic: list[str]) -> Board:
        attach, keys = self.explorer.attach, "← → step."
        canvases = [
            attach(Canvas("step", StepPointsPanel, hint=keys), self._press),
            attach(
                Canvas("tree", StepTreePanel, hint=f"Click a link to go there. {keys}"),
                self._go_to_link,
            ),
        ]
        if "step table" in mosaic:
            canvases.append(attach(Canvas("table", WorksheetPanel, hint=keys), self._press))
        return Board(mosaic, canvases, extras={"words": controls.text_area().add_class("eac-step")})

    def paint(self, scene: HierarchyScene, progress: Progress) -> tuple[Board, Update]:
        step, steps, metric = scene.step, scene.result.steps, scene.settings.metric
        board, k = self.boards[steps.by_hand], step.n_clusters
        # Beyond the palette's colours no marker would be told apart, and each costs time to draw.
        looks = self.memo("looks", steps, lambda: scene.node_styles % len(PALETTE))
        cut, styles = self.memo(
            "cut", (steps, k), lambda: (cut_tree(steps.tree, k), looks[steps.standing(k)])
        )
        parts = tuple(looks[list(step.nodes)].tolist())
        n_features, (news, formula) = scene.data.X.shape[1], step.words
        route = metric if n_features == 2 else ""
        if n_features > 2 and metric != "precomputed":
            news += f" Distances use all {n_features:,} features."
        updates: list[Update] = [
            board.canvases["step"].paint(scene.points, cut.labels, styles, step, parts, route),
            board.canvases["tree"].paint(steps.tree, cut, styles, step.merge, scene.height_name),
            partial(setattr, board.children[-1], "value", controls.paragraphs(news, formula)),
        ]
        if step.worksheet:
            updates.append(board.canvases["table"].paint(step.worksheet, parts))
        return board, together(*updates)

    def _press(self, pointer: Pointer) -> None:
        if pointer.key in ARROW_STEPS:
            last = len(self._shown.result.steps)
            now = min(self.explorer.step or self._shown.number, last)
            self.explorer.step = int(np.clip(now + ARROW_STEPS[pointer.key], 1, last))

    def _go_to_link(self, pointer: Pointer) -> None:
        if pointer.kind != "click":
            return self._press(pointer)
        steps = self._shown.result.steps
        tree, heights = steps.tree, steps.tree.linkage_matrix[:, 2]
        left, right = (tree.starts + tree.sizes / 2)[tree.children].T
        across = (np.clip(pointer.x, left, right) - pointer.x) / tree.n_leaves
        up = (heights - pointer.y) / (heights.max() or 1)
        self.explorer.step = steps.number_of(int(np.hypot(across, up).argmin()))


class ClustersTab(Tab):
    label = "Clusters"
    tooltip = "The tree cut into k clusters, and how they meet the true classes"

    def build(self) -> None:
        attach, hint = self.explorer.attach, "Drag, or press ↑ ↓, to move the cut."
        canvases = [
            attach(Canvas("clusters", ScatterPanel)),
            attach(Canvas("dendrogram", DendrogramPanel, hint=hint, drag="level"), self._move_cut),
            attach(Canvas("confusion", ConfusionPanel)),
        ]
        self.boards = [Board(["clusters dendrogram", "clusters confusion"], canvases)]

    def paint(self, scene: HierarchyScene, progress: Progress) -> tuple[Board, Update]:
        result, data, styles, [board] = scene.result, scene.data, scene.styles, self.boards
        tree, labels, canvases = result.steps.tree, result.cut.labels, board.canvases
        truth = np.full(len(labels), -1) if data.truth is None else data.truth
        return board, together(
            canvases["clusters"].paint(scene.points, labels, styles, headline(labels, truth)),
            canvases["dendrogram"].paint(
                tree, result.cut, styles, ylabel=scene.height_name, ceiling=headroom(tree)
            ),
            canvases["confusion"].paint(labels, truth, data.class_names, styles),
        )

    def _move_cut(self, pointer: Pointer) -> None:
        result = self._shown.result
        if pointer.kind != "key":
            k = result.steps.tree.clusters_at(pointer.y)
        elif pointer.key in ARROW_STEPS:
            k = (self.explorer.n_clusters or result.n_clusters) + ARROW_STEPS[pointer.key]
        else:
            return
        self.explorer.set(n_clusters=int(np.clip(k, 1, len(result.cut.labels))), step=None)


class LinkagesTab(Tab):
    label = "Side by side"
    tooltip = "Every linkage, and DIANA, on the same data and with the same k"
    _METHODS = (*CLUSTER_DISTANCES, "diana")

    def build(self) -> None:
        hint = "Click, or press Enter, to choose this method."
        canvases = [
            self.explorer.attach(
                Canvas(name, LinkageTilePanel, hint=hint), partial(self._choose, name)
            )
            for name in self._METHODS
        ]
        self.boards = [Board([" ".join(self._METHODS[:4]), " ".join(self._METHODS[4:])], canvases)]

    def paint(self, scene: HierarchyScene, progress: Progress) -> tuple[Board, Update]:
        updates = []
        for name, canvas in self.boards[0].canvases.items():
            clusters = self._clusters(name, scene, progress)
            title, chosen = "DIANA" if name == "diana" else name, name == scene.method
            updates.append(canvas.paint(scene.points, title, *clusters, scene.data.truth, chosen))
        return self.boards[0], together(*updates)

    def _clusters(
        self, name: str, scene: HierarchyScene, progress: Progress
    ) -> tuple[Ints, Ints] | tuple[None, None]:
        """A method's labels, and styles that match those of the chosen method."""
        result, distances = scene.result, scene.result.steps.distances
        if name in BY_CENTROIDS and distances.metric != "euclidean":
            return None, None
        if name == scene.method:
            return result.cut.labels, scene.styles
        splinter = name == "diana" and scene.settings.splinter

        def build() -> Tree:
            progress("Building the trees", self._METHODS.index(name) / len(self._METHODS))
            if splinter:
                return Tree(division_matrix(split_up(distances, splinter, progress)))
            return Tree(agglomerate(distances, name, progress))

        labels = self.memo(name, (distances, splinter), build).labels(result.n_clusters)
        return labels, cluster_styles(labels, (result.cut.labels, scene.styles))

    def _choose(self, name: str, pointer: Pointer) -> None:
        if pointer.kind == "click" or pointer.key == "Enter":
            method = (
                {"algorithm": name} if name == "diana" else {"algorithm": "agnes", "linkage": name}
            )
            self.explorer.set(**method)


TABS = {"steps": StepsTab, "clusters": ClustersTab, "linkages": LinkagesTab}
