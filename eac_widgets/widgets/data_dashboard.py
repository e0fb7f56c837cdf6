"""The settings and controls that choose data, for every dashboard that has them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import traitlets

from eac_widgets.data import datasets
from eac_widgets.plots.projection import Projection, project
from eac_widgets.plots.style import shorten
from eac_widgets.widgets import controls
from eac_widgets.widgets.dashboard import Settings, highlight, setting
from eac_widgets.widgets.own_dashboard import (
    DRAWING,
    OWN_DATA,
    OwnDataDashboard,
    is_path,
    own_settings,
)
from eac_widgets.widgets.source import Data, built_in

_QUICK_CELLS = 200_000
_AUTOMATIC_AXIS: dict[str | None, str] = {None: "automatic (PCA)"}
SHAPE_OPTIONS = {
    name: option for shape in datasets.SYNTHETIC.values() for name, option in shape.options.items()
}


def _shape_setting(name: str) -> Any:
    default = SHAPE_OPTIONS[name].default
    return setting(
        traitlets.Int(default) if isinstance(default, int) else traitlets.CFloat(default)
    )


class Whole(traitlets.Int[Any, Any]):
    """An integer trait that takes NumPy's integers too."""

    def validate(self, obj: Any, value: Any) -> Any:
        return super().validate(obj, value.__index__() if hasattr(value, "__index__") else value)


