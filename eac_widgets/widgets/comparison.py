"""``Comparison``: several clusterers, many times over, on the same data or along a sweep."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import traitlets

from eac_widgets.analysis.repeats import Repeats, class_count, classic_methods, repeat_tasks
from eac_widgets.analysis.runs import Run, Task, check_estimators, stream
from eac_widgets.analysis.sweeps import Sweep, sweep_tasks
from eac_widgets.core.threads import Progress
from eac_widgets.data.datasets import DATASETS, MEASURED
from eac_widgets.plots.experiments import grid_arguments, sweep_curves
from eac_widgets.plots.grid import TilesPanel
from eac_widgets.widgets import controls
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.canvas import Canvas
from eac_widgets.widgets.dashboard import Settings, setting, together
from eac_widgets.widgets.data_dashboard import DataDashboard, Whole, dataset_arguments
from eac_widgets.widgets.source import Data
from eac_widgets.widgets.worker import Update

_SWEEPS: dict[str, list[Any]] = {
    "noise": [0, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15],
    "outliers": [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2],
    "n_partitions": [1, 2, 5, 10, 20, 50, 100, 200],
    "n_samples": [50, 100, 200, 400, 800, 1600],
}
_SWEEP_NAMES = {"n_partitions": "ensemble size", "n_samples": "number of points"}
_SWEEP_MOSAIC = ["sweep sweep sweep words"]
_FRAME_SECONDS = 0.4


class Comparison(DataDashboard):
    """The dashboard for ``compare`` and ``sweep``. By default it runs the classic experiment.

    ``methods`` is a dict of names and scikit-learn clusterers.
    """

    n_repeats = setting(Whole(50))
    random_state = setting(Whole(0))
    vary = setting(traitlets.Unicode(None, allow_none=True))
    """The setting to sweep, or None to repeat on the same data."""
    values = setting(traitlets.Any(None))
    """The values of the sweep, if not the usual ones."""
    sweep_repeats = setting(Whole(8))

    def __init__(
        self,
        data: Any = None,
        *,
        true_labels: Any = None,
        methods: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self._methods = None if methods is None else check_estimators(methods)
        self._shown: Repeats | Sweep | None = None
        self._stop = False
        super().__init__(data, true_labels, **settings)
        names = [f"method{i}" for i in range(len(self._methods or classic_methods()))]
        self._grids = [
            " ".join(names[i : i + 2] + ["."] * (i + 1 == len(names)))
            for i in range(0, len(names), 2)
        ]
        self._words = controls.text_area()
        canvases = [*(Canvas(name, TilesPanel) for name in names), Canvas("sweep", sweep_curves)]
        self.board = Board(
            _SWEEP_MOSAIC if self.vary else self._grids,
            [self.attach(canvas) for canvas in canvases],
            extras={"words": self._words},
            height=max(1.1, 0.55 * len(self._grids)),
            alternative=self._grids if self.vary else _SWEEP_MOSAIC,
        )
        sweeps = {name: _SWEEP_NAMES.get(name, name) for name in _SWEEPS}
        more, folded = controls.fold(
            [
                *self.data_controls,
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
        stop = controls.button(self, "Stop", "Keep the fits that are finished", self.stop)
        self.children = [
            controls.row(self.dataset_control, self.noise_control, vary, stop, more),
            folded,
            self.status,
            self.board,
        ]
        self.observe(lambda _: self._fit_data_controls(), "vary")
        self._start()

    @property
    def result(self) -> Repeats | Sweep:
        """What ``compare`` or ``sweep`` would return. It waits for the work to end."""
        self.wait()
        assert self._shown is not None
        return self._shown

    @property
    def table(self) -> Any:
        return self.result.table

    def stop(self) -> None:
        """End the work after the fit that is under way, and keep what is finished."""
        self._stop = True

    def refresh(self, supersedes: bool = False) -> None:
        self._stop = self._stop and not supersedes
        super().refresh(supersedes)

    def _fit_data_controls(self) -> None:
        """A sweep sets its own values, so the control of what it varies is switched off."""
        super()._fit_data_controls()
        self.noise_control.control.disabled |= self.vary == "noise"
        self.outliers_control.control.disabled = self.vary == "outliers"
        self._size_control.control.disabled = self.vary == "n_samples"

    def _forget_values(self, vary: str | None) -> str | None:
        self.values = None
        return vary

    def _work(self, settings: Settings, progress: Progress) -> Iterator[Update]:
        data = self._load(settings)
        methods = self._methods or classic_methods(class_count(data.truth))
        plan = (data, settings.vary, repr(settings.values), settings.random_state)
        paint: Callable[[list[Run], bool], Update]
        if settings.vary is None:
            repeats = settings.n_repeats, settings.random_state
            make = partial(repeat_tasks, methods, data.X, data.truth, *repeats)
            tasks = self._memo("repeats", (plan, repeats), make)
            paint = partial(self._paint_repeats, data, list(methods), settings)
        else:
            varied, tasks = self._memo(
                "sweep", (plan, settings.sweep_repeats), partial(_sweep, methods, data, settings)
            )
            paint = partial(self._paint_sweep, varied)
        runs: list[Run] = self._memo("runs", tasks[0], list)

        painted, fits = time.monotonic() - _FRAME_SECONDS / 2, stream(tasks[len(runs) :])
        while len(runs) < len(tasks) and not self._stop:
            progress(f"Fit {len(runs) + 1} of {len(tasks)}", len(runs) / len(tasks))
            runs.append(next(fits))
            if time.monotonic() > painted + _FRAME_SECONDS:
                yield paint(runs[:], False)
                painted = time.monotonic()
        ended = "" if len(runs) == len(tasks) else f", of {len(tasks)} before it was stopped"
        summary = f"{len(runs)} fits, each with a fresh seed{ended}"
        yield together(paint(runs[:], not ended), partial(setattr, self.status, "summary", summary))

    def _paint_repeats(
        self, data: Data, methods: list[str], settings: Settings, runs: list[Run], complete: bool
    ) -> Update:
        repeats, view = Repeats(data.X, runs, complete), self._project(data, settings)
        pictures = [
            self.board.canvases[f"method{i}"].paint(*grid_arguments(repeats, method, view))
            for i, method in enumerate(methods)
        ]
        return together(
            *pictures, partial(self._show_data, data), partial(self._show, repeats, self._grids, [])
        )

    def _paint_sweep(self, varied: dict[str, list[Any]], runs: list[Run], complete: bool) -> Update:
        found, (name,) = Sweep(varied, runs, complete), varied
        words = []
        if runs:
            name = _SWEEP_NAMES.get(name, name)
            words += [f"{method} breaks at {name} {at}." for method, at in found.breaks.items()]
            words += [f"{a} overtakes {b} at {name} {at}." for at, a, b in found.turnovers]
            words = words or ["No method breaks, and none overtakes another."]
        picture = self.board.canvases["sweep"].paint(found)
        return together(picture, partial(self._show, found, _SWEEP_MOSAIC, words))

    def _show(self, outcome: Repeats | Sweep, mosaic: list[str], words: list[str]) -> None:
        self._shown, self._words.value = outcome, controls.paragraphs(*words)
        self.board.arrange(mosaic)


def _sweep(methods: Any, data: Data, settings: Settings) -> tuple[dict[str, list[Any]], list[Task]]:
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
    swept = fixed | {settings.vary: list(values)}
    return sweep_tasks(methods, source, swept, settings.sweep_repeats, settings.random_state)
