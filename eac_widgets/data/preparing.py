"""From a table and the user's choices to the matrix that is clustered."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from eac_widgets._support.arrays import Bools, Floats, Ints
from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets.data.columns import varies
from eac_widgets.data.encoding import (
    indicator_matrix,
    indicator_names,
    number_matrix,
    split_columns,
)
from eac_widgets.data.frames import as_frame
from eac_widgets.data.guessing import guess_columns
from eac_widgets.data.imputing import NearestRowImputer
from eac_widgets.data.origin import origin_of
from eac_widgets.data.scaling import guess_scaling, skewed

SCALINGS = ("none", "standard", "range")
MISSING = ("impute", "drop")


class Preparation(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from a table to a scaled matrix without missing values.

    :func:`prepare` returns a fitted one. Without arguments, it guesses the columns and the scaling.

    Parameters
    ----------
    columns : sequence of str, optional
        The columns to cluster on. By default, those that :func:`guess_columns` finds.
    scaling : {"none", "standard", "range"}, optional
        As in :func:`prepare`, but guessed by default.
    missing, categories, log_scale, most_variable : optional
        As in :func:`prepare`.

    Attributes
    ----------
    X : (n_kept, n_features) float
        The fitted table, ready to cluster.
    features : tuple of str
        The columns of ``X``: the numbers that vary, then indicators such as "island = Dream".
    rows : (n_kept,) int
        The position in the fitted table of each row of ``X``.
    n_imputed, n_left_out : int
        How many rows had a missing value filled, and how many are not in ``X``.
    numbers_ : tuple of str
        The columns of numbers that are used.
    levels_ : dict
        The levels of each category that is used.
    logged_ : dict
        The columns on a log scale, each with its least positive value.
    scaling_ : str
        The scaling that was given or guessed.

    Examples
    --------
    >>> table = pd.DataFrame({"length": [1, 3, None, 5], "width": [2, 4, 5, 6]})
    >>> prepared = ew.Preparation(scaling="range", missing="drop").fit(table)
    >>> prepared.transform(pd.DataFrame({"width": [3.0], "length": [5.0]})).tolist()
    [[1.0, 0.25]]
    >>> prepared.usable_rows(table).tolist()
    [True, True, False, True]
    >>> prepared.align([0, 0, 1]).tolist()
    [0, 0, <NA>, 1]

    In a pipeline, every row is returned:

    >>> from sklearn.pipeline import make_pipeline
    >>> make_pipeline(ew.Preparation(), ew.EAC(2)).fit_predict(table).shape
    (4,)
    """

    def __init__(
        self,
        columns: Sequence[object] | None = None,
        scaling: str | None = None,
        missing: str = "impute",
        *,
        categories: Sequence[object] = (),
        log_scale: bool = False,
        most_variable: int | None = None,
    ) -> None:
        self.columns = columns
        self.scaling = scaling
        self.missing = missing
        self.categories = categories
        self.log_scale = log_scale
        self.most_variable = most_variable

    def fit(self, table: Any, y: Any = None) -> Self:
        """Learn the levels, the imputing and the scaling, and return the transformer.

        Parameters
        ----------
        table : DataFrame, array or AnnData
            A table with at least one row.
        y : ignored
            Accepted so that the transformer fits in a ``Pipeline``.
        """
        check_choice("scaling", self.scaling, (None, *SCALINGS))
        check_choice("missing", self.missing, MISSING)
        if self.most_variable is not None:
            check_integer("most_variable", self.most_variable, 1)
        columns = [self.columns] if isinstance(self.columns, str) else self.columns
        frame = as_frame(table, () if columns is None else list(map(str, columns)))
        self.index_, self._labels = frame.index, frame.columns
        numbers, levels = self._chosen(frame, columns)
        self.rows_ = self._select(frame, numbers, levels)

        X, n = self._encoded(frame)[self.rows_], len(self.numbers_)
        self.n_imputed_ = int(np.isnan(X).any(axis=1).sum())
        self.scaling_, self.why_scaling_ = (
            (self.scaling, "") if self.scaling else guess_scaling(X[:, :n], self.numbers_)
        )
        centre, spread = _offset_and_unit(X, "standard")
        spread[n:] = np.sqrt(2)
        self._imputer = NearestRowImputer(X, centre, spread)
        self._imputer.fill(X)

        self._offset, self._unit = np.zeros(X.shape[1]), np.full(X.shape[1], np.sqrt(2))
        self._offset[:n], self._unit[:n] = _offset_and_unit(X[:, :n], self.scaling_)
        if 0 < n < X.shape[1]:
            # Standardised, a flag would open a gap of two deviations, and decide the clusters.
            spreads = _offset_and_unit(X[:, :n], "standard")[1] / self._unit[:n]
            self._unit[n:] /= np.median(spreads)
        self.X_ = self._scaled(X)
        return self

    def transform(self, table: Any) -> Floats:
        """Encode, fill and scale new rows as the fitted table was.

        Parameters
        ----------
        table : DataFrame, array or AnnData
            Columns are matched by name, and others are ignored. An array must have all the fitted
            table's columns, or just the used ones.

        Returns
        -------
        (n_new, n_features) float
            Every row, with its missing values imputed even under ``missing="drop"``.
        """
        X = self._encoded(self._new_rows(table))
        self._imputer.fill(X)
        return self._scaled(X)

    def usable_rows(self, table: Any) -> Bools:
        """Mark the rows that :meth:`fit` would not have left out for their missing values.

        Parameters
        ----------
        table : DataFrame, array or AnnData
            As in :meth:`transform`.

        Returns
        -------
        (n_new,) bool
        """
        return self._usable(np.isnan(self._encoded(self._new_rows(table))))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(self.features, object)

    def align(self, values: Any) -> pd.Series:
        """Put a value for each row of ``X`` on the index of the fitted table.

        Parameters
        ----------
        values : (n_kept,) array
            Such as the labels of a fit to ``X``.

        Returns
        -------
        Series
            Missing where a row was left out.
        """
        return align(values, self.rows_, self.index_)

    @property
    def X(self) -> Floats:
        return self.X_

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.numbers_, *indicator_names(self.levels_))

    @property
    def rows(self) -> Ints:
        return self.rows_

    @property
    def n_imputed(self) -> int:
        return self.n_imputed_

    @property
    def n_left_out(self) -> int:
        return len(self.index_) - len(self.rows_)

    def _chosen(self, frame: pd.DataFrame, columns: Any) -> tuple[list[str], dict[str, list[str]]]:
        if not len(frame):
            raise ValueError("The table has no rows.")
        categories = [self.categories] if isinstance(self.categories, str) else self.categories
        if columns is None:
            guess = guess_columns(frame)
            columns, categories = guess.features, [*categories, *guess.categories]
        if not len(columns):
            raise ValueError("There is no feature to cluster on. Choose a column.")
        return split_columns(frame, origin_of(frame).expand(columns), categories)

    def _select(self, frame: pd.DataFrame, numbers: list[str], levels: dict[str, Any]) -> Ints:
        """Settle the columns and their log scale, and return the rows that have values in them."""
        X, indicators = number_matrix(frame, numbers), indicator_matrix(frame, levels)
        logged = skewed(X) if self.log_scale else np.zeros(len(numbers), bool)
        # With the least amount as its unit, a column's log does not depend on the user's unit.
        least = np.where(X[:, logged] > 0, X[:, logged], np.inf).min(axis=0)
        log_units = dict(zip(np.array(numbers, object)[logged], least, strict=True))
        X[:, logged] = np.log1p(X[:, logged] / least)
        X = np.hstack([X, indicators]) if levels else X
        pairs = [(name, level) for name, found in levels.items() for level in found]
        names = [*numbers, *(name for name, _ in pairs)]
        if not names:
            raise ValueError(f"Column {next(iter(levels))!r} is empty. Choose other features.")

        kept = _varying(X)  # First, so that a constant column's gaps cost no rows.
        if self.most_variable and len(among := kept[kept < len(numbers)]) > self.most_variable:
            order = np.argsort(-np.nanvar(X[:, among], axis=0), kind="stable")
            kept = np.setdiff1d(kept, among[order[self.most_variable :]])
        gaps = np.isnan(X)[:, kept]
        if not len(rows := np.flatnonzero(self._usable(gaps))):
            worst = names[kept[gaps.sum(axis=0).argmax()]]
            raise ValueError(
                f"Every row has a gap, most often in column {worst!r}. "
                'Choose other features, or set missing="impute".'
            )
        if len(rows) < len(X):
            kept = kept[_varying(X[np.ix_(rows, kept)])]
        self.numbers_ = tuple(numbers[j] for j in kept if j < len(numbers))
        self.logged_ = {name: log_units[name] for name in self.numbers_ if name in log_units}
        self.levels_: dict[str, list[str]] = {}
        for name, level in (pairs[j - len(numbers)] for j in kept if j >= len(numbers)):
            self.levels_.setdefault(name, []).append(level)
        return rows

    def _usable(self, gaps: Bools) -> Bools:
        return np.asarray(~(gaps.any(axis=1) if self.missing == "drop" else gaps.all(axis=1)))

    def _new_rows(self, table: Any) -> pd.DataFrame:
        """An array has no names, so it must have the fitted table's columns, or just the used."""
        check_is_fitted(self, "X_")
        used = [*self.numbers_, *self.levels_]
        frame = as_frame(table, used)
        if isinstance(table, np.ndarray | list) and isinstance(frame.columns, pd.RangeIndex):
            names = next((n for n in (self._labels, used) if len(n) == frame.shape[1]), None)
            if names is None:
                raise ValueError(
                    f"The new rows have {frame.shape[1]:,} columns, but {len(used):,} are "
                    "features. Pass a table with their names."
                )
            return frame.set_axis(names, axis=1)
        return frame

    def _encoded(self, frame: pd.DataFrame) -> Floats:
        X = number_matrix(frame, self.numbers_)
        logged = np.array([name in self.logged_ for name in self.numbers_], bool)
        amounts = X[:, logged] / np.array(list(self.logged_.values()))
        X[:, logged] = np.sign(amounts) * np.log1p(np.abs(amounts))
        return np.hstack([X, indicator_matrix(frame, self.levels_)]) if self.levels_ else X

    def _scaled(self, X: Floats) -> Floats:
        X -= self._offset
        X /= self._unit
        return np.ascontiguousarray(X)


