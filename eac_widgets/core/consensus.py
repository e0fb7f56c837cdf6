"""Partitions that the user brings, as the pipeline's source in place of data."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from eac_widgets._kernels.votes.labels import LEFT_OUT, NOISE
from eac_widgets._kernels.votes.matching import strongest_leaves
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import MAX_PARTITIONS, check_size
from eac_widgets._support.intake import intake
from eac_widgets._support.work import Work
from eac_widgets.core.partitions import Ensemble
from eac_widgets.core.plan import Plan
from eac_widgets.core.representatives import Leaves, choose_leaves
from eac_widgets.core.weighting import list_votes


class GivenPartitions:
    """A plan's ``n_partitions`` takes the first so many."""

    def __init__(self, partitions: Any, weights: Any = None) -> None:
        table = _as_table(partitions)
        self._codes = _encode(table)
        self.n_partitions = len(self._codes)
        self._weights = None if weights is None else _check_weights(weights, table.columns)

    def leaves(self, work: Work) -> Leaves:
        def assign(rows: Ints) -> tuple[Ints, Floats]:
            votes = _renumbered(self._codes, rows)
            listed = list_votes(votes[:, rows].T, self._weights)
            anyone = np.zeros(n, np.int32)
            return strongest_leaves(listed, votes.T, anyone, work.n_jobs, work.progress)

        n = self._codes.shape[1]
        rows, of_row = choose_leaves(n, assign)
        labels = _renumbered(self._codes[:, rows], np.arange(len(rows)))
        labels.flags.writeable = False
        self._whole = Ensemble(labels, weights=self._weights)
        return Leaves(rows, of_row)

    def ensemble(self, plan: Plan, work: Work) -> Ensemble:
        if self._weights is not None and not self._weights[: plan.n_partitions].any():
            raise ValueError(f"The weights of the first {plan.n_partitions} partitions are all 0.")
        return self._whole.first(plan.n_partitions)


def _renumbered(codes: Ints, rows: Ints) -> Ints:
    """Number from 0 the clusters that hold any of ``rows``. The others become noise."""
    labels = np.empty(codes.shape, np.int16)
    for old, new in zip(codes, labels, strict=True):
        kept = np.unique(old[rows])
        kept = kept[kept >= 0]
        table = np.full(max(old.max(), 0) + 3, NOISE)
        table[kept], table[LEFT_OUT] = np.arange(len(kept)), LEFT_OUT
        new[:] = table[old]
    return labels


def _as_table(partitions: Any) -> Any:
    """A DataFrame with a column for each partition."""
    import pandas as pd

    partitions = intake(partitions, "partitions")
    if isinstance(partitions, Mapping):
        partitions = pd.DataFrame(partitions)
    listed = not isinstance(partitions, pd.DataFrame | np.ndarray)
    if listed:
        partitions = np.asarray(partitions, dtype=object)  # Beside strings, NaN would become "nan".
    if partitions.ndim != 2 or 0 in partitions.shape:
        raise ValueError(
            "partitions must be a table with a row for each point and a column for each "
            f"partition; got the shape {partitions.shape}."
        )
    n, count = partitions.shape
    if count > MAX_PARTITIONS:
        raise ValueError(
            f"There are {count:,} partitions; the limit is {MAX_PARTITIONS:,}. Give fewer, or "
            "transpose the table if its rows are the partitions."
        )
    check_size((n, count))
    if listed and count > max(n, 20):
        warnings.warn(
            f"partitions was read as {n:,} points with {count:,} labels each. If it is a list of "
            "partitions, pass np.column_stack(partitions).",
            stacklevel=4,
        )
    return pd.DataFrame(partitions)


# Numbers and gaps turn into text in a file, and in a NumPy array that also holds strings.
_SPECIAL = {
    **dict.fromkeys([NOISE, "-1", "-1.0"], NOISE),
    **dict.fromkeys([LEFT_OUT, "-2", "-2.0", "", "nan"], LEFT_OUT),
}


def _encode(table: Any) -> Ints:
    """(n_partitions, n) codes from 0, NOISE or LEFT_OUT, for a DataFrame of labels of any type."""
    codes = np.empty(table.shape[::-1], np.int32)
    for out, (name, column) in zip(codes, table.items(), strict=True):
        found, labels = column.factorize()
        meanings = [_SPECIAL.get(label, code) for code, label in enumerate(labels.tolist())]
        out[:] = np.array([*meanings, LEFT_OUT])[found]
        labels = labels.infer_objects()
        many = len(labels) > max(10, len(table) / 2)
        if many and labels.dtype.kind == "f" and (labels % 1 != 0).any():
            raise ValueError(
                f"Column {name!r} holds measurements such as {labels[labels % 1 != 0][0]:g}, not "
                "cluster labels. To cluster data, use EAC."
            )
    if (codes == LEFT_OUT).all():
        raise ValueError("Every label in partitions is missing.")
    return codes


def _check_weights(weights: Any, columns: Any) -> Floats:
    if hasattr(weights, "keys"):
        unnamed = [name for name in columns if name not in weights]
        if not unnamed and columns.is_unique:
            weights = [weights[name] for name in columns]
        elif 0 < len(unnamed) < len(columns):  # A Series that shares no name goes by position.
            raise ValueError(f"weights has no entry for the partition {unnamed[0]!r}.")
    try:
        values: Floats = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"weights must be numbers; got {weights!r}.") from None
    if values.shape != (len(columns),):
        raise ValueError(
            f"weights must be one number for each of the {len(columns)} partitions; "
            f"got the shape {values.shape}."
        )
    sound = np.isfinite(values) & (values >= 0)
    if not sound.all():
        raise ValueError(
            f"weights must be finite and at least 0; got {values[~sound][0]} for partition "
            f"{sound.argmin()}."
        )
    return values
