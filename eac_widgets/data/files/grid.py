"""The cells of a file before anything is known about their meaning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from eac_widgets._support.arrays import Bools, Ints


class OptionNeeded(ValueError):
    """A refusal that one of ``read_table``'s options may settle."""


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
        if not len(positions):
            return []
        taken = pa.table(self.columns, [""] * len(self.columns)).take(positions)
        cells = pa.chunked_array([chunk for column in taken.columns for chunk in column.chunks])
        return list(cells.to_numpy().reshape(len(self.columns), -1).T.tolist())


@dataclass
class Notes:
    """What the reader decided on the way, in words for the user."""

    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Decisions that may have cost the user some data."""
    sheets: list[str] = field(default_factory=list)
    """All that a workbook has."""
