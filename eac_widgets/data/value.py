"""The data that a dashboard works on, from a built-in name or from the user."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.preprocessing import FunctionTransformer

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import check_finite, check_integer
from eac_widgets._support.scores import encode_classes
from eac_widgets._support.words import shorten
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.data.annotations import Annotation, annotation_of, match_rows
from eac_widgets.data.columns import column_positions, named_columns
from eac_widgets.data.datasets import MEASURED, load_measured, make_dataset
from eac_widgets.data.frames import as_frame
from eac_widgets.data.guessing import guess_columns
from eac_widgets.data.new_rows import matched_matrix, turned
from eac_widgets.data.origin import origin_of
from eac_widgets.data.preparing import Preparation, align
from eac_widgets.data.user_table import UserTable

_MOST_ANNOTATIONS = 6


@dataclass(frozen=True, eq=False)
class Data:
    """Rows that are ready to cluster. A table may have more, which were left out."""

    X: Any  # (n, d), finite, dense or sparse; None if there are only given partitions
    feature_names: tuple[str, ...]
    truth: Ints | None = None  # (n,) codes of the true classes; -1 for none
    class_names: tuple[str, ...] = ()
    given: GivenPartitions | None = (
        None  # The user's own partitions, in place of an ensemble of ours.
    )
    partitions: Any = None  # The same, as they were passed.
    table: UserTable | None = None  # Where the user's own rows came from.
    preparation: Preparation | None = None  # What made X of the table, unless it is used as it is.
    kept: Ints | None = None  # (n,) each row's position in the table, if any were left out
    row_names: Any = None  # (n,)
    summary: str = ""  # What the user should know was done to the table.
    is_distances: bool = False  # Whether X holds the (n, n) distances between the rows.

    def table_rows(self, rows: Any) -> Any:
        """The positions, as the user counts them, of rows of ``X``."""
        return rows if self.kept is None else self.kept[rows]

    def own_rows(self, positions: Any) -> Ints:
        """The rows of ``X`` at the user's positions, without those that were left out."""
        if self.kept is None:
            return np.asarray(positions)
        return np.flatnonzero(np.isin(self.kept, positions))

    def on_table(self, values: Any, otherwise: float) -> Any:
        """One value for each row of ``X`` as one for each of the user's rows."""
        if self.kept is None:
            return values
        aligned = align(values, self.kept, self.frame().index)
        return aligned.to_numpy(values.dtype, na_value=otherwise)

    def row_label(self, row: int) -> str:
        """A row of ``X`` as the user knows it, such as "17" or "17 (Oslo)"."""
        return self.row_labels(np.array([row]))[0]

    def row_labels(self, rows: Ints) -> list[str]:
        labels = list(map(str, self.table_rows(rows).tolist()))
        if self.row_names is not None:
            names = self.row_names[rows]
            for at, (name, missing) in enumerate(zip(names, pd.isna(names), strict=True)):
                labels[at] += "" if missing else f" ({str(name)[:24]})"
        return labels

    def row_name(self, row: int) -> str:
        """A row of ``X`` by its name alone, or by its position if it has none."""
        name = None if self.row_names is None else self.row_names[row]
        return str(self.table_rows(row)) if pd.isna(name) else shorten(str(name), 18)

    def metric(self, wanted: str) -> str:
        """A table of distances leaves no choice."""
        return "precomputed" if self.is_distances else wanted

    def steps(self) -> list[tuple[str, Any]]:
        """The fitted transformers, by name, from a table like the user's to rows like ``X``."""
        prepared = self.preparation
        names = [*prepared.numbers_, *prepared.levels_] if prepared else list(self.feature_names)
        match, turn = (
            FunctionTransformer(step, kw_args={"names": names}) for step in (matched_matrix, turned)
        )
        first = [("transpose", turn)] if self.table and self.table.transposed else []
        return [*first, ("prepare", prepared or match)]

    def transform(self, new_rows: Any) -> Any:
        """New rows in the user's own units, made ready as ``X`` was."""
        return self.steps()[-1][1].transform(new_rows)

    def measured(self) -> Any:
        """The clustered rows as they were measured, neither scaled nor imputed, for profiles.

        It has the features, or AnnData's genes, and the categories other than the true labels.
        """
        if self.preparation is None or self.table is None:
            return self.X
        frame, guess = self.table.frame, self.table.guess
        numbers = origin_of(frame).groups.get("X", self.preparation.numbers_)
        others = [name for name in guess.categories if name not in (guess.true_labels, *numbers)]
        levels = dict.fromkeys([*self.preparation.levels_, *others], "category")
        positions = column_positions(frame, [*numbers, *levels])
        frame = frame.iloc[self.table_rows(slice(None)), list(positions.values())]
        return frame.set_axis(list(positions), axis=1).astype(levels)

    def annotations(self, wanted: Any = None) -> dict[str, Annotation]:
        """Annotations of the rows of ``X``, by name.

        ``wanted`` is a list of columns, or a second DataFrame, which is matched by row name. None
        gives the first few columns of classes or codes that are not features.
        """
        if self.table is None:  # A built-in set has only its features.
            named = enumerate(self.feature_names if isinstance(wanted, list) else ())
            return {n: Annotation(n, self.X[:, j], None) for j, n in named if n in wanted}
        frame, guess, rows = self.table.frame, self.table.guess, self.table_rows(slice(None))
        if wanted is None and (wanted := origin_of(frame).row_annotations) is None:
            used = self.preparation.levels_ if self.preparation else ()
            wanted = [name for name in guess.categories if name not in used][:_MOST_ANNOTATIONS]
        if isinstance(wanted, pd.DataFrame):
            names = frame.index[rows] if self.row_names is None else self.row_names
            frame = match_rows(wanted, names)
            guess, rows, wanted = guess_columns(frame), slice(None), None
        return {
            name: annotation_of(name, column.iloc[rows], name in guess.categories)
            for name, column in named_columns(frame, wanted).items()
        }

    def frame(self) -> pd.DataFrame:
        """All of the user's rows and columns; of a sparse matrix, only the index."""
        if self.table is not None:
            return self.table.frame
        if self.X is None:
            return pd.DataFrame(index=as_frame(self.partitions).index)
        classes = pd.Categorical.from_codes(self.truth, self.class_names)
        return pd.DataFrame(self.X, columns=self.feature_names).assign(**{"class": classes})

    def with_classes(self, true_labels: Any, n_rows: int) -> "Data":
        """With ``true_labels``, if any, which are one for each of the user's rows."""
        if true_labels is None:
            return self
        truth, names = encode_classes(true_labels, n_rows)
        return replace(self, truth=truth[self.table_rows(slice(None))], class_names=names)


