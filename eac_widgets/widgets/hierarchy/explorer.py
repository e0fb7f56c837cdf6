"""``HierarchyExplorer``: AGNES and DIANA, one step at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
import traitlets
from scipy.spatial.distance import squareform

from eac_widgets.analysis.merges import Merges
from eac_widgets.analysis.splits import Splits
from eac_widgets.analysis.steps import Steps
from eac_widgets.core.checks import MAX_LEAVES, check_choice
from eac_widgets.core.coefficients import agglomerative_coefficient, tree_correlation
from eac_widgets.core.dissimilarity import METRICS, dissimilarity
from eac_widgets.core.divisive import SPLINTER_RULES
from eac_widgets.core.hierarchy import CLUSTER_DISTANCES, check_linkage
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.core.threads import Progress
from eac_widgets.core.tree import cut_tree
from eac_widgets.core.words import plural
from eac_widgets.plots.step_tree import branch_styles
from eac_widgets.plots.style import two_places
from eac_widgets.widgets import controls
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.closing import close_widgets
from eac_widgets.widgets.dashboard import Settings, setting, together
from eac_widgets.widgets.data_dashboard import DataDashboard, Whole
from eac_widgets.widgets.hierarchy.code import HierarchyWriter
from eac_widgets.widgets.hierarchy.method import HierarchyControls
from eac_widgets.widgets.hierarchy.scene import HierarchyResult, HierarchyScene
from eac_widgets.widgets.hierarchy.tabs import TABS, Tab
from eac_widgets.widgets.source import Data
from eac_widgets.widgets.worker import Update


class HierarchyExplorer(DataDashboard):
    """The dashboard for hierarchical clustering.

    ``data`` is a built-in name, an array, a DataFrame or a path. Every control is an attribute,
    named as in ``agnes``, ``diana`` and ``make_dataset``, and may be given here as a keyword.
    """

    algorithm = setting(traitlets.CaselessStrEnum(["agnes", "diana"], "agnes"))
    linkage = setting(traitlets.Enum(CLUSTER_DISTANCES, "average"))
    splinter = setting(traitlets.Enum(SPLINTER_RULES, "average"))
    metric = setting(traitlets.Any("euclidean"))
    n_clusters = setting(Whole(None, allow_none=True, min=1))
    """None is the number of true classes, or without them the k of the longest lifetime."""
    step = setting(Whole(None, allow_none=True, min=1))
    """None is the step at which ``n_clusters`` stand. Past the last step, it is the last."""
    view = setting(traitlets.Enum(list(TABS), "steps"))

    def __init__(self, data: Any = "blobs", *, true_labels: Any = None, **settings: Any) -> None:
        self._tabs: dict[str, Tab] = {}
        self.shown: HierarchyScene | None = None
        """What is on screen, which may be behind the settings."""
        if settings.get("metric") == "precomputed" and hasattr(data, "to_numpy"):
            data = data.to_numpy()  # A table's columns would be guessed at and scaled.
        if settings.get("metric") == "precomputed" and np.ndim(data) == 1:
            data = squareform(data)
        super().__init__(settings.pop("dataset", data), true_labels, **settings)
        self._method = method = HierarchyControls(self)
        more, folded = controls.fold(
            c for c in self.data_controls if c is not self.outliers_control
        )
        tabs = controls.tabs(self, "view", {name: (t.label, t.tooltip) for name, t in TABS.items()})
        self.board = self._open(self.view).boards[0]
        self._stage = ipywidgets.VBox([self.board])
        self.children = [
            controls.row(self.dataset_control, *method.method),
            controls.row(
                tabs, self.noise_control, self.outliers_control, self.upload_button(), more
            ),
            folded,
            self.status,
            self._stage,
            controls.row(method.player, method.by_hand, method.k),
        ]
        self._start()

    @property
    def result(self) -> HierarchyResult:
        """The result for the settings as they are now. It waits for work that is under way."""
        scene: HierarchyScene = self._current()
        return scene.result

    def to_code(self) -> str:
        """A short script that gives the same labels."""
        return HierarchyWriter().script(self._current())

    def close(self) -> None:
        for tab in self._tabs.values():
            for board in tab.boards:
                close_widgets(board)
        super().close()

    @traitlets.validate("metric")
    def _check_metric(self, proposal: Any) -> Any:
        if not callable(proposal.value):
            check_choice("metric", proposal.value, METRICS)
        return proposal.value

    def _load(self, settings: Settings) -> Data:
        if settings.metric == "precomputed":  # A file of distances is never scaled by a guess.
            settings = Settings(**vars(settings) | {"scaling": "none"})
        return super()._load(settings)

    def _open(self, name: str) -> Tab:
        if name not in self._tabs:
            self._tabs[name] = TABS[name](self)
        return self._tabs[name]

    def _setting_changed(self, change: Any) -> None:
        with self.as_one_change():
            self._open(self.view)
            super()._setting_changed(change)

    def _work(self, settings: Settings, progress: Progress) -> Iterator[Update]:
        scene = self._make_scene(settings, progress)
        board, update = self._tabs[settings.view].paint(scene, progress)
        yield together(update, partial(self._show, scene, board))

    def _make_scene(self, settings: Settings, progress: Progress) -> HierarchyScene:
        data, memo = self._load(settings), self._memo
        steps = self._steps(data, settings, progress)
        tree, n = steps.tree, steps.tree.n_leaves
        node_styles, *scores = memo(
            "scores",
            steps,
            lambda: (
                branch_styles(tree, steps.heirs),
                agglomerative_coefficient(tree.linkage_matrix),
                tree_correlation(tree, steps.distances, progress),
            ),
        )
        k = settings.n_clusters or memo("k", steps, lambda: _natural_k(data, steps))
        result = memo(
            "result", (steps, k), lambda: HierarchyResult(data, steps, cut_tree(tree, k), *scores)
        )
        styles = memo("styles", result, lambda: node_styles[steps.standing(k)])
        number = min(settings.step or steps.number_of(min(n - k, n - 2)), len(steps))
        step = memo("step", (steps, number), lambda: steps.step(number, progress))
        points = self._project(data, settings)
        return HierarchyScene(settings, data, points, result, node_styles, styles, number, step)

    def _steps(self, data: Data, settings: Settings, progress: Progress) -> Steps:
        memo, metric = self._memo, settings.metric
        if data.X.shape[0] < 2:
            raise ValueError("A hierarchy needs at least 2 points.")
        kind: Any = Splits if settings.algorithm == "diana" else Merges
        rule = settings.splinter if kind is Splits else settings.linkage
        if kind is Merges:
            check_linkage(rule, metric)
        distances = memo(
            "distances", (data, metric), lambda: dissimilarity(data.X, metric, MAX_LEAVES)
        )
        steps: Steps = memo(
            "steps",
            (distances, kind, rule),
            lambda: kind(distances, rule, progress, data.row_label),
        )
        return steps

    def _show(self, scene: HierarchyScene, board: Board) -> None:
        self.shown, self.board, self._stage.children = scene, board, [board]
        self._show_data(scene.data)
        self._method.show(scene)
        self.status.summary = _summary(scene)


def _natural_k(data: Data, steps: Steps) -> int:
    n_classes = 0 if data.truth is None else len(np.unique(data.truth[data.truth >= 0]))
    return n_classes or longest_lived(lifetimes(steps.tree, "gap"))


def _summary(scene: HierarchyScene) -> str:
    result, kind = scene.result, "divisive" if scene.method == "diana" else "agglomerative"
    scores = {
        f"{kind} coefficient": result.coefficient,
        "cophenetic correlation": result.cophenetic_correlation,
    }
    parts = [scene.data.summary, plural(len(result.cut.labels), "point")]
    parts += [f"{name} {two_places(score)}" for name, score in scores.items() if np.isfinite(score)]
    if result.cut.splits_tie:
        parts.append(f"k = {result.n_clusters} splits a tie, so other clusters are as good")
    return " · ".join(filter(None, parts))
