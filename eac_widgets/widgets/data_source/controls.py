"""The controls that choose data."""

from dataclasses import replace

from eac_widgets.data import datasets
from eac_widgets.data.loading import accept_input
from eac_widgets.data.value import Data
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.base.transfer import Upload
from eac_widgets.widgets.data_source.settings import DRAWING, OWN_DATA, SHAPE_OPTIONS
from eac_widgets.widgets.data_source.source import axis_choices, axis_name

_AUTOMATIC_AXIS: dict[str | None, str] = {None: "automatic (PCA)"}


class DataControls:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._data = Data(None, ())
        self._axes: tuple[str, ...] = ()
        self.upload = Upload(
            owner, lambda path: owner.source.receive(replace(accept_input(path), uploaded=True), {})
        )
        self.dataset = controls.dropdown(
            owner, "dataset", "Dataset", self._owner.dataset_names(), "The points to cluster"
        )
        self.noise = controls.slider(
            owner,
            "noise",
            "Noise",
            (0, 0.3, 0.002),
            "The standard deviation added to each point",
            ".3f",
        )
        self.outliers = controls.slider(
            owner,
            "outliers",
            "Outliers",
            (0, 0.3, 0.005),
            "The share of points scattered at random",
            ".1%",
        )
        self.size = controls.slider(
            owner,
            "n_samples",
            "Points",
            (2, 5000, 1),
            "How many points to make, or to keep",
            to_control=self._points_shown,
        )
        self._seed = controls.slider(
            owner, "data_seed", "Data seed", (0, 99, 1), "Draws other points"
        )
        self._shape_controls = {
            name: controls.slider(
                owner,
                name,
                option.label,
                (option.low, option.high, 1 if isinstance(option.default, int) else 0.01),
                f"This shape's own setting ({name})",
            )
            for name, option in SHAPE_OPTIONS.items()
        }
        self._axis_controls: list[controls.Choice] = [
            controls.dropdown(
                owner,
                f"{axis}_column",
                f"Show as {axis}",
                _AUTOMATIC_AXIS,
                f"The column on the {axis} axis. It does not change the clustering.",
                to_control=self._feature_name,
            )
            for axis in "xy"
        ]
        self.folded = [
            self.size,
            self.outliers,
            *self._shape_controls.values(),
            self._seed,
            *self._axis_controls,
        ]
        """For the fold, whereas the dataset and the noise belong in sight."""
        owner.observe(lambda _: self.show_what_applies(), ["dataset", "_own_data", "_strokes"])
        self.show_what_applies()

    def show(self, data: Data) -> None:
        """Fit the controls to the data that is now shown."""
        if data is not self._data:
            self._data, self._axes = data, axis_choices(data)
            # By name, for a position would pick some unrelated feature of the next data set.
            names = {name: name for name in self._axes[:1000]}
            for axis in self._axis_controls:
                axis.offer(_AUTOMATIC_AXIS | names)
                controls.set_visible(axis.control, len(names) > 2)

    def _points_shown(self, n_samples: int | None) -> int:
        if self._owner.dataset not in datasets.MEASURED:
            return n_samples or datasets.DEFAULT_SAMPLES
        available = len(datasets.load_measured(self._owner.dataset).target)
        return min(n_samples or available, available)

    def _feature_name(self, column: int | str | None) -> str | None:
        return axis_name(column, self._data, self._axes)

    def show_what_applies(self) -> None:
        own = self._owner.dataset in (OWN_DATA, DRAWING)
        self.dataset.offer(self._owner.dataset_names())
        self.size.show(max=self._points_shown(5000))
        self.noise.control.disabled = own
        for binding in (self.size, self.outliers, self._seed):
            controls.set_visible(binding.control, not own)
        for name, binding in self._shape_controls.items():
            controls.set_visible(
                binding.control, name in datasets.shape_options(self._owner.dataset)
            )