def built_in(name: str, **arguments: Any) -> Data:
    X, y = make_dataset(name, **arguments)
    if name in MEASURED:
        record = load_measured(name)
        return Data(X, tuple(record.feature_names), y, tuple(map(str, record.target_names)))
    names = ("x", "y") if X.shape[1] == 2 else numbered(X)
    return Data(X, names, y, tuple(map(str, range(y.max() + 1))))


@dataclass(frozen=True, eq=False)
class Stroke:
    xy: Floats  # (m, 2)
    true_class: int


def stroke_of(points: ArrayLike, true_class: int) -> Stroke:
    xy = np.array(points, float)
    if xy.ndim != 2 or xy.shape[1] != 2 or not len(xy):
        raise ValueError(f"points must have the shape (m, 2); got {xy.shape}.")
    check_finite(xy)
    return Stroke(xy, check_integer("true_class", true_class, 0))


def drawn_points(strokes: tuple[Stroke, ...]) -> tuple[Floats, Ints]:
    xy = np.concatenate([np.empty((0, 2)), *(stroke.xy for stroke in strokes)])
    classes = np.array([stroke.true_class for stroke in strokes], int)
    return xy, np.repeat(classes, [len(stroke.xy) for stroke in strokes])


def from_drawing(strokes: tuple[Stroke, ...]) -> Data:
    xy, classes = drawn_points(strokes)
    return Data(xy, ("x", "y")).with_classes(classes, len(xy))


def numbered(X: Any) -> tuple[str, ...]:
    return tuple(f"feature {i}" for i in range(X.shape[1]))
