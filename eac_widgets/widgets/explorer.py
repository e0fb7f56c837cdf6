"""``Explorer``: evidence accumulation, live."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
import traitlets
from matplotlib.figure import Figure

from eac_widgets.analysis.embedding import embed
from eac_widgets.core.arrays import Ints
from eac_widgets.core.checks import check_choice, check_integer
from eac_widgets.core.ensemble import INITS
from eac_widgets.core.options import K_RULES, LINKAGES, RECIPES, Options
from eac_widgets.core.result import Result
from eac_widgets.core.stages import Stages
from eac_widgets.core.threads import Progress
from eac_widgets.core.words import plural
from eac_widgets.plots.projection import Projection
from eac_widgets.plots.style import cluster_styles
from eac_widgets.widgets import controls
from eac_widgets.widgets.aligned import aligned
from eac_widgets.widgets.closing import close_widgets
from eac_widgets.widgets.code import script
from eac_widgets.widgets.dashboard import Settings, highlight, setting, together
from eac_widgets.widgets.data_dashboard import Whole
from eac_widgets.widgets.exports import Exports
from eac_widgets.widgets.method_controls import MethodControls
from eac_widgets.widgets.own_data import from_partitions
from eac_widgets.widgets.scenarios import SCENARIOS
from eac_widgets.widgets.scene import Scene, on_own_rows
from eac_widgets.widgets.views import VIEWS
from eac_widgets.widgets.views.base import View
from eac_widgets.widgets.worker import Update

_NO_ROWS = np.empty(0, np.intp)
_OTHER_ROWS = ("dataset", "n_samples", "data_seed", "_own_data", "_strokes", "read_options")
"""Settings after which a row's position means another row."""


