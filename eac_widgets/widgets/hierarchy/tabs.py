"""The hierarchy explorer's tabs. Each is built when first opened, and only sets traits."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from eac_widgets._kernels.linkage.trees import division_matrix
from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.algorithms import BY_CENTROIDS, CLUSTER_DISTANCES, agglomerate, split_up
from eac_widgets.plots.agreement import confusion_chart
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.cuts import Cursor
from eac_widgets.plots.base.style import PALETTE, cluster_styles
from eac_widgets.plots.hierarchy.linkage_tile import linkage_tile_chart
from eac_widgets.plots.hierarchy.step_points import step_points_chart
from eac_widgets.plots.hierarchy.step_tree import step_tree_chart
from eac_widgets.plots.hierarchy.worksheet import worksheet_chart
from eac_widgets.plots.method.lifetime import cuts_ahead
from eac_widgets.plots.method.scatter import following_the_cut, headlines, scatter_chart
from eac_widgets.plots.method.tracks import colourings, extra_height, with_tracks
from eac_widgets.plots.method.tree import tree_chart, with_cut
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import ARROW_STEPS, Canvas, Pointer
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.hierarchy.scene import HierarchyScene

_STEPS = [*["step tree"] * 5, "words words"]
_CLUSTERS = ["clusters dendrogram", "clusters confusion"]
_BY_HAND = [*["step tree"] * 4, *["step table"] * 6, *["words words"] * 2]


class _HierarchyTab(Tab):
    @property
    def _shown(self) -> HierarchyScene:
        scene: HierarchyScene = self.dashboard.shown  # A canvas without a picture reports nothing.
        return scene


class StepsTab(_HierarchyTab):
    label = "Steps"
    tooltip = "One merge, or one move of a split, at a time"

    def build(self) -> None:
        attach, keys = self.dashboard.attach, "← → step."
        canvases = [
            attach(Canvas("step", step_points_chart, hint=keys, zoom=True), self._press),
            attach(
                Canvas(
                    "tree",
                    step_tree_chart,
                    hint=f"Click a link to go there. {keys}",
                    click="place",
                    zoom=True,
                ),
                self._go_to_link,
            ),
            attach(Canvas("table", worksheet_chart, hint=keys), self._press),
        ]
        self._words = controls.text_area().add_class("eac-step")
        self.board = Board(_STEPS, canvases, extras={"words": self._words})

    def work(self, scene: HierarchyScene, progress: Progress) -> Iterator[Update]:
        step, steps, metric = scene.step, scene.result.steps, scene.settings.metric
        board, tree, k = self.board, steps.tree, step.n_clusters
        # Beyond the palette's colours no marker would be told apart.
        looks = self.memo("looks", steps, lambda: scene.node_styles % len(PALETTE))
        labels, styles = self.memo(
            "cut", (steps, k), lambda: (tree.labels(k), looks[steps.standing(k)])
        )
        parts = tuple(looks[list(step.nodes)].tolist())
        n_features, (news, formula) = scene.data.X.shape[1], step.words
        route = metric if n_features == 2 else ""
        if n_features > 2 and metric != "precomputed":
            news += f" Distances use all {n_features:,} features."
        heights, names = scene.heights, RowNames(scene.data)
        whole = self.memo(
            "tree", tree, lambda: with_cut(tree_chart(tree, heights), tree, heights, ())
        )
        updates: list[Update] = [
            board.link(Cursor(k, gesture=scene.settings._gesture), scene.cuts),
            board.canvases["step"].paint(scene.points, labels, styles, step, parts, route, names),
            board.canvases["tree"].paint(whole, tree, heights, step.merge),
            partial(setattr, self._words, "value", controls.paragraphs(news, formula)),
            partial(board.arrange, _BY_HAND if steps.by_hand else _STEPS),
        ]
        if step.worksheet:
            updates.append(board.canvases["table"].paint(step.worksheet, parts))
        yield together(*updates)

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
            Canvas("clusters", hint="Point at a row for its name.", zoom=True),
            attach(
                Canvas("dendrogram", hint=hint, drag="level", click="level", zoom=True),
                self._move_cut,
            ),
            Canvas("confusion", confusion_chart),
        ]
        self.board = Board(_CLUSTERS, canvases)

    def work(self, scene: HierarchyScene, progress: Progress) -> Iterator[Update]:
        result, data, canvases = scene.result, scene.data, self.board.canvases
        tree, labels, heights = result.steps.tree, result.cut.labels, scene.heights
        truth = np.full(len(labels), -1) if data.truth is None else data.truth
        ks = cuts_ahead(tree.n_leaves, result.n_clusters)

        tracks = self.memo(
            "tracks", scene.annotations, lambda: colourings(scene.annotations.values())
        )

        def charts() -> tuple[Chart, Chart]:
            title = headlines(tree, ks, truth, slice(None))
            points = scatter_chart(scene.points, labels, title, RowNames(data))
            cut = with_cut(tree_chart(tree, heights), tree, heights, ks)
            cut = with_tracks(cut, tracks, tree.order, "bottom")
            return following_the_cut(points, tree.starts), cut

        points, cut = self.memo("charts", (tree, scene.points, ks, tracks), charts)
        yield together(
            self.board.link(Cursor(result.n_clusters, gesture=scene.settings._gesture), scene.cuts),
            canvases["clusters"].paint(points),
            canvases["dendrogram"].paint(cut),
            partial(self.board.arrange, _CLUSTERS, extra_height(tracks)),
            canvases["confusion"].paint(labels, truth, data.class_names, scene.styles),
        )

    def _move_cut(self, pointer: Pointer) -> None:
        if pointer.kind == "cut":
            self.dashboard.set(n_clusters=pointer.number, step=None)


class LinkagesTab(Tab):
    label, name = "Side by side", "linkages"
    tooltip = "Every linkage, and DIANA, on the same data and with the same k"
    _METHODS = (*CLUSTER_DISTANCES, "diana")

    def build(self) -> None:
        hint = "Click, or press Enter, to choose this method."
        canvases = [
            self.dashboard.attach(
                Canvas(name, linkage_tile_chart, hint=hint, click="place"),
                partial(self._choose, name),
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