def prepare(
    frame: Any,
    features: Sequence[object],
    scaling: str | None = "none",
    missing: str = "impute",
    *,
    categories: Sequence[object] = (),
    log_scale: bool = False,
    most_variable: int | None = None,
) -> Preparation:
    """Turn columns of a table into a scaled matrix without missing values.

    Constant columns are left out. A column of text becomes an indicator for each of its levels, of
    which it may have 100. Two rows that differ in it are as far apart as by one standard deviation
    of the median column of numbers.

    Parameters
    ----------
    frame : DataFrame, array or AnnData
        A table with at least one row.
    features : sequence of str
        The columns to cluster on, such as ``guess_columns(frame).features``.
    scaling : {"none", "standard", "range", None}, default "none"
        ``"standard"`` gives each column of numbers mean 0 and standard deviation 1, and
        ``"range"`` makes it run from 0 to 1. None guesses whether to standardise.
    missing : {"impute", "drop"}, default "impute"
        Copy a missing value from the most similar row in a sample, or leave its row out. A row
        with no value at all is always left out.
    categories : sequence of str, optional
        Columns whose numbers are codes, and not amounts.
    log_scale : bool, default False
        Take log(1 + x ÷ the least positive x) of the columns without negative values that have a
        skewness over 1, or of all of them if most do.
    most_variable : int, optional
        Keep this many columns of numbers: those with most variance, after the log.

    Returns
    -------
    Preparation
        Fitted, with the matrix as ``X``.

    Examples
    --------
    >>> table = pd.DataFrame({"mass": [3.1, 3.3, None, 5.2], "island": list("AABB")})
    >>> prepared = ew.prepare(table, ["mass", "island"], "standard")
    >>> prepared.features
    ('mass', 'island = A', 'island = B')
    >>> prepared.X.shape, prepared.n_imputed
    ((4, 3), 1)
    """
    return Preparation(
        features,
        scaling,
        missing,
        categories=categories,
        log_scale=log_scale,
        most_variable=most_variable,
    ).fit(frame)


def align(values: Any, rows: Ints, index: Any) -> pd.Series:
    """Put ``values`` at the positions ``rows`` of a series on ``index``."""
    if len(values) != len(rows):
        raise ValueError(f"Got {len(values):,} values for {len(rows):,} clustered rows.")
    series = pd.Series(np.asarray(values), rows)
    if len(rows) < len(index) and series.dtype.kind in "iu":
        series = series.astype("Int64")
    return series.reindex(range(len(index))).set_axis(index)


def _varying(X: Floats) -> Ints:
    """The columns that are not constant, or the fullest if there are no others."""
    kept = np.flatnonzero(varies(X))
    return kept if len(kept) else np.isnan(X).sum(axis=0).argmin(keepdims=True)


def _offset_and_unit(X: Floats, scaling: str) -> tuple[Floats, Floats]:
    """What to subtract from each column, and then to divide it by."""
    if scaling == "none":
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    span = np.where(high > low, high - low, 1)
    if scaling == "range":
        return low, span
    shares = (X - low) / span  # Squares can then not overflow.
    spread = np.where(high > low, np.nanstd(shares, axis=0), 1)
    return low + span * np.nanmean(shares, axis=0), span * spread
