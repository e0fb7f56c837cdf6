"""The explorer's controls for the method. An option that is left to the recipe shows its choice."""

from collections.abc import Iterable
from math import isqrt
from typing import Any

import ipywidgets
from sklearn.cluster import AgglomerativeClustering, BisectingKMeans
from sklearn.mixture import GaussianMixture

from eac_widgets.core.metric import METRICS
from eac_widgets.core.partitions import INITS
from eac_widgets.data.columns import unique_names
from eac_widgets.data.value import Data
from eac_widgets.recipes.planning import K_RULES, LINKAGES, RECIPES
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.metric_labels import METRIC_LABELS
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.base.player import Player
from eac_widgets.widgets.explorer.scenarios import SCENARIOS
from eac_widgets.widgets.explorer.scene import OWN_COLOURS, Scene

_FOCUS = "co-association"
_MOST_COLUMNS = 200
_BASES = {
    None: "k-means",
    GaussianMixture(reg_covar=1e-4, max_iter=20, tol=1e-2): "Gaussian mixture",
    AgglomerativeClustering(): "Ward's method",
    BisectingKMeans(): "bisecting k-means",
}


def _or_recipe(values: Iterable[str]) -> dict[Any, str]:
    return {None: "recipe's choice"} | {value: value for value in values}


def _columns(data: Data) -> list[str]:
    if data.table is None:
        return list(data.feature_names[:_MOST_COLUMNS])
    return unique_names(data.table.frame.columns[:_MOST_COLUMNS])


