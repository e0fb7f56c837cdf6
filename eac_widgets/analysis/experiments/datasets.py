"""The data that ``compare`` is given: one set, or several by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import encode_classes
from eac_widgets.data.datasets import make_dataset

Labelled = tuple[Any, Ints | None]
"""X, and the code of each row's class."""


def labelled(X: Any, y: Any) -> Labelled:
    if X is None or isinstance(X, str):
        X, own = make_dataset(X or "circles")
        y = own if y is None else y
    X, y = intake(X), intake(y, "true labels", beside=X)
    return X, None if y is None else encode_classes(y, np.shape(X)[0])[0]


def several_datasets(X: Any, y: Any) -> dict[str, Labelled] | None:
    """None if X is one data set."""
    if isinstance(X, list | tuple) and (not X or isinstance(X[0], str) or _is_pair(X[0])):
        names = [one if isinstance(one, str) else f"data {i + 1}" for i, one in enumerate(X)]
        if len(set(names)) < len(names):
            raise ValueError(f"The data set {max(names, key=names.count)!r} is listed twice.")
        X = dict(zip(names, X, strict=True))
    if not isinstance(X, Mapping):
        return None
    if not X:
        raise ValueError("There are no data sets to compare on.")
    if y is not None:
        raise ValueError("With several data sets, leave out y and give each as a pair (X, y).")
    return {name: _scorable(name, one) for name, one in X.items()}


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and len(np.shape(value[0])) == 2


def _scorable(name: str, dataset: Any) -> Labelled:
    if not isinstance(dataset, str) and not _is_pair(dataset):
        raise ValueError(f"The data set {name!r} must be a built-in name or a pair (X, y).")
    try:
        X, truth = labelled(dataset, None) if isinstance(dataset, str) else labelled(*dataset)
    except ValueError as error:
        raise ValueError(f"In the data set {name!r}: {error}") from None
    if truth is None or truth.max() < 0:
        raise ValueError(f"Ranks need true labels, and the data set {name!r} has none.")
    return X, truth