class Explorer(Exports):
    """The dashboard for Evidence Accumulation Clustering.

    ``data`` is a built-in name, array, DataFrame or path. ``partitions`` and ``weights`` are as in
    ``consensus``, and need no data. Every control is an attribute, named as in ``EAC`` and
    ``make_dataset``, and may be given here as a keyword.
    """

    recipe = setting(traitlets.Enum(RECIPES, "auto"))
    n_partitions = setting(Whole(200, min=1))
    k_range = setting(traitlets.Any(None))
    init = setting(traitlets.Enum(INITS, None, allow_none=True))
    max_iter = setting(Whole(None, allow_none=True))
    linkage = setting(traitlets.Enum(LINKAGES, None, allow_none=True))
    k_rule = setting(traitlets.Enum(K_RULES, None, allow_none=True))
    n_clusters = setting(Whole(None, allow_none=True))
    distance_threshold = setting(traitlets.CFloat(None, allow_none=True))
    weighting = setting(traitlets.Enum(["local"], None, allow_none=True))
    base_estimator = setting(traitlets.Any(None))
    subsample = setting(traitlets.CFloat(1.0))
    max_features = setting(traitlets.Any(1.0))  # 1 is one feature and 1.0 is all, so no cast.
    n_jobs = setting(Whole(None, allow_none=True))
    random_state = setting(Whole(0))
    step = setting(Whole(None, allow_none=True, min=1))
    """How many of the partitions have voted so far. None is all of them."""
    view = setting(traitlets.Enum(list(VIEWS), "panels"))
    scenario = highlight(traitlets.Enum(list(SCENARIOS), None, allow_none=True))

    selection = highlight(traitlets.Any(_NO_ROWS))
    """The positions of the rows that are lit in every panel."""
    focus = highlight(Whole(None, allow_none=True))
    """The row whose co-association colours the others."""
    enlarged = highlight(Whole(None, allow_none=True))
    """The partition, counted from 0, that fills the grid."""
    page = highlight(Whole(0))
    colour_by = highlight(traitlets.Enum(["cluster", "confidence", "class"], "cluster"))
    _pair = highlight(traitlets.Tuple())

    def __init__(
        self,
        data: Any = None,
        *,
        true_labels: Any = None,
        partitions: Any = None,
        weights: Any = None,
        **settings: Any,
    ) -> None:
        if partitions is not None:
            data, true_labels = from_partitions(partitions, weights, data, true_labels), None
            settings.setdefault("n_partitions", np.shape(partitions)[1])
        elif weights is not None:
            raise ValueError("weights go with partitions.")
        self._views: dict[str, View] = {}
        self._singles: list[Any] = []
        self._styled: tuple[Ints, Ints] | None = None
        self.shown: Scene | None = None
        """What is on screen, which may be behind the settings."""
        scenario = settings.pop("scenario", None)
        check_choice("scenario", scenario, [None, *SCENARIOS])
        super().__init__(data, true_labels, **SCENARIOS.get(scenario, {}) | settings)
        self.board = self._open("panels").board
        self._method = method = MethodControls(self)
        more, folded = controls.fold([*self.data_controls, *method.folded])
        tabs = {name: (view.label, view.tooltip) for name, view in VIEWS.items()}
        colours = {name: name for name in type(self).colour_by.values or ()}
        self._colours = controls.dropdown(
            self, "colour_by", "Colour by", colours, "What the points' colours mean"
        ).control
        self._stage = ipywidgets.VBox()
        self.children = [
            controls.row(
                self.dataset_control,
                self.upload_button(),
                self.noise_control,
                method.size,
                method.linkage,
            ),
            controls.row(controls.tabs(self, "view", tabs), method.scenario, more),
            folded,
            self.status,
            self._stage,
            controls.row(method.player, self._colours),
        ]
        self._show_view()
        self._start()

    @property
    def result(self) -> Result:
        """The result for the settings as they are now. It waits for work that is under way."""
        scene = self._current()
        return aligned(scene.result, scene.data)

    def figure(self) -> Figure:
        """The five panels, for the current settings, as a matplotlib figure."""
        self._wait_until_current()
        return self.board.figure()

    def to_code(self) -> str:
        """A short script that gives the same labels."""
        return script(self._current())

    def panel(self, name: str) -> Any:
        """One panel as a widget of its own, which stays linked to this explorer."""
        check_choice("name", name, self.board.canvases)
        single = ipywidgets.VBox([self.status, self.board.canvases[name]])
        self._singles.append(single.add_class("eac-dashboard").add_class("eac-single"))
        return single

    def close(self) -> None:
        for widget in [*self._singles, *(view.board for view in self._views.values())]:
            close_widgets(widget)
        super().close()

    def _picture(self) -> bytes:
        """Of the open tab or, if that has drawn nothing, of the panels."""
        board = self._views.get(self.view, self._views["panels"]).board  # It may be half open.
        drawn = any(canvas.frame is not None for canvas in board.canvases.values())
        return (board if drawn else self.board).picture()

    def _open(self, name: str) -> View:
        if name not in self._views:
            self._views[name] = VIEWS[name](self)
        return self._views[name]

    def _show_view(self) -> None:
        self._stage.children = [self._open(self.view).board]
        # Only the panels heed it. It keeps its place, so that the player does not jump.
        self._colours.layout.visibility = None if self.view == "panels" else "hidden"

    @traitlets.validate("selection")
    def _check_selection(self, proposal: Any) -> Any:
        rows = np.asarray([] if proposal.value is None else proposal.value)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0):
            raise ValueError("selection takes the positions of rows, from 0, or a mask.")
        return np.unique(rows) if rows.size else _NO_ROWS

    @traitlets.validate("k_range")
    def _check_k_range(self, proposal: Any) -> Any:
        if proposal.value is not None and np.shape(proposal.value) != (2,):
            raise ValueError(f"k_range must be a pair or None; got {proposal.value!r}.")
        ends = () if proposal.value is None else proposal.value
        return tuple(check_integer("Each end of k_range", k, 1) for k in ends) or None

    def _setting_changed(self, change: Any) -> None:
        """Settings that follow from another change with it."""
        with self.as_one_change():
            name, chosen = change.name, change.new is not None
            if name == "scenario" and chosen:
                self.set(**self._scenario_settings(change.new))
            elif name == "view" and hasattr(self, "_stage"):
                self._show_view()
            elif name == "n_clusters" and chosen:
                self.distance_threshold = None
            elif name == "distance_threshold" and chosen:
                self.n_clusters = None
            elif name in _OTHER_ROWS and self.shown:
                self.selection, self.focus = _NO_ROWS, None
            if self.scenario and not self._matches(self.scenario):
                self.scenario = None
            super()._setting_changed(change)

    def _scenario_settings(self, name: str) -> dict[str, Any]:
        kept = ("view", "n_jobs")
        names = [n for n in self.trait_names(role="setting") if n[0] != "_" and n not in kept]
        return {name: self.trait_defaults(name) for name in names} | SCENARIOS[name]

    def _matches(self, name: str) -> bool:
        return all(getattr(self, n) == value for n, value in self._scenario_settings(name).items())

    def _work(self, settings: Settings, progress: Progress) -> Iterator[Update]:
        scene = self._make_scene(settings, progress)
        panels, view = self._views["panels"], self._views[settings.view]
        updates: list[Update] = [partial(self._show, scene), *panels.work(scene, progress)]
        if view is panels:
            yield together(*updates)
            return
        yield together(*updates, partial(view.board.add_class, "eac-pending"))
        for update in view.work(scene, progress):
            yield together(update, partial(view.board.remove_class, "eac-pending"))

    def _make_scene(self, settings: Settings, progress: Progress) -> Scene:
        data, memo, options = self._load(settings), self._memo, Options.of(settings)
        if settings.step is not None:
            options = replace(options, n_partitions=min(settings.step, settings.n_partitions))
        stages = memo("stages", data, lambda: data.given or Stages(data.X))
        result = memo("result", (stages, options), lambda: stages.run(options, progress))
        styles = memo("styles", result, lambda: cluster_styles(result.cut.labels, self._styled))
        self._styled = result.cut.labels, styles
        if data.X is None:
            points = memo("embedding", result.evidence, lambda: _embedded(result))
        else:
            points = self._project(data, settings)
        return Scene(on_own_rows(settings, data), data, options, result, points, styles)

    def _show(self, scene: Scene) -> None:
        self.shown = scene
        self._show_data(scene.data)
        self._method.show(scene)
        self.status.summary = _summary(scene)


def _embedded(result: Result) -> Projection:
    xy = embed(result.evidence)[result.leaf_of_row]
    return Projection(xy, "co-association, axis 1", "axis 2")


def _summary(scene: Scene) -> str:
    result = scene.result
    count = len(scene.settings.selection)
    selected = f"{plural(count, 'row')} selected" if count else ""
    return " · ".join(filter(None, [selected, scene.data.summary, result.note, result.explanation]))
