"""The hierarchy explorer's tabs. Each is built when first opened, and only sets traits."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from eac_widgets._kernels.linkage.trees import division_matrix
from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.core.cut import cut_tree
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.algorithms import BY_CENTROIDS, CLUSTER_DISTANCES, agglomerate, split_up
from eac_widgets.plots.agreement import ConfusionPanel
from eac_widgets.plots.base.style import PALETTE, cluster_styles
from eac_widgets.plots.hierarchy.linkage_tile import LinkageTilePanel
from eac_widgets.plots.hierarchy.step_points import StepPointsPanel
from eac_widgets.plots.hierarchy.step_tree import StepTreePanel, headroom
from eac_widgets.plots.hierarchy.worksheet import WorksheetPanel
from eac_widgets.plots.method.scatter import ScatterPanel, headline
from eac_widgets.plots.method.tree import DendrogramPanel
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import ARROW_STEPS, Canvas, Pointer
from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.hierarchy.scene import HierarchyScene


class _HierarchyTab(Tab):
    @property
    def _shown(self) -> HierarchyScene:
        scene: HierarchyScene = self.dashboard.shown  # A canvas without a picture reports nothing.
        return scene


class StepsTab(_HierarchyTab):
    label = "Steps"
    tooltip = "One merge, or one move of a split, at a time"

    def build(self) -> None:
        self._boards = [
            self._board([*["step tree"] * 5, "words words"]),
            self._board([*["step tree"] * 4, *["step table"] * 6, *["words words"] * 2]),
        ]
        self.board = self._boards[0]

    def close(self) -> None:
        for board in self._boards:
            close_widgets(board)

    def _board(self, mosaic: list[str]) -> Board:
        attach, keys = self.dashboard.attach, "← → step."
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

    def work(self, scene: HierarchyScene, progress: Progress) -> Iterator[Update]:
        step, steps, metric = scene.step, scene.result.steps, scene.settings.metric
        board, k = self._boards[steps.by_hand], step.n_clusters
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
        yield together(*updates, partial(setattr, self, "board", board))

    def _press(self, pointer: Pointer) -> None:
        if pointer.key in ARROW_STEPS:
            last = len(self._shown.result.steps)
            now = min(self.dashboard.step or self._shown.number, last)
            self.dashboard.step = int(np.clip(now + ARROW_STEPS[pointer.key], 1, last))

    def _go_to_link(self, pointer: Pointer) -> None:
        if pointer.kind != "click":
            return self._press(pointer)
        steps = self._shown.result.steps
        tree, heights = steps.tree, steps.tree.linkage_matrix[:, 2]
        left, right = (tree.starts + tree.sizes / 2)[tree.children].T
        across = (np.clip(pointer.x, left, right) - pointer.x) / tree.n_leaves
        up = (heights - pointer.y) / (heights.max() or 1)
        self.dashboard.step = steps.number_of(int(np.hypot(across, up).argmin()))


class ClustersTab(_HierarchyTab):
    label = "Clusters"
    tooltip = "The tree cut into k clusters, and how they meet the true classes"

    def build(self) -> None:
        attach, hint = self.dashboard.attach, "Drag, or press ↑ ↓, to move the cut."
        canvases = [
            attach(Canvas("clusters", ScatterPanel)),
            attach(Canvas("dendrogram", DendrogramPanel, hint=hint, drag="level"), self._move_cut),
            attach(Canvas("confusion", ConfusionPanel)),
        ]
        self.board = Board(["clusters dendrogram", "clusters confusion"], canvases)

    def work(self, scene: HierarchyScene, progress: Progress) -> Iterator[Update]:
        result, data, styles, board = scene.result, scene.data, scene.styles, self.board
        tree, labels, canvases = result.steps.tree, result.cut.labels, board.canvases
        truth = np.full(len(labels), -1) if data.truth is None else data.truth
        yield together(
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
            k = (self.dashboard.n_clusters or result.n_clusters) + ARROW_STEPS[pointer.key]
        else:
            return
        self.dashboard.set(n_clusters=int(np.clip(k, 1, len(result.cut.labels))), step=None)


class LinkagesTab(Tab):
    label, name = "Side by side", "linkages"
    tooltip = "Every linkage, and DIANA, on the same data and with the same k"
    _METHODS = (*CLUSTER_DISTANCES, "diana")

    def build(self) -> None:
        hint = "Click, or press Enter, to choose this method."
        canvases = [
            self.dashboard.attach(
                Canvas(name, LinkageTilePanel, hint=hint), partial(self._choose, name)
            )
            for name in self._METHODS
        ]
        self.board = Board([" ".join(self._METHODS[:4]), " ".join(self._METHODS[4:])], canvases)

    def work(self, scene: HierarchyScene, progress: Progress) -> Iterator[Update]:
        updates = []
        for name, canvas in self.board.canvases.items():
            clusters = self._clusters(name, scene, progress)
            title, chosen = "DIANA" if name == "diana" else name, name == scene.method
            updates.append(canvas.paint(scene.points, title, *clusters, scene.data.truth, chosen))
        yield together(*updates)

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
            self.dashboard.set(**method)
