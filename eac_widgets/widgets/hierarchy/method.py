"""The hierarchy explorer's controls for the method and the steps."""

from typing import Any

import ipywidgets

from eac_widgets.data.datasets import DATASETS
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES
from eac_widgets.hierarchy.steps import BY_HAND
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.metric_labels import METRIC_LABELS
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.base.player import Player
from eac_widgets.widgets.hierarchy.scene import HierarchyScene

_FEW_POINTS, _MOST_CLUSTERS = 8, 20
_SLOW_STEP_MS, _QUICK_STEP_MS = 1200, 100


class HierarchyControls:
    def __init__(self, ex: Owner) -> None:
        self._explorer, self._k, self._number, self._last = ex, 1, 1, 1
        algorithms = {"agnes": "AGNES: merge", "diana": "DIANA: split"}
        linkages = {name: name for name in CLUSTER_DISTANCES}
        rules = {"average": "by average", "nearest": "by nearest"}
        self.method = [
            controls.dropdown(ex, "algorithm", "Algorithm", algorithms, "Bottom up or top down"),
            controls.dropdown(ex, "linkage", "Linkage", linkages, "The distance between clusters"),
            controls.dropdown(ex, "splinter", "Splinter", rules, "Which points join the splinter"),
            controls.dropdown(ex, "metric", "Metric", METRIC_LABELS, "The distance between points"),
        ]
        self.k = controls.slider(
            ex,
            "n_clusters",
            "Clusters",
            (1, _MOST_CLUSTERS, 1),
            "Where to cut the tree",
            to_control=lambda chosen: chosen or self._k,
            to_trait=self._follow_the_cut,
        )
        self.player = controls.Binding(
            ex, "step", Player(min=1), lambda step: min(step or self._number, self._last)
        )
        tooltip = f"Start over on {_FEW_POINTS} points, with the table of their distances"
        self.by_hand = controls.Binding(
            ex,
            "n_samples",
            ipywidgets.ToggleButton(description="By hand", tooltip=tooltip),
            lambda n: n is not None and n <= BY_HAND,
            self._start_over,
        )
        ex.observe(lambda _: self._show_what_applies(), ["algorithm", "view", "dataset"])
        self._show_what_applies()

    def show(self, scene: HierarchyScene) -> None:
        steps = scene.result.steps
        self._k, self._number, self._last = scene.result.n_clusters, scene.number, len(steps)
        self.k.show(max=min(_MOST_CLUSTERS, steps.tree.n_leaves))
        self.player.show(
            max=len(steps),
            noun="Step" if scene.method == "diana" else "Merge",
            interval=_SLOW_STEP_MS if steps.by_hand else _QUICK_STEP_MS,
        )

    def _show_what_applies(self) -> None:
        ex, (_, linkage, splinter, _) = self._explorer, self.method
        controls.set_visible(linkage.control, ex.algorithm == "agnes")
        controls.set_visible(splinter.control, ex.algorithm == "diana")
        controls.set_visible(self.by_hand.control, ex.dataset in DATASETS)
        self.player.control.layout.visibility = None if ex.view == "steps" else "hidden"

    def _follow_the_cut(self, k: Any) -> Any:
        self._explorer.step = None
        return k

    def _start_over(self, by_hand: bool) -> int | None:
        ex = self._explorer
        ex.step = 1 if by_hand else None
        if by_hand and (ex.n_clusters or 0) > _FEW_POINTS:
            ex.n_clusters = None
        return _FEW_POINTS if by_hand else None
