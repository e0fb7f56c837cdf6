"""The cells of a file before anything is known about their meaning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eac_widgets.core.arrays import Bools, Ints


@dataclass(frozen=True)
class Grid:
    columns: list[Any]
    """Arrow arrays of trimmed text, all of one length. An empty cell is ""."""
    lines: Ints
    """Where each row stands in the file, from 1."""
    widths: Ints
    """How many cells each row really has; ``columns`` pads it or cuts it short."""
    separator: str = ""
    typed: list[tuple[Any, ...]] | None = None
    """A spreadsheet's columns, with its own numbers and dates."""

    @property
    def ragged(self) -> Bools:
        return np.asarray(self.widths != len(self.columns))

    def rows(self, positions: Ints) -> list[list[str]]:
        cells = [column.take(positions).to_pylist() for column in self.columns]
        return [list(row) for row in zip(*cells, strict=True)]


@dataclass
class Notes:
    """What the reader decided on the way, in words for the user."""

    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Decisions that may have cost the user some data."""
    sheets: list[str] = field(default_factory=list)
    """All that a workbook has."""
