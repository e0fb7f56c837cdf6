"""Upload new rows, and download them with their clusters."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ipywidgets
import pandas as pd

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural
from eac_widgets.data import export
from eac_widgets.data.columns import unique_names
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.transfer import Download, Upload
from eac_widgets.widgets.base.worker import Update
from eac_widgets.widgets.explorer.model import placed_rows
from eac_widgets.widgets.explorer.scene import Scene

_DOUBTFUL = 0.5
_INVITATION = (
    "Upload a table with the same columns, in any order. Each of its rows gets one of these "
    "clusters, and a confidence that is near 0 if the row is unlike all that were clustered."
)


class PredictTab(Tab):
    label = "Predict"
    tooltip = "Place new rows in these clusters"

    def build(self) -> None:
        ex = self.dashboard
        self._placed: tuple[Path, pd.DataFrame] | None = None
        upload = Upload(ex, self._receive)
        upload.label, upload.hint = "Upload new rows…", "A table with the same columns"
        self._downloads = [
            Download(ex, f".{kind}", f"The new rows as .{kind}", partial(self._file, kind))
            for kind in export.TABLE_FORMATS
        ]
        self._words = controls.text_area()
        parts = ipywidgets.VBox([controls.row(upload, *self._downloads), self._words])
        self.board = Board(["parts"], [], extras={"parts": parts})
        self._show(None, controls.paragraphs(_INVITATION))

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        path = scene.settings._new_rows
        if path is None:
            yield partial(self._show, None, controls.paragraphs(_INVITATION))
            return
        progress("Placing the new rows", 0.0)
        try:
            inputs = path, scene.result, scene.names
            table, found = self.memo("placed", inputs, lambda: placed_rows(scene, path))
        except ValueError as error:  # The fault is the file's, and the result stands.
            yield partial(self._show, None, controls.paragraphs(f"⚠ {error}", _INVITATION))
            return
        labelled = table.copy(deep=False)
        for name, values in found.items():
            labelled[unique_names([*labelled.columns, name])[-1]] = values.array
        yield partial(self._show, (path, labelled), _describe(path, found, scene))

    def _receive(self, path: Path) -> None:
        self.dashboard._new_rows = path

    def _show(self, placed: tuple[Path, pd.DataFrame] | None, words: str) -> None:
        self._placed, self._words.value = placed, words
        for button in self._downloads:
            controls.set_visible(button, placed is not None)

    def _file(self, kind: str) -> tuple[str, bytes]:
        self.dashboard.wait()
        if self._placed is None:
            raise ValueError("There are no new rows to download.")
        path, table = self._placed
        return f"{path.stem}_clusters.{kind}", export.table_bytes(table, kind)


def _describe(path: Path, found: pd.DataFrame, scene: Scene) -> str:
    rows = [
        (scene.name_of(k), len(part), f"{part.mean():.2f}", int((part < _DOUBTFUL).sum()))
        for k, part in found.groupby("cluster")["confidence"]
    ]
    left_out = int(found["cluster"].isna().sum())
    size = f"{path.name}: {plural(len(found) - left_out, 'row')} placed"
    size += f", and {left_out:,} left out for their gaps." if left_out else "."
    header = ["cluster", "rows", "mean confidence", f"rows below {_DOUBTFUL}"]
    return controls.paragraphs(size) + controls.table(header, rows)