class MethodControls:
    def __init__(self, ex: Owner) -> None:
        self._explorer = ex
        self._k_range, self._k = (2, 2), 1
        self._columns: list[str] = []
        self.recipe = controls.dropdown(
            ex,
            "recipe",
            "Recipe",
            {name: name for name in RECIPES},
            "Fills the options that you leave alone: classic is the textbook method",
        )
        self.recipe.control.add_class("eac-short")
        self.pin = controls.button(
            ex,
            "Pin",
            "Keep this result, to see it beside the next",
            lambda: ex.unpin() if ex._pinned else ex.pin(),
        )
        ex.observe(
            lambda c: setattr(self.pin, "description", "Unpin" if c.new else "Pin"), "_pinned"
        )
        self.size = controls.slider(
            ex, "n_partitions", "Ensemble size", (1, 500, 1), "How many partitions vote"
        )
        self.linkage = controls.dropdown(
            ex,
            "linkage",
            "Linkage",
            _or_recipe(LINKAGES),
            "How the tree measures two clusters' distance",
        )
        self.scenario = controls.dropdown(
            ex,
            "scenario",
            "Scenario",
            {None: "choose…"} | {name: name for name in SCENARIOS},
            "Sets all controls at once",
        )
        self.scenario.control.add_class("eac-wide")
        k_range = controls.labelled(
            ex,
            ipywidgets.IntRangeSlider(min=1, max=100),
            "k range",
            "Each partition draws its k from this range",
        )
        self._k_range_control = controls.Binding(
            ex, "k_range", k_range, lambda chosen: chosen or self._k_range
        )
        self._k_control = controls.slider(
            ex,
            "n_clusters",
            "Clusters",
            (1, 30, 1),
            "Fixes k, in place of the rule",
            to_control=lambda chosen: chosen or self._k,
        )
        rule = controls.dropdown(
            ex,
            "k_rule",
            "k rule",
            _or_recipe(K_RULES),
            "Chooses k, unless it is fixed",
            to_trait=self._free_the_cut,
        )
        self._metric = controls.dropdown(
            ex,
            "metric",
            "Metric",
            {name: label for name, label in METRIC_LABELS.items() if name in METRICS},
            "The distance between rows. Correlation compares their shapes, whatever their levels",
        )
        self._ensemble_controls = [
            self._k_range_control,
            controls.dropdown(
                ex, "init", "k-means start", _or_recipe(INITS), "How centres are first placed"
            ),
            controls.dropdown(
                ex,
                "split_at_gaps",
                "At gaps",
                _or_recipe([]) | {True: "split clusters", False: "leave whole"},
                "Whether a k-means cluster that spans empty space falls into pieces",
            ),
            controls.dropdown(
                ex, "base_estimator", "Base method", _BASES, "What makes each partition"
            ),
            controls.slider(
                ex,
                "subsample",
                "Rows seen",
                (0.1, 1, 0.05),
                "The share of the rows that each partition sees",
                ".0%",
            ),
            controls.slider(
                ex,
                "max_features",
                "Features seen",
                (0.1, 1, 0.05),
                "The share of the features that each partition sees",
            ),
            controls.slider(
                ex, "random_state", "Ensemble seed", (0, 99, 1), "Draws other partitions"
            ),
        ]
        self.folded = [
            self._metric,
            rule,
            self._k_control,
            *self._ensemble_controls,
            controls.dropdown(
                ex,
                "weighting",
                "Votes",
                {None: "equal", "local": "locally weighted"},
                "Local weighting trusts the clusters that the other partitions leave whole",
            ),
            controls.button(
                ex,
                "Back to the recipe",
                "Forget the k range, the start, the linkage and the cut",
                lambda: ex.set(
                    k_range=None,
                    init=None,
                    split_at_gaps=None,
                    max_iter=None,
                    linkage=None,
                    k_rule=None,
                    n_clusters=None,
                    distance_threshold=None,
                ),
            ),
        ]
        player = Player(min=1, max=ex.n_partitions, noun="Partition", interval=120)
        self.player = controls.Binding(
            ex,
            "step",
            player,
            lambda step: min(step or ex.n_partitions, ex.n_partitions),
            lambda step: step if step < ex.n_partitions else None,
        )
        ex.observe(lambda change: self.player.show(max=change.new), "n_partitions")
        self._colours = controls.dropdown(
            ex,
            "colour_by",
            "Colour by",
            self._colourings(),
            "What the points' colours mean",
            to_control=lambda chosen: chosen if ex.focus is None else _FOCUS,
            to_trait=self._drop_the_focus,
        )
        self.colours = self._colours.control
        ex.observe(lambda _: self._colours.offer(self._colourings()), "focus")
        ex.observe(lambda _: self._show_colours(), "view")
        self._show_colours()

    def _colourings(self) -> dict[str, str]:
        """A point that was clicked colours the others, and is an entry for as long as it does."""
        ex = self._explorer
        names = [*OWN_COLOURS, *[_FOCUS] * (ex.focus is not None), *self._columns]
        return {name: name for name in names}

    def _drop_the_focus(self, colour_by: str) -> str:
        self._explorer.focus = None
        return colour_by

    def _show_colours(self) -> None:
        # Only the panels heed it. It keeps its place, so that the player does not jump.
        self.colours.layout.visibility = None if self._explorer.view == "panels" else "hidden"

    def show(self, scene: Scene) -> None:
        """Let the controls of the options that are not set show what was used."""
        result, given = scene.result, scene.data.given
        self.size.show(max=given.n_partitions if given else 500)
        for binding in self._ensemble_controls:
            controls.set_visible(binding.control, not given)
        fixed = scene.data.is_distances and scene.settings.metric != "precomputed"
        controls.set_visible(self._metric.control, not (given or fixed))
        self._columns = [*(track.name for track in scene.tracks), *_columns(scene.data)]
        self._colours.offer(self._colourings())
        n = result.tree.n_leaves
        self._k_range, self._k = result.k_range, result.n_clusters
        self._k_range_control.show(max=min(n, max(20, 5 * isqrt(n))))
        self._k_control.show()

    def _free_the_cut(self, k_rule: Any) -> Any:
        self._explorer.set(n_clusters=None, distance_threshold=None)
        return k_rule
