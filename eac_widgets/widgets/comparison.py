"""``Comparison``: several clusterers, many times over, on the same data or along a sweep."""

import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import traitlets

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import shorten
from eac_widgets.analysis.experiments.repeats import (
    Repeats,
    classic_methods,
    repeat_tasks,
)
from eac_widgets.analysis.experiments.runs import Run, caveat, check_estimators, class_count, stream
from eac_widgets.analysis.experiments.sweeps import Sweep, sweep_tasks
from eac_widgets.data.datasets import DATASETS, MEASURED
from eac_widgets.data.value import Data
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import two_places
from eac_widgets.plots.experiments import repeats_chart, sweep_curves
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Picture
from eac_widgets.widgets.base.stop_button import StopButton
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.traits import Settings, Whole, setting
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.dashboard import Dashboard
from eac_widgets.widgets.data_source.settings import dataset_arguments
from eac_widgets.widgets.data_source.tab import DataTab
from eac_widgets.widgets.export.offers import Export, table_export
from eac_widgets.widgets.export.script import ScriptWriter
from eac_widgets.widgets.export.tab import ExportTab

_SWEEPS: dict[str, list[Any]] = {
    "noise": [0, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15],
    "outliers": [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2],
    "n_partitions": [1, 2, 5, 10, 20, 50, 100, 200],
    "n_samples": [50, 100, 200, 400, 800, 1600],
}
_SWEEP_NAMES = {"n_partitions": "ensemble size", "n_samples": "number of points"}
_SWEEP_MOSAIC = [*["sweep sweep sweep words"] * 3, "means means means means"]
_FRAME_SECONDS = 0.4


@dataclass(frozen=True, eq=False)
class ComparisonScene:
    settings: Settings
    data: Data
    points: Projection
    methods: dict[str, Any]
    result: Repeats | Sweep
    summary: str


class ResultsTab(Tab):
    label = "Results"
    tooltip = "Each method's fits, or its scores along the sweep"

    def build(self) -> None:
        ex = self.dashboard
        names = [f"method{i}" for i in range(len(ex.methods or classic_methods()))]
        self._grids = [
            " ".join(names[i : i + 2] + ["."] * (i + 1 == len(names)))
            for i in range(0, len(names), 2)
        ]
        self._words, self._means = controls.text_area(), controls.text_area()
        canvases = [
            *(Canvas(name, repeats_chart) for name in names),
            Picture("sweep", sweep_curves),
        ]
        self.board = Board(
            _SWEEP_MOSAIC if ex.vary else self._grids,
            canvases,
            extras={"words": self._words, "means": self._means},
            height=max(1.1, 0.55 * len(self._grids)),
            alternative=self._grids if ex.vary else _SWEEP_MOSAIC,
        )

    def work(self, scene: ComparisonScene, progress: Progress) -> Iterator[Update]:
        found, canvases = scene.result, self.board.canvases
        if isinstance(found, Sweep):
            yield together(canvases["sweep"].paint(found), self._tell(found))
            return
        pictures = [
            canvases[f"method{i}"].paint(found, method, scene.points)
            for i, method in enumerate(scene.methods)
        ]
        yield together(*pictures, partial(self.board.arrange, self._grids))

    def _tell(self, found: Sweep) -> Update:
        words, means = (_sweep_words(found), _means(found)) if found.runs else ([], "")
        return together(
            partial(setattr, self._words, "value", controls.paragraphs(*words)),
            partial(setattr, self._means, "value", means),
            partial(self.board.arrange, _SWEEP_MOSAIC),
        )


