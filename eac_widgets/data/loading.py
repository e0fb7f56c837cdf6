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
from eac_widgets._support.intake import intake, is_anndata
from eac_widgets._support.words import plural, shorten
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.data.columns import named_columns, one_spelling
from eac_widgets.data.distances import distance_columns, distance_matrix
from eac_widgets.data.files.grid import Notes, OptionNeeded
from eac_widgets.data.frames import as_frame, transpose_table
from eac_widgets.data.guessing import Guess, guess_columns
from eac_widgets.data.limits import check_file_size, check_shape
from eac_widgets.data.preparing import Preparation, prepare
from eac_widgets.data.scaling import guess_scaling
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
    content = as_frame(data) if is_anndata(data) else intake(data)
    true_labels = intake(true_labels, "true labels", beside=content)
    has_fields = isinstance(content, np.ndarray) and content.dtype.names
    if isinstance(content, pd.DataFrame | pd.Series | dict) or has_fields:
        content = as_frame(content)
        check_shape(*content.shape)
        content = content.copy()
    else:
        check_size(getattr(content, "shape", ()))
        kinds = {"dtype": [np.float64, np.float32], "accept_sparse": "csr"}  # As in EAC.
        content = check_array(content, ensure_all_finite=False, copy=True, **kinds)
        if sparse.issparse(content):
            check_finite(content)
    if (
        true_labels is not None and np.shape(true_labels) != content.shape[1:]
    ):  # It may be transposed.
        Data(None, ()).with_classes(true_labels, content.shape[0])
    return UserInput(content, data, true_labels)


def open_table(given: UserInput, options: dict[str, Any], notes: Notes | None = None) -> UserTable:
    """Read a file with ``read_table``'s options. ``notes`` lists its sheets even if that fails."""
    content, notes = given.content, notes or Notes()
    if isinstance(content, Path):
        from eac_widgets.data.files.reading import read_with_notes  # Slow to import.

        try:
            content = read_with_notes(content, notes, **options)
        except OptionNeeded as error:
            where = "Such options are in read_options, and on the explorer's Data tab."
            raise OptionNeeded(f"{error} {where}") from None
    if isinstance(content, pd.DataFrame):
        return UserTable(given, content, guess_columns(content), notes)
    # A matrix is clustered as it is, so that the explorer agrees with EAC().fit(X).
    names = numbered(content)
    guess = Guess(names, None, None, "none", {}, "An array is used as it is.")
    if sparse.issparse(content):
        return UserTable(given, pd.DataFrame(index=pd.RangeIndex(content.shape[0])), guess)
    return UserTable(given, pd.DataFrame(content, columns=names, copy=False), guess)


def transposed(table: UserTable) -> UserTable:
    """The table with its columns as the things to cluster."""
    if table.is_matrix:
        turned = table.input.content.T
        turned = turned.tocsr() if sparse.issparse(turned) else np.ascontiguousarray(turned)
        opened = open_table(replace(table.input, content=turned), {})
        return replace(opened, transposed=True)
    frame = transpose_table(table.frame)
    if all(
        dtype.kind == "f" for dtype in frame.dtypes
    ):  # Each row of such a table is a measurement.
        names = tuple(frame.columns)
        scaling, why = guess_scaling(frame.to_numpy(), names)
        guess = Guess(names, None, None, scaling, {}, why)
    else:
        guess = guess_columns(frame)
    return UserTable(table.input, frame, guess, table.notes, transposed=True)


def from_table(table: UserTable, wanted: ColumnChoices) -> Data:
    frame, content = table.frame, table.input.content
    choices = wanted.columns_in(table)
    untouched = (
        choices.features == table.guess.features
        and choices.scaling in (None, "none")
        and not (choices.log_scale or choices.most_variable)
    )
    if sparse.issparse(content) and (choices.distances or not untouched):
        raise ValueError("A sparse matrix is used as it is: select or scale its columns first.")
    if choices.distances:
        D, summary = distance_matrix(frame), "a table of distances"
        data = Data(
            D, tuple(distance_columns(frame)), table=table, is_distances=True, summary=summary
        )
    elif table.is_matrix and untouched and (sparse.issparse(content) or np.isfinite(content).all()):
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
    given = intake(table.input.true_labels, "true labels", beside=frame)
    classes = given if labels is None else one_spelling(labels)
    return data.with_classes(classes, len(frame))


def why_no_features(table: UserTable) -> str:
    reasons = [f"{name!r}: {why}" for name, why in list(table.guess.set_aside.items())[:5]]
    return f"No column can be clustered on ({'; '.join(reasons)})."


def _prepared_data(table: UserTable, choices: ColumnChoices) -> Data:
    features = choices.features or ()
    if not features and table.guess.set_aside and not table.guess.features:
        raise ValueError(why_no_features(table))
    as_given = table.is_matrix or (features == table.guess.features and not choices.log_scale)
    prepared = prepare(
        table.frame,
        features,
        choices.scaling or (table.guess.scaling if as_given else None),
        choices.missing,
        categories=[name for name in table.guess.categories if name in features],
        log_scale=choices.log_scale,
        most_variable=choices.most_variable,
    )
    return Data(
        prepared.X,
        prepared.features,
        table=table,
        preparation=prepared,
        kept=prepared.rows if prepared.n_left_out else None,
        summary=_summary(table, prepared, set(features)),
    )


def _summary(table: UserTable, prepared: Preparation, features: set[str]) -> str:
    parts = [WARNING] if table.notes.doubts else []
    size = plural(len(prepared.numbers_) + len(prepared.levels_), "feature")
    ways = [size, SCALING_WORDS[prepared.scaling_]] if prepared.numbers_ else [size]
    for columns, way in ((prepared.logged_, "on a log scale"), (prepared.levels_, "categorical")):
        if columns:
            ways.append(f"{len(columns):,} {way}")
    parts.append(", ".join(ways))
    if unused := [name for name in table.guess.set_aside if name not in features]:
        named = ", ".join(shorten(name, 14) for name in unused)
        parts.append(f"set aside: {named if len(unused) <= 3 else plural(len(unused), 'column')}")
    for count, fate in ((prepared.n_imputed, "imputed"), (prepared.n_left_out, "left out")):
        if count:
            parts.append(f"{plural(count, 'row')} {fate}")
    return " · ".join(parts)


def from_partitions(partitions: Any, weights: Any, data: Any, true_labels: Any) -> Data:
    """``data``, which may be None, serves only to draw the points."""
    true_labels = intake(true_labels, "true labels", beside=partitions)
    given = GivenPartitions(intake(partitions, "partitions", beside=data), weights)
    n = len(as_frame(partitions))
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
