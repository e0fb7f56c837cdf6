"""From a dashboard's settings to its rows, and to where they are drawn."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets._support.arrays import Floats
from eac_widgets._support.memo import Memo
from eac_widgets._support.words import shorten
from eac_widgets.core.metric import space_of
from eac_widgets.data.annotations import Annotation
from eac_widgets.data.columns import unique_names
from eac_widgets.data.encoding import number_matrix
from eac_widgets.data.files.grid import Notes, OptionNeeded
from eac_widgets.data.loading import from_table, open_table, transposed, why_no_features
from eac_widgets.data.user_table import UserInput, UserTable
from eac_widgets.data.value import Data, built_in, from_drawing
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.data_source.settings import (
    DRAWING,
    OWN_DATA,
    choices_of,
    dataset_arguments,
)

_QUICK_CELLS = 200_000


class RefusedUpload(NamedTuple):
    """A file that another read option may yet open."""

    input: UserInput
    options: dict[str, Any]
    sheets: list[str]
    reason: str


class DataSource:
    """Each result stays the same object for as long as the settings behind it do."""

    def __init__(self, owner: Owner) -> None:
        self._owner, self._memo = owner, Memo()
        self._opened: UserTable | None = None
        self._read: tuple[object, UserTable] | None = None
        self.sheets: list[str] = []
        """Those of the workbook that was last opened, whether it could be read or not."""

    def load(self, settings: Settings) -> Data:
        """Runs on the worker's thread."""
        name, own, memo = settings.dataset, settings._own_data, self._memo
        if name == DRAWING:
            return memo("data", settings._strokes, lambda: from_drawing(settings._strokes))
        if name != OWN_DATA:
            arguments = dataset_arguments(settings)
            return memo("data", (name, arguments), lambda: built_in(name, **arguments))
        if isinstance(own, Data):
            return own
        read, choices = self._table(own, settings.read_options), choices_of(settings)
        table = memo("transposed", read, lambda: transposed(read)) if settings.transposed else read
        self._opened = table
        data = memo("data", (table, choices), lambda: from_table(table, choices))
        if settings.annotations is not None:
            self.annotations(data, settings)  # A wrong name is reported at once.
        return data

    def annotations(self, data: Data, settings: Settings) -> dict[str, Annotation]:
        """The ``annotations`` setting for the rows of ``data``. Runs on the worker's thread."""
        wanted = settings.annotations
        # A DataFrame cannot be compared. Kept beside the result, it keeps its id.
        return self._memo(
            "annotations", (data, id(wanted)), lambda: (data.annotations(wanted), wanted)
        )[0]

    def receive(self, upload: UserInput, options: dict[str, Any]) -> None:
        """Load an upload if it can be clustered. Otherwise raise, and change no setting."""
        owner, notes = self._owner, Notes()
        try:
            table = open_table(upload, options, notes)
            if not table.guess.features:
                raise OptionNeeded(f"{upload.name}: {why_no_features(table)}")
        except ValueError as error:
            refused = RefusedUpload(upload, options, notes.sheets, str(error))
            owner._refused = refused if isinstance(error, OptionNeeded) else None
            raise
        self._read, self.sheets = ((upload, options), table), notes.sheets
        owner.load(upload, read_options=options)

    def renamed_choices(self, options: dict[str, Any]) -> dict[str, Any]:
        """The columns chosen by hand, as they are called when the file is read with ``options``."""
        owner, old = self._owner, self.opened_table
        chosen = {
            name: getattr(owner, name) for name in ("features", "label_column", "name_column")
        }
        if isinstance(owner.annotations, list):
            chosen["annotations"] = owner.annotations
        if old is None or not any(chosen.values()):
            return {}
        try:
            new = self._table(old.input, options)
            new = transposed(new) if old.transposed else new
        except ValueError:
            return {}  # The work will report it, and the choices wait for better options.
        before, after = (unique_names(table.frame.columns) for table in (old, new))
        same_table = len(before) == len(after) and old.notes.sheet == new.notes.sheet
        names = (dict(zip(before, after, strict=True)) if same_table else {}) | {
            n: n for n in after
        }
        return {
            setting: names.get(value)
            if isinstance(value, str)
            else [names[name] for name in value if name in names] or None
            for setting, value in chosen.items()
            if value
        }

    def project(self, data: Data, settings: Settings) -> Projection:
        """Where to draw each row. Runs on the worker's thread."""
        offered = self._memo("axes", data, lambda: axis_choices(data))
        x, y = (axis_name(c, data, offered) for c in (settings.x_column, settings.y_column))
        return self._memo("view", (data, x, y), lambda: _project(data, x, y, offered))

    def _table(self, given: UserInput, options: dict[str, Any]) -> UserTable:
        read = self._read
        if read is None or read[0] != (given, options):
            notes = Notes()
            try:
                self._read = read = (given, options), open_table(given, options, notes)
            finally:
                self.sheets = notes.sheets
        return read[1]

    @property
    def opened_table(self) -> UserTable | None:
        """The user's table with the guess at its columns, once it has been read."""
        table = self._opened
        return table if table and table.input is self._owner._own_data else None

    @property
    def is_small(self) -> bool:
        """Whether the first picture will come soon enough to wait for."""
        if self._owner.dataset == OWN_DATA:
            own = self._owner._own_data
            content = own.X if isinstance(own, Data) else own.content
            if isinstance(content, Path):
                return content.stat().st_size <= _QUICK_CELLS
            rows, columns = getattr(content, "shape", (0, 0))
            return bool(rows * max(columns, 40) <= _QUICK_CELLS)
        return (self._owner.n_samples or 0) * 40 <= _QUICK_CELLS


