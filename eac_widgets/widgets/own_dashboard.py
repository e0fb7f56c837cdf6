"""The settings that bring in the user's own table or drawing."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from eac_widgets.core.checks import check_choice, check_finite, check_integer
from eac_widgets.core.stages import Memo
from eac_widgets.data import datasets
from eac_widgets.data.preparing import MISSING, SCALINGS
from eac_widgets.widgets.dashboard import Dashboard, Settings, highlight, setting
from eac_widgets.widgets.own_data import Choices, Own, Table, from_table, open_table, take
from eac_widgets.widgets.source import Data, Stroke, from_drawing
from eac_widgets.widgets.transfer import Upload

OWN_DATA = "your data"
DRAWING = "your drawing"
_READ_OPTIONS = ("sheet", "header_line", "separator", "decimal", "encoding")


class OwnDataDashboard(Dashboard):
    dataset = setting(traitlets.Unicode("circles"))
    features = setting(traitlets.Any(None))
    """The names of the columns to cluster on. For this and the next three, None is the guess."""
    label_column = setting(traitlets.Any(None))
    """The column of true labels; "" for none."""
    name_column = setting(traitlets.Any(None))
    """The column that names the rows; "" for none."""
    scaling = setting(traitlets.Enum(SCALINGS, None, allow_none=True))
    missing = setting(traitlets.Enum(MISSING, "impute"))
    read_options = setting(traitlets.Dict())
    """Keywords for ``read_table``, where the data is a file."""
    pen_class = highlight(traitlets.CInt(0, min=0))
    pen_width = highlight(traitlets.CFloat(0.16, min=0))
    _pen_at = highlight(traitlets.Any(None))  # Where the arrow keys have put it, if anywhere.
    _own_data = setting(traitlets.Any(None))
    _strokes = setting(traitlets.Any(()))

    def __init__(self, **settings: Any) -> None:
        self._memo = Memo()
        self._opened: Table | None = None
        super().__init__(**settings)

    def load(self, data: Any, true_labels: Any = None, **settings: Any) -> Self:
        """Work on another array, sparse matrix, DataFrame or file, with fresh guesses."""
        return self.set(**own_settings(data, true_labels) | settings)

    def draw(self, points: ArrayLike, true_class: int = 0) -> Self:
        """Add (m, 2) points to the drawing, as a stroke of the mouse does, and cluster it."""
        xy = np.asarray(points, float)
        if xy.ndim != 2 or xy.shape[1] != 2 or not len(xy):
            raise ValueError(f"points must have the shape (m, 2); got {xy.shape}.")
        check_finite(xy)
        stroke = Stroke(xy.copy(), check_integer("true_class", true_class, 0))
        with self.as_one_change():
            self._strokes = (*self._strokes, stroke)
            self.dataset = DRAWING
        return self

    def upload_button(self) -> Upload:
        return Upload(self, lambda path: self.load(replace(take(path), uploaded=True)))

    @property
    def opened_table(self) -> Table | None:
        """The user's table with the guess at its columns, once it has been read."""
        table = self._opened
        return table if table and table.own is self._own_data else None

    @traitlets.validate("dataset")
    def _check_dataset(self, proposal: Any) -> str:
        known = proposal.value in self._dataset_names()
        return str(proposal.value) if known else datasets.dataset_name(proposal.value)

    @traitlets.validate("features")
    def _check_features(self, proposal: Any) -> tuple[str, ...] | None:
        names = [proposal.value] if isinstance(proposal.value, str | int) else proposal.value
        return None if names is None else tuple(map(self._column_name, names))

    @traitlets.validate("label_column", "name_column")
    def _check_column(self, proposal: Any) -> str | None:
        return None if proposal.value is None else self._column_name(proposal.value)

    @traitlets.validate("read_options")
    def _check_read_options(self, proposal: Any) -> dict[str, Any]:
        for name in proposal.value:
            check_choice("Each key of read_options", name, _READ_OPTIONS)
        return {name: value for name, value in proposal.value.items() if value is not None}

    def _current(self) -> Any:
        """The subclass's ``shown``, once it has caught up with the settings."""
        self._wait_until_current()
        if self.shown is None or self.comm is None:
            raise RuntimeError("This explorer is closed.")
        return self.shown

    def _column_name(self, column: object) -> str:
        """An array's columns may be given by position."""
        content = getattr(self._own_data, "content", None)
        by_position = isinstance(content, np.ndarray) and isinstance(column, int | np.integer)
        return f"feature {column}" if by_position else str(column)

    def _dataset_names(self) -> dict[str, str]:
        """The values of ``dataset``, each with its label."""
        names = {name: name.replace("_", " ") for name in datasets.DATASETS}
        if self._own_data is not None:
            names[OWN_DATA] = getattr(self._own_data, "name", "your partitions")
        return names | ({DRAWING: DRAWING} if self._strokes else {})

    def _load_own(self, settings: Settings) -> Data:
        """On the worker's thread."""
        own, options, choices = settings._own_data, settings.read_options, choices_of(settings)
        if settings.dataset == DRAWING:
            strokes = settings._strokes
            return self._memo("data", strokes, lambda: from_drawing(strokes))
        if isinstance(own, Data):
            return own
        self._opened = table = self._memo("table", (own, options), lambda: open_table(own, options))
        return self._memo("data", (table, choices), lambda: from_table(table, choices))


def is_path(text: str) -> bool:
    """Whether ``text`` means a file. A bare word means one only if it exists and names no set."""
    if set(text) & set("./\\"):
        return True
    return text not in datasets.DATASETS and Path(text).is_file()


def own_settings(data: Any, true_labels: Any) -> dict[str, Any]:
    """The settings for new data. ``true_labels`` may be the name of one of its columns."""
    column = true_labels if isinstance(true_labels, str) else None
    own = data if isinstance(data, Data | Own) else take(data, None if column else true_labels)
    fresh: dict[str, Any] = {
        "features": None,
        "name_column": None,
        "scaling": None,
        "read_options": {},
    }
    return {"_own_data": own, "dataset": OWN_DATA, "label_column": column} | fresh


def choices_of(settings: Any) -> Choices:
    return Choices(**{field.name: getattr(settings, field.name) for field in fields(Choices)})
