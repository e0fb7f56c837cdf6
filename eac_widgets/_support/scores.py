"""Agreement between two labellings. scikit-learn's versions take a millisecond to check input."""

from typing import Any

import numpy as np

from eac_widgets._support.arrays import Ints


def _counts(a: Ints, b: Ints) -> tuple[Ints, Ints, Ints]:
    """The sizes of the non-empty groups of a, of b, and of their intersections."""
    joint = a.astype(np.int64) * (int(b.max(initial=0)) + 1) + b
    in_a, in_b = np.bincount(a), np.bincount(b)
    small = len(in_a) * len(in_b) <= 4 * len(joint)  # Then a whole table is quicker than a sort.
    in_both = np.bincount(joint) if small else np.unique(joint, return_counts=True)[1]
    return in_a[in_a > 0], in_b[in_b > 0], in_both[in_both > 0]


def _scored(truth: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """Leave out the rows whose class is negative: outliers belong to no class."""
    known = truth >= 0
    return truth[known], labels[known] - labels.min()


def ari(truth: Ints, labels: Ints) -> float:
    """The adjusted Rand index, over the rows that have a class."""
    truth, labels = _scored(truth, labels)
    in_a, in_b, in_both = (int((size * (size - 1)).sum()) for size in _counts(truth, labels))
    pairs = len(truth) * (len(truth) - 1)
    if in_a == in_b == in_both:
        return 1.0
    return 2 * (in_both * pairs - in_a * in_b) / ((in_a + in_b) * pairs - 2 * in_a * in_b)


def nmi(truth: Ints, labels: Ints) -> float:
    """Mutual information over the mean of the two entropies, over the rows that have a class."""
    of_a, of_b, of_both = map(_entropy, _counts(*_scored(truth, labels)))
    return 1.0 if of_a + of_b == 0 else max(0.0, 2 * (of_a + of_b - of_both) / (of_a + of_b))


def _entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def encode_classes(
    true_labels: Any, n: int, what: str = "true labels"
) -> tuple[Ints, tuple[str, ...]]:
    """Codes from 0 for labels of any type, and their names. -1 and NaN have no class."""
    import pandas as pd

    if np.ndim(true_labels) != 1 or len(true_labels) != n:
        raise ValueError(
            f"The {what} must be one for each of the {n:,} rows; "
            f"got the shape {np.shape(true_labels)}."
        )
    values = pd.Series(np.asarray(true_labels, dtype=object)).infer_objects()
    codes, names = pd.factorize(values.mask(values == -1), sort=True)
    whole = [int(name) if isinstance(name, float) and name.is_integer() else name for name in names]
    return codes, tuple(map(str, whole))
