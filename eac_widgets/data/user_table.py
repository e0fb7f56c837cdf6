"""The user's array, DataFrame or file as it was given, and the choice of its columns."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.data.files.grid import Notes
from eac_widgets.data.guessing import Guess

NO_COLUMN = ""
"""As ``label_column`` or ``name_column``: none, whereas None leaves it to the guess."""


@dataclass(frozen=True, eq=False)
class UserInput:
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
        if isinstance(self.content, pd.DataFrame):
            return not self.content.equals(pd.DataFrame(self.original))
        if isinstance(self.original, np.ndarray) and self.original.dtype.kind in "iuf":
            return not np.array_equal(self.content, self.original, equal_nan=True)
        return False


@dataclass(frozen=True, eq=False)
class UserTable:
    input: UserInput
    frame: pd.DataFrame
    guess: Guess
    notes: Notes = field(default_factory=Notes)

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

    def columns_in(self, table: UserTable) -> "ColumnChoices":
        """With the columns filled in. The true labels and the names are no features unasked."""
        guess, separate = table.guess, table.input.true_labels is not None
        guessed = None if separate else guess.true_labels
        label = guessed if self.label_column is None else self.label_column
        name = guess.row_names if self.name_column is None else self.name_column
        features = self.features
        if features is None:
            features = tuple(column for column in guess.features if column not in (label, name))
        return replace(self, features=features, label_column=label, name_column=name)
