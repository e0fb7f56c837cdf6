"""From the user's array, DataFrame or file to a table, and from that to rows to cluster."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from eac_widgets._support.checks import check_finite, check_size
from eac_widgets._support.words import plural, shorten
from eac_widgets.core.consensus import GivenStages
from eac_widgets.data.columns import as_numbers, check_row_order, named_columns, one_spelling
from eac_widgets.data.files.grid import OptionNeeded
from eac_widgets.data.guessing import Guess, guess_columns, guess_scaling
from eac_widgets.data.limits import check_file_size, check_shape
from eac_widgets.data.preparing import Prepared, prepare
from eac_widgets.data.user_table import ColumnChoices, UserInput, UserTable
from eac_widgets.data.value import Data, numbered

WARNING = "⚠ See the Data tab"
SCALING_WORDS = {"none": "unscaled", "standard": "standardised", "range": "scaled to 0–1"}


def accept_input(data: Any, true_labels: Any = None) -> UserInput:
    """Refuse at once what is plainly wrong. A file is read later, off the kernel's thread."""
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser().absolute()
        if not path.is_file():
            raise FileNotFoundError(f"There is no file {os.fspath(data)!r} (looked for {path}).")
        check_file_size(path.stat().st_size)
        return UserInput(path, data, true_labels)
    has_fields = isinstance(data, np.ndarray) and data.dtype.names
    if isinstance(data, pd.DataFrame | pd.Series | dict) or has_fields:
        content = pd.DataFrame(data)
        check_shape(*content.shape)
        check_row_order(true_labels, content.index, "true labels")
        content = content.copy()
    else:
        check_size(getattr(data, "shape", ()))
        kinds = {"dtype": [np.float64, np.float32], "accept_sparse": "csr"}  # As in EAC.
        content = check_array(data, ensure_all_finite=False, copy=True, **kinds)
        if sparse.issparse(content):
            check_finite(content)
        elif np.ma.is_masked(data):
            raise ValueError("The array has masked cells. Pass .filled(np.nan) to make them gaps.")
    Data(None, ()).with_classes(true_labels, content.shape[0])
    return UserInput(content, data, true_labels)


def open_table(own: UserInput, read_options: dict[str, Any]) -> UserTable:
    content = own.content
    if isinstance(content, Path):
        from eac_widgets.data.files.reading import read_with_notes  # Slow to import.

        try:
            frame, notes = read_with_notes(content, **read_options)
        except OptionNeeded as error:
            where = "Such options are in read_options, and on the explorer's Data tab."
            raise OptionNeeded(f"{error} {where}") from None
        return UserTable(own, frame, guess_columns(frame), notes)
    if isinstance(content, pd.DataFrame):
        return UserTable(own, content, guess_columns(content))
    # A matrix is clustered as it is, so that the explorer agrees with EAC().fit(X).
    names = numbered(content)
    guess = Guess(names, None, None, "none", {}, "An array is used as it is.")
    if sparse.issparse(content):
        return UserTable(own, pd.DataFrame(index=pd.RangeIndex(content.shape[0])), guess)
    return UserTable(own, pd.DataFrame(content, columns=names, copy=False), guess)


def from_table(table: UserTable, wanted: ColumnChoices) -> Data:
    frame, content = table.frame, table.input.content
    choices = wanted.columns_in(table)
    untouched = choices.features == table.guess.features and choices.scaling in (None, "none")
    if sparse.issparse(content) and not untouched:
        raise ValueError("A sparse matrix is used as it is: select or scale its columns first.")
    if table.is_matrix and untouched and (sparse.issparse(content) or np.isfinite(content).all()):
        data = Data(content, table.guess.features, table=table)
    else:
        data = _prepared_data(table, choices)

    labels, names = (
        named_columns(frame, [column])[column] if column else None
        for column in (choices.label_column, choices.name_column)
    )
    if names is None and not isinstance(frame.index, pd.RangeIndex):
        names = frame.index.map(str) if frame.index.nlevels > 1 else frame.index
    if names is not None:
        data = replace(data, row_names=names.array[data.table_rows(slice(None))])
    classes = table.input.true_labels if labels is None else one_spelling(labels)
    return data.with_classes(classes, len(frame))


def _prepared_data(table: UserTable, choices: ColumnChoices) -> Data:
    features = choices.features or ()
    if not features and table.guess.set_aside and not table.guess.features:
        reasons = [f"{name!r}: {why}" for name, why in list(table.guess.set_aside.items())[:5]]
        raise ValueError(f"No column can be clustered on ({'; '.join(reasons)}).")
    scaling = choices.scaling or table.guess.scaling
    if choices.scaling is None and features != table.guess.features and not table.is_matrix:
        prepare(table.frame, features)  # Names a column that cannot be a feature.
        columns = named_columns(table.frame, features)
        scaling = guess_scaling({name: as_numbers(c) for name, c in columns.items()})[0]
    prepared = prepare(table.frame, features, scaling, choices.missing)
    return Data(
        prepared.X,
        prepared.features,
        table=table,
        choices=replace(choices, scaling=scaling),
        kept=prepared.rows if prepared.n_left_out else None,
        summary=_summary(table, prepared, scaling, features),
    )


def _summary(table: UserTable, prepared: Prepared, scaling: str, features: tuple[str, ...]) -> str:
    parts = [WARNING] if table.notes.doubts else []
    parts.append(f"{plural(len(prepared.features), 'feature')}, {SCALING_WORDS[scaling]}")
    if unused := [name for name in table.guess.set_aside if name not in features]:
        named = ", ".join(shorten(name, 14) for name in unused)
        parts.append(f"set aside: {named if len(unused) <= 3 else plural(len(unused), 'column')}")
    for count, fate in ((prepared.n_imputed, "imputed"), (prepared.n_left_out, "left out")):
        if count:
            parts.append(f"{plural(count, 'row')} {fate}")
    return " · ".join(parts)


def from_partitions(partitions: Any, weights: Any, data: Any, true_labels: Any) -> Data:
    """``data``, which may be None, serves only to draw the points."""
    given, n = GivenStages(partitions, weights), len(partitions)
    rows = Data(None, ())
    if data is not None:
        label = true_labels if isinstance(true_labels, str) else None
        rows = from_table(open_table(accept_input(data), {}), ColumnChoices(label_column=label))
        true_labels = None if label else true_labels
        if rows.X.shape[0] != n or rows.kept is not None:
            raise ValueError(
                f"The data has {rows.X.shape[0]:,} rows with values, but the partitions have {n:,}."
            )
    return replace(rows, given=given, partitions=partitions).with_classes(true_labels, n)
