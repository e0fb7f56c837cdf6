"""The user's table: how it was read, and which columns are clustered."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural, shorten
from eac_widgets.data.columns import unique_names
from eac_widgets.data.limits import MAX_UPLOAD_BYTES
from eac_widgets.data.loading import SCALING_WORDS, WARNING, accept_input, open_table
from eac_widgets.data.origin import origin_of
from eac_widgets.data.user_table import NO_COLUMN, UserInput, UserTable
from eac_widgets.data.value import Data
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.checklist import Checklist
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.transfer import Upload
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.data_source.settings import OWN_DATA, choices_of

_MOST_LISTED = 1000
_WITH_COLUMNS = ["details details columns"]
_PREVIEW = (6, 30)
_AUTOMATIC = {None: "automatic"}
_MOST_VARIABLE = {None: "all"} | {n: f"{n:,} most variable" for n in (50, 200, 500, 1000, 2000)}
_READ_OPTIONS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "decimal": ("Decimal mark", "What 1.234 means", {".": "point", ",": "comma"}),
    "separator": (
        "Separator",
        "What stands between two cells",
        {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"},
    ),
    "header_line": (
        "Header",
        "The line with the columns' names",
        {0: "none"} | {line: f"line {line}" for line in range(1, 31)},
    ),
    "encoding": (
        "Encoding",
        "Change it if letters look wrong",
        {"utf-8": "UTF-8", "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic"}
        | {"cp1253": "Greek", "cp1254": "Turkish", "mac_roman": "old Mac", "cp932": "Japanese"}
        | {"gb18030": "Chinese", "cp949": "Korean"},
    ),
    "sheet": ("Sheet", "The sheet of the workbook", {}),
}
_INVITATION = (
    "To cluster your own table, press Upload…: CSV, TSV, text, xlsx, Parquet, ARFF or h5ad, up to "
    f"{MAX_UPLOAD_BYTES // 10**6} MB. Its columns can then be chosen here."
)


class DataTab(Tab):
    label = "Data"
    tooltip = "The table, and which of its columns are clustered"

    def build(self) -> None:
        ex = self.dashboard
        self._columns = Checklist("Cluster on this column", ex.guarded(self._tick))
        self._roles = {
            name: controls.dropdown(ex, name, label, _AUTOMATIC, tooltip)
            for name, label, tooltip in (
                ("label_column", "True labels", "The column that ARI and NMI compare with"),
                ("name_column", "Row names", "The column that names a row in the panels"),
            )
        }
        self._scaling = controls.dropdown(
            ex, "scaling", "Scaling", _AUTOMATIC, "Keeps a large unit from drowning the others"
        )
        missing = controls.dropdown(
            ex,
            "missing",
            "Gaps",
            {"impute": "impute", "drop": "leave the row out"},
            "Fill a missing value from the most similar row, or leave its row out",
        )
        self._variable = controls.dropdown(
            ex, "most_variable", "Keep", _MOST_VARIABLE, "Use only the features that vary most"
        )
        log_scale = controls.dropdown(
            ex,
            "log_scale",
            "Amounts",
            {False: "as they are", True: "log scale if skewed"},
            "Keeps a few large amounts from deciding the clusters",
        )
        things = controls.dropdown(
            ex,
            "transposed",
            "Cluster the",
            {False: "rows", True: "columns"},
            "Choose columns if each sample is a column, as in a table of genes",
            to_trait=self._turn,
        )
        self._distances = controls.dropdown(
            ex, "distances", "Cells hold", _AUTOMATIC, "Measurements, or distances between the rows"
        )
        self._annotations = controls.dropdown(
            ex,
            "annotations",
            "Annotations",
            _AUTOMATIC,
            "Columns that describe the rows without being clustered on",
            to_control=lambda _: None,
            to_trait=self._annotate,
        )
        self._second_table = Upload(ex, self._annotate_from)
        self._second_table.label = "Annotate from a file…"
        self._second_table.hint = "A second table that describes the rows, matched by their names"
        self._give_up = controls.button(
            ex,
            "Forget that upload",
            "Go on with the earlier data",
            partial(setattr, ex, "_refused", None),
        )
        self._reading = {name: self._read_option(name) for name in _READ_OPTIONS}
        self._preparers = [self._scaling, missing, log_scale, self._variable]
        self._choosers = [things, self._distances, *self._roles.values(), self._annotations]
        parts = [*self._choosers, *self._preparers, *self._reading.values()]
        self._data: Data | None = None
        self._annotated: tuple[str, ...] = ()
        self._form = ipywidgets.GridBox(
            [*(part.control for part in parts), self._second_table, self._give_up]
        ).add_class("eac-fold")
        self._words, heading = controls.text_area(), ipywidgets.Label("Cluster on")
        self._list = ipywidgets.VBox([heading.add_class("eac-heading"), self._columns])
        details = ipywidgets.VBox([self._form, self._words])
        self.board = Board(
            _WITH_COLUMNS, [], extras={"details": details, "columns": self._list}
        ).add_class("eac-data")
        # After an error there is no scene, yet this is the place to mend its cause.
        ex.status.observe(
            lambda change: self._show(None) if change.new and not ex._refused else None, "error"
        )
        ex.observe(lambda _: self._show(self._data), "_refused")
        self._show(None)

    def work(self, scene: Any, progress: Progress) -> Iterator[Update]:
        annotated = tuple(self.dashboard.source.annotations(scene.data, scene.settings))
        yield together(
            partial(setattr, self, "_annotated", annotated), partial(self._show, scene.data)
        )

    def _turn(self, transposed: bool) -> bool:
        self.dashboard.set(features=None, label_column=None, name_column=None, annotations=None)
        return transposed

    def _annotate_from(self, path: Path) -> None:
        table = open_table(accept_input(path), {}).frame
        if self._data:
            self._data.annotations(table)  # Refused here, it leaves the earlier ones in place.
        self.dashboard.annotations = table

    def _annotate(self, name: str | None) -> list[str] | None:
        """The annotations with ``name`` added or taken away."""
        if name is None or name == NO_COLUMN:
            return None
        if isinstance(self.dashboard.annotations, pd.DataFrame):
            return [name]
        kept = [other for other in self._annotated if other != name]
        return kept if name in self._annotated else [*kept, name]

    def _read_option(self, name: str) -> controls.Choice:
        ex, (label, tooltip, options) = self.dashboard, _READ_OPTIONS[name]

        def choose(value: Any) -> dict[str, Any]:
            if refused := ex._refused:
                options = {
                    k: v for k, v in (refused.options | {name: value}).items() if v is not None
                }
                ex.source.receive(refused.input, options)
                return dict(ex.read_options)
            options = {k: v for k, v in (ex.read_options | {name: value}).items() if v is not None}
            ex.set(**ex.source.renamed_choices(options))
            return options

        return controls.dropdown(
            ex,
            "read_options",
            label,
            _AUTOMATIC | options,
            tooltip,
            to_control=lambda chosen: (ex._refused.options if ex._refused else chosen).get(name),
            to_trait=choose,
        )

    def _tick(self, name: str, ticked: bool) -> None:
        ex = self.dashboard
        if table := ex.source.opened_table:
            chosen = {*(choices_of(ex).columns_in(table).features or ()), name}
            if ticked and name == ex.label_column:
                ex.label_column = NO_COLUMN
            names = unique_names(table.frame.columns)
            ex.features = tuple(n for n in names if n in chosen and (ticked or n != name))
            self._columns.ticked = ex.features

    def _show(self, data: Data | None) -> None:
        ex = self.dashboard
        own = (
            ex._own_data if ex.dataset == OWN_DATA and isinstance(ex._own_data, UserInput) else None
        )
        table = ex.source.opened_table if own else None
        self._data, refused = data, ex._refused
        choosable = bool(table and table.frame.shape[1] and not refused)
        is_file = bool(refused or (own and isinstance(own.content, Path)))
        sheets = refused.sheets if refused else ex.source.sheets if own else []
        has_features = choosable and not (data and data.is_distances)
        for widget in (self._second_table, *(binding.control for binding in self._choosers)):
            controls.set_visible(widget, choosable)
        for widget in (self._list, *(binding.control for binding in self._preparers)):
            controls.set_visible(widget, has_features)
        self.board.arrange(_WITH_COLUMNS if has_features else ["details"])
        controls.set_visible(self._form, choosable or is_file)
        controls.set_visible(self._give_up, bool(refused))
        for name, binding in self._reading.items():
            suits = len(sheets) > 1 if name == "sheet" else not sheets or name == "header_line"
            controls.set_visible(binding.control, is_file and suits)
            binding.show()
        self._reading["sheet"].offer(_AUTOMATIC | {name: name for name in sheets})
        if table and choosable:
            self._show_choices(table, data)
        if refused:
            kept = "Until that file can be read, the earlier data stays."
            self._words.value = controls.paragraphs(f"⚠ {refused.reason}", kept)
        elif table:
            self._words.value = _describe(table, data) + _preview(table.frame)
        elif own or data is None:
            self._words.value = controls.paragraphs("The table is not read yet." if own else "")
        else:
            self._words.value = controls.paragraphs(_INVITATION) + _preview(data.frame())

    def _show_choices(self, table: UserTable, data: Data | None) -> None:
        guess, choices = table.guess, choices_of(self.dashboard).columns_in(table)
        names = unique_names(table.frame.columns)[:_MOST_LISTED]
        remarks = guess.set_aside | {choices.label_column: "true labels"}
        if choices.name_column:
            remarks |= {choices.name_column: "row names"}
        self._columns.items = tuple((name, remarks.get(name, "")) for name in names)
        self._columns.ticked = tuple(set(choices.features or ()) & set(names))
        guessed = {"label_column": guess.true_labels, "name_column": guess.row_names}
        if not guess.row_names and not isinstance(table.frame.index, pd.RangeIndex):
            guessed["name_column"] = "as given"
        if table.input.true_labels is not None:
            guessed["label_column"] = "as given"
        for name, binding in self._roles.items():
            first = {None: f"guess: {guessed[name] or 'none'}", NO_COLUMN: "none"}
            binding.offer(first | {column: column for column in names})
        kinds = {False: "measurements", True: "distances"}
        self._distances.offer({None: f"guess: {kinds[guess.distances]}"} | kinds)
        square = len(table.frame) <= table.frame.shape[1] <= len(table.frame) + 5
        controls.set_visible(self._distances.control, square or bool(choices.distances))
        if len(choices.features or ()) <= 50 and not choices.most_variable:
            controls.set_visible(self._variable.control, False)
        toggles = {n: f"{'remove' if n in self._annotated else 'add'} {n}" for n in names}
        now = shorten(", ".join(self._annotated), 40) or "none"
        self._annotations.offer({None: now, NO_COLUMN: "guess"} | toggles)
        self._annotations.show()
        prepared = data.preparation if data and not choices.scaling else None
        used = prepared.scaling_ if prepared else None
        self._scaling.offer(
            {None: f"guess: {SCALING_WORDS[used or guess.scaling]}"} | SCALING_WORDS
        )


def _describe(table: UserTable, data: Data | None) -> str:
    n_rows, guess = len(table.frame), table.guess
    n_columns = table.frame.shape[1] or len(guess.features)
    size = f"{table.input.name}: {plural(n_rows, 'row')}, {plural(n_columns, 'column')}."
    if n_columns > _MOST_LISTED and table.frame.shape[1]:
        size += f" The first {_MOST_LISTED:,} are listed; set features in Python for the others."
    if n_rows > 5 * n_columns and origin_of(table.frame).column_annotations is not None:
        size += " Its samples are in the columns: choose to cluster those."
    why_scaling = (data and data.preparation and data.preparation.why_scaling_) or guess.why_scaling
    return controls.paragraphs(
        *(f"⚠ {doubt}" for doubt in table.notes.doubts[:5]),
        " ".join([size, *table.notes.remarks[:6], why_scaling]),
        data.summary.removeprefix(f"{WARNING} · ") if data else "",
    )


def _preview(frame: pd.DataFrame) -> str:
    corner = frame.iloc[: _PREVIEW[0], : _PREVIEW[1]]
    if not isinstance(corner.index, pd.RangeIndex):
        corner = corner.reset_index(allow_duplicates=True)
    if corner.empty:
        return ""
    rows = [[_cell(value) for value in row] for row in corner.itertuples(False, None)]
    return controls.table([shorten(name, 18) for name in unique_names(corner.columns)], rows)


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    return f"{value:.7g}" if isinstance(value, float) else shorten(str(value), 18)