class Comparison(Dashboard):
    """The dashboard for :func:`compare` and :func:`sweep`, which shows the fits as they finish.

    By default it runs the classic experiment. Each setting is a keyword here and an attribute
    afterwards. The methods ``set``, ``load``, ``draw``, ``wait``, ``figure``, ``save_figure``,
    ``to_code`` and ``close`` are as on :class:`Explorer`.

    Parameters
    ----------
    data : str, Path, array, DataFrame, sparse matrix or AnnData, optional
        As in :class:`Explorer`, but not a table of distances. By default, two circles.
    true_labels : (n_samples,) array or str, optional
        The true classes of your own data, or the name of their column. A sweep needs them.
    methods : dict, optional
        Clusterers or functions by name, as in :func:`compare`. By default,
        :func:`classic_methods` for the number of classes.
    **settings
        Any of the settings below, and ``tabs`` and ``synchronous`` as in :class:`Explorer`.

    Method settings
    ---------------
    n_repeats : int, default 50
        The fits of each method, where nothing is varied.
    vary : str, optional
        The setting to sweep, as in :func:`sweep`. By default only the seed changes.
    values : list, optional
        The values of the sweep. ``"noise"``, ``"outliers"``, ``"n_partitions"`` and
        ``"n_samples"`` have default ones.
    sweep_repeats : int, default 8
        The fits of each method at each value of a sweep.
    random_state : int, default 0
        Draws the seeds of the repeats.

    Data settings
    -------------
    dataset, n_samples, noise, outliers, data_seed : optional
        A built-in set, as in :class:`Explorer`.
    factor, gap, turns, separation, n_blobs, spread, stretch, bridge_share, n_features : optional
        The shapes' own options, as in :func:`make_dataset`.
    features, scaling, missing, log_scale, most_variable, label_column, name_column : optional
        The columns of your own table, as in :class:`Explorer`.
    transposed, distances, read_options, x_column, y_column : optional
        How that table is read and drawn, as in :class:`Explorer`.
    annotations, pen_class, pen_width : optional
        Unused, as this dashboard has no tracks and no Draw tab.

    Display settings
    ----------------
    view : str, default "results"
        The open tab: ``"results"``, ``"data"`` or ``"export"``.

    Attributes
    ----------
    result : Repeats or Sweep
        What :func:`compare` or :func:`sweep` would return. Reading it waits for the work. The Stop
        button or an interrupt ends the wait, with a warning and the fits that are finished.
    table : DataFrame
        The table of that result, with a row for each fit.

    Examples
    --------
    >>> ex = ew.Comparison("moons", n_samples=150, n_repeats=2)
    >>> len(ex.table)
    8
    >>> found = ex.set(vary="noise", values=[0, 0.3], sweep_repeats=2).result
    >>> found.breaks["single linkage"]
    0.3
    >>> ex.close()
    """

    TABS = (ResultsTab, DataTab, ExportTab)

    n_repeats = setting(Whole(50))
    random_state = setting(Whole(0))
    vary = setting(traitlets.Unicode(None, allow_none=True))
    values = setting(traitlets.Any(None))
    sweep_repeats = setting(Whole(8))

    def __init__(
        self,
        data: Any = None,
        *,
        true_labels: Any = None,
        methods: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self.methods = None if methods is None else check_estimators(methods)
        self._stop = False
        super().__init__(data, true_labels, **settings)

    @property
    def result(self) -> Repeats | Sweep:
        """What ``compare`` or ``sweep`` would return. It waits for the work to end.

        **Stop** or an interrupt ends the wait, with a warning and the fits that are finished.
        """
        stopped_before = self._stop
        scene: ComparisonScene = self.wait().shown
        if not scene.result.complete and not stopped_before:
            message = f"Stopped: the table holds only {len(scene.result.runs)} of the fits."
            warnings.warn(message, stacklevel=2)
        return scene.result

    @property
    def table(self) -> Any:
        return self.result.table

    def stop(self) -> None:
        """End the work after the fit that is under way, and keep what is finished.

        Examples
        --------
        >>> ex = ew.Comparison("iris", n_repeats=2)
        >>> ex.stop()
        >>> ex.resume()
        >>> ex.result.complete
        True
        """
        self._stop = True

    def resume(self) -> None:
        """Run the fits that :meth:`stop` left. The result is as if the work had never stopped."""
        self._stop = False
        self.refresh(supersedes=True)

    def wait(self) -> Self:
        """Wait until the work is done, or is stopped by the button or by an interrupt."""
        with self._stop_button.awaiting():
            return super().wait()

    def script(self, scene: ComparisonScene) -> str:
        writer, settings, data = ScriptWriter(), scene.settings, scene.data
        writer.lines.append(f"methods = {writer.literal(scene.methods, 'method')}")
        rows = writer.load(settings, data)
        if settings.dataset not in DATASETS:
            writer.lines.append(f"y = {writer.literal(data.truth, 'y')}")
        seeds = {"n_repeats": settings.n_repeats, "random_state": settings.random_state}
        call = f"compare(methods, {rows}, y, {writer.keywords(seeds)})"
        if settings.vary:
            source, swept = _what_to_sweep(data, settings)
            source = repr(source) if isinstance(source, str) else f"({rows}, y)"
            options = writer.keywords(swept | seeds | {"n_repeats": settings.sweep_repeats})
            call = f"sweep(methods, {source}, {options})"
        writer.lines.append(f"result = ew.{call}")
        return writer.text()

    def exports(self) -> list[Export]:
        what = "A row for each fit, with its scores and its time."
        return [table_export("Fits", what, "fits", lambda: self.table), *super().exports()]

    def _arrange(self, tab_bar: Any) -> tuple[list[Any], list[Any]]:
        data = self.data_controls
        sweeps = {name: _SWEEP_NAMES.get(name, name) for name in _SWEEPS}
        more, folded = controls.fold(
            [
                *data.folded,
                controls.slider(
                    self,
                    "n_repeats",
                    "Repeats",
                    (1, 100, 1),
                    "Fits of each method on the same data",
                ),
                controls.slider(
                    self,
                    "sweep_repeats",
                    "Sweep repeats",
                    (1, 50, 1),
                    "Fits at each value of a sweep",
                ),
                controls.slider(
                    self, "random_state", "Seed", (0, 99, 1), "Draws the repeats' seeds"
                ),
            ]
        )
        vary = controls.dropdown(
            self,
            "vary",
            "Vary",
            {None: "only the seed"} | sweeps,
            "What changes from fit to fit",
            to_trait=self._forget_values,
        )
        self._stop_button = stop = StopButton(self, self.stop, self.resume)
        self.observe(lambda _: self._switch_off_swept(), ["vary", "dataset"])
        self._switch_off_swept()
        above = [
            controls.row(data.dataset, data.upload, data.noise, vary, stop),
            controls.row(tab_bar, more),
            folded,
        ]
        return above, []

    def _setting_changed(self, change: Any) -> None:
        if change.name != "view" and self.trait_metadata(change.name, "role") == "setting":
            self._stop = False
        super()._setting_changed(change)

    def _show_status(self) -> None:
        super()._show_status()
        worker = self._worker
        unfinished = not worker.error and (worker.stale or not self.shown.result.complete)
        self._stop_button.action = ("Resume" if self._stop else "Stop") if unfinished else ""

    def _switch_off_swept(self) -> None:
        """A sweep sets its own values, so the control of what it varies is switched off."""
        data = self.data_controls
        data.show_what_applies()
        data.noise.control.disabled |= self.vary == "noise"
        data.outliers.control.disabled = self.vary == "outliers"
        data.size.control.disabled = self.vary == "n_samples"

    def _forget_values(self, vary: str | None) -> str | None:
        self.values = None
        return vary

    def _scenes(self, settings: Settings, progress: Progress) -> Iterator[ComparisonScene]:
        data, seed = self.source.load(settings), settings.random_state
        if data.is_distances:
            raise ValueError(
                "This table holds distances, and the methods to compare need features. Open it in "
                "Explorer, or set distances=False to take its columns for features."
            )
        methods = self.methods or classic_methods(class_count(data.truth))
        plan = (data, settings.vary, repr(settings.values), seed)
        outcome: Callable[[list[Run], bool], Repeats | Sweep]
        if settings.vary is None:
            make = partial(repeat_tasks, methods, data.X, data.truth, settings.n_repeats, seed)
            tasks = self._memo("repeats", (plan, settings.n_repeats), make)
            outcome = partial(Repeats, data.X)
        else:
            repeats = settings.sweep_repeats
            sweep = partial(sweep_tasks, methods, *_what_to_sweep(data, settings), repeats, seed)
            varied, tasks = self._memo("sweep", (plan, repeats), sweep)
            outcome = partial(Sweep, varied)
        runs: list[Run] = self._memo("runs", tasks[0], list)

        def scene(remark: str) -> ComparisonScene:
            found, points = outcome(runs[:], not remark), self.source.project(data, settings)
            count = f"{len(runs)} fits, each with a fresh seed{remark}"
            summary = " · ".join(filter(None, [count, caveat(runs)]))
            return ComparisonScene(settings, data, points, methods, found, summary)

        painted, fits = time.monotonic() - _FRAME_SECONDS / 2, stream(tasks[len(runs) :])
        while len(runs) < len(tasks) and not self._stop:
            progress(f"Fit {len(runs) + 1} of {len(tasks)}", len(runs) / len(tasks))
            runs.append(next(fits))
            if time.monotonic() > painted + _FRAME_SECONDS:
                yield scene(", so far")
                painted = time.monotonic()
        yield scene("" if len(runs) == len(tasks) else f", of {len(tasks)} before it was stopped")


def _sweep_words(found: Sweep) -> list[str]:
    (name,) = (_SWEEP_NAMES.get(name, name) for name in found.varied)
    words = [f"{method} breaks at {name} {at}." for method, at in found.breaks.items()]
    words += [f"{a} overtakes {b} at {name} {at}." for at, a, b in found.turnovers]
    if not found.complete:
        return [*words, "The sweep is not finished, so this covers only the fits so far."]
    return words or ["No method breaks, and none overtakes another."]


def _means(found: Sweep) -> str:
    """The numbers behind the curves, as a table."""
    means, (name,) = found.summary, found.varied
    rows = [
        [shorten(str(method)), *("" if np.isnan(mean) else two_places(mean) for mean in column)]
        for method, column in means.items()
    ]
    return controls.table([f"mean ARI at {_SWEEP_NAMES.get(name, name)}", *means.index], rows)


def _what_to_sweep(data: Data, settings: Settings) -> tuple[Any, dict[str, Any]]:
    """The ``dataset`` and the settings of ``sweep``."""
    values = settings.values if settings.values is not None else _SWEEPS.get(settings.vary)
    if values is None:
        raise ValueError(f"Set values, a list, to sweep {settings.vary}.")
    source, fixed = (data.X, data.truth), {}
    if settings.dataset in DATASETS:
        source, fixed = settings.dataset, dataset_arguments(settings)
        del fixed["random_state"]
        if settings.dataset in MEASURED and settings.vary == "noise" and settings.values is None:
            values = np.round(np.multiply(values, 10), 2)  # There it is a share of the spread.
    elif data.truth is None:
        raise ValueError("A sweep scores against true labels, and this data has none.")
    return source, fixed | {settings.vary: list(values)}
