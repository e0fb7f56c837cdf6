"""From a dashboard's settings to its rows, and to where they are drawn."""

from collections.abc import Sequence
from pathlib import Path

from eac_widgets._support.memo import Memo
from eac_widgets._support.words import shorten
from eac_widgets.data.loading import from_table, open_table
from eac_widgets.data.user_table import UserTable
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


class DataSource:
    """Each result stays the same object for as long as the settings behind it do."""

    def __init__(self, owner: Owner) -> None:
        self._owner, self._memo = owner, Memo()
        self._opened: UserTable | None = None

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
        options, choices = settings.read_options, choices_of(settings)
        self._opened = table = memo("table", (own, options), lambda: open_table(own, options))
        return memo("data", (table, choices), lambda: from_table(table, choices))

    def project(self, data: Data, settings: Settings) -> Projection:
        """Where to draw each row. Runs on the worker's thread."""
        chosen = settings.x_column, settings.y_column
        x, y = (feature_position(column, data.feature_names) for column in chosen)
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


def _axis_names(data: Data) -> Sequence[str]:
    """A scaled feature is not drawn in its own unit, so its axis says so."""
    if data.choices is None or data.choices.scaling == "none":
        return data.feature_names
    return [f"{shorten(name, 21)}, scaled" for name in data.feature_names]


def feature_position(column: int | str | None, names: tuple[str, ...]) -> int | None:
    """A column that this data lacks counts as not chosen: it was meant for another data set."""
    if isinstance(column, str):
        return names.index(column) if column in names else None
    return column if column is not None and 0 <= column < len(names) else None
