"""The data that a dashboard works on, from a built-in name or from the user."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_array

from eac_widgets.core.arrays import Ints
from eac_widgets.core.checks import check_finite
from eac_widgets.core.given import GivenStages
from eac_widgets.core.scores import encode_classes
from eac_widgets.data.datasets import MEASURED, load_measured, make_dataset


@dataclass(frozen=True, eq=False)
class Data:
    """Rows that are ready to cluster."""

    X: Any  # (n, d), finite; None if there are only given partitions
    feature_names: tuple[str, ...]
    truth: Ints | None = None  # (n,) codes of the true classes; -1 for none
    class_names: tuple[str, ...] = ()
    given: GivenStages | None = None  # The user's own partitions, in place of an ensemble of ours.


def built_in(name: str, **arguments: Any) -> Data:
    X, y = make_dataset(name, **arguments)
    if name in MEASURED:
        record = load_measured(name)
        return Data(X, tuple(record.feature_names), y, tuple(map(str, record.target_names)))
    names = ("x", "y") if X.shape[1] == 2 else _numbered(X)
    return Data(X, names, y, tuple(map(str, range(y.max() + 1))))


def from_array(data: Any, true_labels: Any = None) -> Data:
    X = check_array(data, dtype=np.float64, ensure_all_finite=False, copy=True)
    columns = getattr(data, "columns", None)
    check_finite(X, columns)
    names = _numbered(X) if columns is None else tuple(map(str, columns))
    return Data(X, names, *(() if true_labels is None else encode_classes(true_labels, len(X))))


def from_partitions(partitions: Any, weights: Any, data: Any, true_labels: Any) -> Data:
    """``data``, which may be None, serves only to draw the points."""
    given, n = GivenStages(partitions, weights), len(partitions)
    rows = Data(None, ()) if data is None else from_array(data)
    if data is not None and rows.X.shape[0] != n:
        raise ValueError(f"The data has {rows.X.shape[0]:,} rows but the partitions have {n:,}.")
    truth, names = (None, ()) if true_labels is None else encode_classes(true_labels, n)
    return replace(rows, truth=truth, class_names=names, given=given)


def _numbered(X: Any) -> tuple[str, ...]:
    return tuple(f"feature {i}" for i in range(X.shape[1]))
