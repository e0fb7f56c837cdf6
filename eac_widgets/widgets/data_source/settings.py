"""The settings that choose a dashboard's data: a built-in set, a table or a drawing."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from eac_widgets._support.checks import check_choice
from eac_widgets.data import datasets
from eac_widgets.data.frames import as_frame
from eac_widgets.data.loading import accept_input, open_table
from eac_widgets.data.preparing import MISSING, SCALINGS
from eac_widgets.data.user_table import ColumnChoices, UserInput
from eac_widgets.data.value import Data
from eac_widgets.widgets.base.traits import Whole, highlight, setting

OWN_DATA = "your data"
DRAWING = "your drawing"
_READ_OPTIONS = ("sheet", "header_line", "separator", "decimal", "encoding")
TABLE_SETTINGS = (
    *(field.name for field in fields(ColumnChoices)),
    *("transposed", "annotations", "read_options"),
)
"""What is chosen for the user's own table, and means nothing for a built-in set."""


SHAPE_OPTIONS = {
    name: option for shape in datasets.SYNTHETIC.values() for name, option in shape.options.items()
}


def _shape_setting(name: str) -> Any:
    default = SHAPE_OPTIONS[name].default
    return setting(
        traitlets.Int(default) if isinstance(default, int) else traitlets.CFloat(default)
    )


class DataSettings(traitlets.HasTraits):
    """The attributes that every dashboard has for its data. They hold values and do no work."""

    dataset = setting(traitlets.Unicode("circles"))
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
    """A column of numbers by name, or a feature by position. With neither, PCA is drawn."""

    features = setting(traitlets.Any(None))
    """The names of the columns to cluster on. For this and the next three, None is the guess."""
    label_column = setting(traitlets.Any(None))
    """The column of true labels; "" for none."""
    name_column = setting(traitlets.Any(None))
    """The column that names the rows; "" for none."""
    scaling = setting(traitlets.Enum(SCALINGS, None, allow_none=True))
    missing = setting(traitlets.Enum(MISSING, "impute"))
    log_scale = setting(traitlets.CBool(False))
    most_variable = setting(Whole(None, allow_none=True, min=1))
    """How many of the columns of numbers to keep, by their variance. None is all."""
    transposed = setting(traitlets.CBool(False))
    """Whether the table's columns are the things to cluster."""
    distances = setting(traitlets.CBool(None, allow_none=True))
    """Whether the table holds the distances between its rows. None is the guess."""
    annotations = highlight(traitlets.Any(None))
    """Columns that describe the rows, or a second table, matched by row name. None is the guess."""
    read_options = setting(traitlets.Dict())
    """Keywords for ``read_table``, where the data is a file."""
    pen_class = highlight(traitlets.CInt(0, min=0))
    pen_width = highlight(traitlets.CFloat(0.16, min=0))
    _pen_at = highlight(traitlets.Any(None))  # Where the arrow keys have put it, if anywhere.
    _own_data = setting(traitlets.Any(None))
    _refused = traitlets.Any(None)  # An upload that waits for a read option.
    _strokes = setting(traitlets.Any(()))

    @traitlets.validate("dataset")
    def _check_dataset(self, proposal: Any) -> str:
        known = proposal.value in self.dataset_names()
        return str(proposal.value) if known else datasets.dataset_name(proposal.value)

    @traitlets.validate("features")
    def _check_features(self, proposal: Any) -> tuple[str, ...] | None:
        names = [proposal.value] if isinstance(proposal.value, str | int) else proposal.value
        return None if names is None else tuple(map(self._column_name, names))

    @traitlets.validate("label_column", "name_column")
    def _check_column(self, proposal: Any) -> str | None:
        return None if proposal.value is None else self._column_name(proposal.value)

    @traitlets.validate("annotations")
    def _check_annotations(self, proposal: Any) -> Any:
        wanted = proposal.value
        if isinstance(wanted, Path) or (isinstance(wanted, str) and os.path.isfile(wanted)):
            return open_table(accept_input(wanted), {}).frame
        if wanted is None or isinstance(wanted, str):
            return None if wanted is None else [wanted] * bool(wanted)
        if isinstance(wanted, list | tuple | pd.Index):
            return list(map(self._column_name, wanted))
        return as_frame(wanted).copy()

    @traitlets.observe("dataset", "_own_data")
    def _forget_refusal(self, change: Any) -> None:
        self._refused = None

    @traitlets.validate("read_options")
    def _check_read_options(self, proposal: Any) -> dict[str, Any]:
        for name in proposal.value:
            check_choice("Each key of read_options", name, _READ_OPTIONS)
        return {name: value for name, value in proposal.value.items() if value is not None}

    def _column_name(self, column: object) -> str:
        """An array's columns may be given by position."""
        content = getattr(self._own_data, "content", None)
        by_position = isinstance(content, np.ndarray) and isinstance(column, int | np.integer)
        return f"feature {column}" if by_position else str(column)

    def dataset_names(self) -> dict[str, str]:
        """The values of ``dataset``, each with its label."""
        names = {name: name.replace("_", " ") for name in datasets.DATASETS}
        if self._own_data is not None:
            names[OWN_DATA] = getattr(self._own_data, "name", "your partitions")
        return names | ({DRAWING: DRAWING} if self._strokes else {})


def is_path(text: str) -> bool:
    """Whether ``text`` means a file. A bare word means one only if it exists and names no set."""
    if set(text) & set("./\\"):
        return True
    return text not in datasets.DATASETS and Path(text).is_file()


def own_settings(data: Any, true_labels: Any) -> dict[str, Any]:
    """The settings for new data. ``true_labels`` may be the name of one of its columns."""
    column = true_labels if isinstance(true_labels, str) else None
    own = (
        data
        if isinstance(data, Data | UserInput)
        else accept_input(data, None if column else true_labels)
    )
    fresh = {name: getattr(DataSettings, name).default() for name in TABLE_SETTINGS}
    del fresh["missing"]  # A habit of the user's, and no property of a table.
    return fresh | {"_own_data": own, "dataset": OWN_DATA, "label_column": column}


def choices_of(settings: Any) -> ColumnChoices:
    chosen = {field.name: getattr(settings, field.name) for field in fields(ColumnChoices)}
    if getattr(settings, "metric", None) == "precomputed":
        chosen["distances"] = True
    return ColumnChoices(**chosen)


def dataset_arguments(settings: Any) -> dict[str, Any]:
    """What ``make_dataset`` takes, besides the name, for a dashboard's settings."""
    names = ["n_samples", "noise", "outliers", *datasets.shape_options(settings.dataset)]
    return {name: getattr(settings, name) for name in names} | {"random_state": settings.data_seed}


def first_settings(data: Any, true_labels: Any) -> dict[str, Any]:
    """The settings for a dashboard's first argument: a built-in name, a path or a table."""
    if data is not None and (not isinstance(data, str) or is_path(data)):
        return own_settings(data, true_labels)
    if true_labels is not None:
        raise ValueError("true_labels go with your own data; the built-in sets have theirs.")
    return {} if data is None else {"dataset": data}
