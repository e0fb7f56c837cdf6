"""The cells of a file before anything is known about their meaning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow.compute as pc

from eac_widgets._support.arrays import Bools, Ints


class OptionNeeded(ValueError):
    """A refusal that one of ``read_table``'s options may settle."""


@dataclass(frozen=True)
class Grid:
    cells: Any
    """Arrow text as it was written, one column after another. An empty cell is null."""
    lines: Ints
    """Where each row stands in the file, from 1."""
    widths: Ints
    """How many cells each row really has; ``cells`` pads it or cuts it short."""
    separator: str = ""
    text: bytes = b""
    typed: list[tuple[Any, ...]] | None = None
    """A spreadsheet's columns, with its own numbers and dates."""

    @property
    def width(self) -> int:
        return len(self.cells) // len(self.lines)

    def column(self, j: int) -> Any:
        return self.cells.slice(j * len(self.lines), len(self.lines))

    def rows(self, rows: Any, columns: Any = None) -> list[list[str]]:
        """The trimmed cells, with "" for an empty one."""
        columns = np.arange(self.width) if columns is None else columns
        places = np.add.outer(np.asarray(rows, int), np.asarray(columns) * len(self.lines))
        cells = pc.utf8_trim_whitespace(self.cells.take(places.ravel())).fill_null("")
        return list(cells.to_numpy(zero_copy_only=False).reshape(places.shape).tolist())


@dataclass
class Notes:
    """What the reader decided on the way, in words for the user."""

    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Decisions that may have cost the user some data."""
    sheets: list[str] = field(default_factory=list)
    """All that a workbook has."""
    sheet: str | None = None
    """The one that was read."""


def mask(truths: Any) -> Bools:
    """An Arrow array of truth values as a writable NumPy one, with False for nulls."""
    return np.array(truths.fill_null(False).to_numpy(zero_copy_only=False), bool)