class DataDashboard(OwnDataDashboard):
    noise = setting(traitlets.CFloat(0.0))
    outliers = setting(traitlets.CFloat(0.0))
    n_samples = setting(Whole(None, allow_none=True))
    """None is 600 points of a shape, or all rows of a measured set."""
    data_seed = setting(Whole(0))
    factor, gap, turns, separation, n_blobs, spread, stretch, bridge_share, n_features = map(
        _shape_setting,
        "factor gap turns separation n_blobs spread stretch bridge_share n_features".split(),  # noqa: SIM905
    )
    x_column = highlight(
        traitlets.Union([Whole(), traitlets.Unicode()], default_value=None, allow_none=True)
    )
    y_column = highlight(
        traitlets.Union([Whole(), traitlets.Unicode()], default_value=None, allow_none=True)
    )
    """The features to draw, by name or position. With neither, PCA shows more than two."""

    def __init__(self, data: Any = None, true_labels: Any = None, **settings: Any) -> None:
        if isinstance(data, str) and not is_path(data):
            settings["dataset"] = data
        elif data is not None:
            settings = own_settings(data, true_labels) | settings
        if true_labels is not None and "_own_data" not in settings:
            raise ValueError("true_labels go with your own data; the built-in sets have theirs.")
        self._listed_features: tuple[str, ...] = ()
        super().__init__(**settings)
        self._make_data_controls()
        self.observe(lambda _: self._fit_data_controls(), ["dataset", "_own_data", "_strokes"])

    def _load(self, settings: Settings) -> Data:
        """On the worker's thread: the data, the same object for as long as it does not change."""
        if settings.dataset in (OWN_DATA, DRAWING):
            return self._load_own(settings)
        name, arguments = settings.dataset, dataset_arguments(settings)
        return self._memo("data", (name, arguments), lambda: built_in(name, **arguments))

    def _project(self, data: Data, settings: Settings) -> Projection:
        """On the worker's thread: where to draw each row."""
        chosen = settings.x_column, settings.y_column
        x, y = (_position(column, data.feature_names) for column in chosen)
        columns = None
        if x is not None or y is not None:
            last = len(data.feature_names) - 1
            columns = (
                min(int(y == 0) if x is None else x, last),
                min(int(x == 0) if y is None else y, last),
            )
        return self._memo(
            "view", (data, columns), lambda: project(data.X, _axis_names(data), columns)
        )

    def _show_data(self, data: Data) -> None:
        """On the kernel's thread: fit the controls to the data that is now shown."""
        if data.feature_names != self._listed_features:
            self._listed_features = data.feature_names
            # By name, for a position would pick some unrelated feature of the next data set.
            names = {name: name for name in data.feature_names[:1000]}
            for axis in self._axis_controls:
                axis.offer(_AUTOMATIC_AXIS | names)
                controls.set_visible(axis.control, len(names) > 2)

    def _is_quick(self) -> bool:
        if self.dataset == OWN_DATA:
            own = self._own_data
            content = own.X if isinstance(own, Data) else own.content
            if isinstance(content, Path):
                return content.stat().st_size <= _QUICK_CELLS
            rows, columns = getattr(content, "shape", (0, 0))
            return bool(rows * max(columns, 40) <= _QUICK_CELLS)
        return (self.n_samples or 0) * 40 <= _QUICK_CELLS

    def _make_data_controls(self) -> None:
        self.dataset_control = controls.dropdown(
            self, "dataset", "Dataset", self._dataset_names(), "The points to cluster"
        )
        self.noise_control = controls.slider(
            self,
            "noise",
            "Noise",
            (0, 0.3, 0.002),
            "The standard deviation added to each point",
            ".3f",
        )
        self.outliers_control = controls.slider(
            self,
            "outliers",
            "Outliers",
            (0, 0.3, 0.005),
            "The share of points scattered at random",
            ".1%",
        )
        self._size_control = controls.slider(
            self,
            "n_samples",
            "Points",
            (2, 5000, 1),
            "How many points to make, or to keep",
            to_control=self._points_shown,
        )
        self._seed_control = controls.slider(
            self, "data_seed", "Data seed", (0, 99, 1), "Draws other points"
        )
        self._shape_controls = {
            name: controls.slider(
                self,
                name,
                option.label,
                (option.low, option.high, 1 if isinstance(option.default, int) else 0.01),
                f"This shape's own setting ({name})",
            )
            for name, option in SHAPE_OPTIONS.items()
        }
        self._axis_controls: list[controls.Binding] = [
            controls.dropdown(
                self,
                f"{axis}_column",
                f"Show as {axis}",
                _AUTOMATIC_AXIS,
                f"The feature on the {axis} axis. The clustering uses all of them.",
                to_control=self._feature_name,
            )
            for axis in "xy"
        ]
        self.data_controls = [
            self._size_control,
            self.outliers_control,
            *self._shape_controls.values(),
            self._seed_control,
            *self._axis_controls,
        ]
        """For the fold, whereas the dataset and the noise belong in sight."""
        self._fit_data_controls()

    def _points_shown(self, n_samples: int | None) -> int:
        if self.dataset not in datasets.MEASURED:
            return n_samples or datasets.DEFAULT_SAMPLES
        available = len(datasets.load_measured(self.dataset).target)
        return min(n_samples or available, available)

    def _feature_name(self, column: int | str | None) -> str | None:
        position = _position(column, self._listed_features)
        return None if position is None else self._listed_features[position]

    def _fit_data_controls(self) -> None:
        own = self.dataset in (OWN_DATA, DRAWING)
        self.dataset_control.offer(self._dataset_names())
        self._size_control.show(max=self._points_shown(5000))
        self.noise_control.control.disabled = own
        for binding in (self._size_control, self.outliers_control, self._seed_control):
            controls.set_visible(binding.control, not own)
        for name, binding in self._shape_controls.items():
            controls.set_visible(binding.control, name in datasets.shape_options(self.dataset))


def dataset_arguments(settings: Any) -> dict[str, Any]:
    """What ``make_dataset`` takes, besides the name, for a dashboard's settings."""
    names = ["n_samples", "noise", "outliers", *datasets.shape_options(settings.dataset)]
    return {name: getattr(settings, name) for name in names} | {"random_state": settings.data_seed}


def _axis_names(data: Data) -> Sequence[str]:
    """A scaled feature is not drawn in its own unit, so its axis says so."""
    if data.choices is None or data.choices.scaling == "none":
        return data.feature_names
    return [f"{shorten(name, 21)}, scaled" for name in data.feature_names]


def _position(column: int | str | None, names: tuple[str, ...]) -> int | None:
    """A column that this data lacks counts as not chosen: it was meant for another data set."""
    if isinstance(column, str):
        return names.index(column) if column in names else None
    return column if column is not None and 0 <= column < len(names) else None