def axis_choices(data: Data) -> tuple[str, ...]:
    """What an axis can show: the table's other columns of numbers, and the features."""
    features = () if data.is_distances else data.feature_names
    if data.table is None or data.is_distances:
        return features
    frame, used = data.table.frame, set(features)
    columns = zip(unique_names(frame.columns), frame.dtypes, strict=True)
    others = [name for name, dtype in columns if dtype.kind in "iuf" and name not in used]
    return (*features, *others) if len(features) <= 100 else (*others, *features)


def axis_name(column: int | str | None, data: Data, offered: Sequence[str]) -> str | None:
    """A column that this data lacks counts as not chosen: it was meant for another data set."""
    if isinstance(column, int):
        column = data.feature_names[column] if 0 <= column < len(data.feature_names) else None
    return column if column in offered else None


def _project(data: Data, x: str | None, y: str | None, offered: Sequence[str]) -> Projection:
    if data.is_distances:
        places = space_of(data.X, "precomputed").place(data.X)[:, :2]
        return project(places, ("coordinate 1", "coordinate 2"))
    if x is None and y is None:
        return project(data.X, [_feature_label(data, name) for name in data.feature_names])
    other = next((name for name in (*data.feature_names, *offered) if name not in (x, y)), None)
    pair = [_axis(data, name) for name in (x or other, y or other) if name]
    return project(np.column_stack([values for values, _ in pair]), [label for _, label in pair])


def _axis(data: Data, name: str) -> tuple[Floats, str]:
    """A column in its own unit, and its label. A feature with gaps is drawn as it is clustered."""
    prepared, is_feature = data.preparation, name in data.feature_names
    if not is_feature or (prepared and name in prepared.numbers_):
        values = number_matrix(data.frame(), [name])[data.table_rows(slice(None)), 0]
        if not (gaps := np.isnan(values)).any():
            return values, name
        if gaps.all():
            raise ValueError(f"Column {name!r} is empty, so it cannot be an axis.")
        if not is_feature:
            edge = np.nanmin(values) - 0.1 * (np.ptp(values[~gaps]) or 1)
            return np.where(gaps, edge, values), f"{shorten(name, 16)}, gaps lowest"
    column = data.X[:, [data.feature_names.index(name)]]
    return (column.toarray() if sparse.issparse(column) else column)[:, 0], _feature_label(
        data, name
    )


def _feature_label(data: Data, name: str) -> str:
    """A scaled feature is not drawn in its own unit, so its axis says so."""
    prepared = data.preparation
    scaled = prepared and (prepared.scaling_ != "none" or name in prepared.logged_)
    return f"{shorten(name, 21)}, scaled" if scaled else name
