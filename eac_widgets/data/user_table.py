"""The user's array, DataFrame or file as it was given, and the choice of its columns."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.data.files.grid import Notes
from eac_widgets.data.guessing import Guess
from eac_widgets.data.origin import origin_of

NO_COLUMN = ""
"""As ``label_column`` or ``name_column``: none, whereas None leaves it to the guess."""


@dataclass(frozen=True, eq=False)
class UserInput:
    """What the user passed or uploaded, before a file is read."""

    content: Any
    """A path, or a copy of the DataFrame or matrix, which later edits cannot reach."""
    original: Any
    true_labels: Any = None
    uploaded: bool = False

    @property
    def name(self) -> str:
        return self.content.name if isinstance(self.content, Path) else "your data"

    @property
    def edited_since(self) -> bool:
        """Whether the user's own DataFrame or array no longer holds what was copied."""
        if isinstance(self.original, pd.DataFrame | pd.Series):
            return not self.content.equals(pd.DataFrame(self.original))
        if isinstance(self.original, np.ndarray) and self.original.dtype.kind in "iuf":
            return not np.array_equal(self.content, self.original, equal_nan=True)
        return False


@dataclass(frozen=True, eq=False)
class UserTable:
    """The input as a DataFrame with a row for each thing to cluster."""

    input: UserInput
    frame: pd.DataFrame
    guess: Guess
    notes: Notes = field(default_factory=Notes)
    transposed: bool = False

    @property
    def is_matrix(self) -> bool:
        return not isinstance(self.input.content, Path | pd.DataFrame)


@dataclass(frozen=True)
class ColumnChoices:
    """The dashboard's settings of the same names. None leaves one to the guess."""

    features: tuple[str, ...] | None = None
    label_column: str | None = None
    name_column: str | None = None
    scaling: str | None = None
    missing: str = "impute"
    log_scale: bool = False
    most_variable: int | None = None
    distances: bool | None = None

    def columns_in(self, table: UserTable) -> "ColumnChoices":
        """With the columns filled in. The true labels are never a feature."""
        guess, label = table.guess, self.label_column
        chosen = None if self.features is None else origin_of(table.frame).expand(self.features)
        separate = table.input.true_labels is not None
        if label is None and not separate and guess.true_labels not in (chosen or ()):
            label = guess.true_labels
        name = guess.row_names if self.name_column is None else self.name_column
        if chosen is None:
            chosen = [column for column in guess.features if column != name]
        return replace(
            self,
            features=tuple(column for column in chosen if column != label),
            label_column=label,
            name_column=name,
            distances=guess.distances and self.features is None
            if self.distances is None
            else self.distances,
        )
