"""Clusters against true classes: the confusion matrix, with clusters matched to classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from eac_widgets._support.arrays import Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import encode_classes

MAX_CELLS = 4_000_000
NO_CLASS, NO_CLUSTER = "no class", "no cluster"


@dataclass(frozen=True, eq=False)
class Confusion:
    """What :func:`~eac_widgets.confusion` found: a row for each cluster, a column for each class.

    Matched clusters come first, in the order of their classes, and then the others by size. Points
    without a cluster or a class (-1, NaN) are counted in a last row or column.

    Attributes
    ----------
    table : DataFrame
        The counts, and then each cluster's ``size`` and ``matched class``.
    accuracy : float
        Of the points with a class, the share that lie in the cluster matched to it.
    counts : (n_rows, n_columns) int
        The points of each class in each cluster.
    sizes : (n_rows,) int
        The points in each cluster.
    matches : (n_rows,) int
        The column that each row is matched to, or -1.
    clusters : (n_rows,) int
        Each row's position among the sorted labels, or -1 for the points without a cluster.
    cluster_names, class_names : tuple of str
        The headings of the rows and of the columns.
    """

    counts: Ints
    clusters: Ints  # each row's position among the sorted labels, or -1 for no cluster
    matches: Ints  # each row's column, or -1 if it is matched to none
    cluster_names: tuple[str, ...]
    class_names: tuple[str, ...]
    accuracy: float

    @property
    def sizes(self) -> Ints:
        sizes: Ints = self.counts.sum(axis=1)
        return sizes

    @property
    def table(self) -> Any:
        """A DataFrame of the counts, and then each cluster's size and matched class."""
        import pandas as pd

        table = pd.DataFrame(self.counts, list(self.cluster_names), list(self.class_names))
        matched = [self.class_names[column] if column >= 0 else None for column in self.matches]
        for name, values in (("size", self.sizes), ("matched class", matched)):
            table.insert(table.shape[1], name, values, allow_duplicates=True)
        return table.rename_axis("cluster")


def confusion(labels: Any, true_labels: Any, class_names: tuple[str, ...] = ()) -> Confusion:
    """Count the points of each true class in each cluster.

    Clusters are matched one to one to classes, so that the most points agree.

    Parameters
    ----------
    labels : (n_samples,) array, or fitted clusterer
        The clusters, as numbers or strings. -1 and NaN mean no cluster.
    true_labels : (n_samples,) array
        The classes, in the same form.
    class_names : tuple of str, optional
        Names for the classes. ``true_labels`` are then positions in it.

    Returns
    -------
    Confusion

    Examples
    --------
    >>> found = ew.confusion([1, 1, 0, 0, 0], ["cat", "cat", "cat", "dog", "dog"])
    >>> found.counts.tolist(), found.accuracy
    ([[2, 0], [1, 2]], 0.8)
    """
    labels = intake(getattr(labels, "labels_", labels), "labels")
    true_labels = intake(true_labels, "true labels", beside=labels)
    rows, cluster_names = encode_classes(labels, np.size(labels), "labels")
    columns, found = encode_classes(true_labels, len(rows))
    class_names = tuple(class_names[int(code)] for code in found) if class_names else found
    k, c = len(cluster_names), len(class_names)
    if k * c > MAX_CELLS:
        raise ValueError(
            f"{k:,} clusters by {c:,} classes is too large a table; the limit is {MAX_CELLS:,} "
            "cells. Are the true labels really classes?"
        )
    counts = np.zeros((k + 1, c + 1), np.intp)
    np.add.at(counts, (rows, columns), 1)

    paired_rows, paired_columns = linear_sum_assignment(counts[:k, :c], maximize=True)
    agreeing = counts[paired_rows, paired_columns]
    matches = np.full(k + 1, -1)
    matches[paired_rows[agreeing > 0]] = paired_columns[agreeing > 0]
    order = np.lexsort((-counts[:k].sum(axis=1), matches[:k] % (c + 1)))
    if counts[k].any():
        order = np.append(order, -1)
    width, classed = c + counts[:, c].any(), counts[:, :c].sum()
    return Confusion(
        counts[order, :width],
        order,
        matches[order],
        tuple((*cluster_names, NO_CLUSTER)[row] for row in order),
        (*class_names, NO_CLASS)[:width],
        float(agreeing.sum() / classed) if classed else np.nan,
    )
