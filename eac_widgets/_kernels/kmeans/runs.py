"""k-means on chosen rows and features of one data set, in the form that suits the data."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from eac_widgets._kernels.kmeans.on_table import run_table_kmeans
from eac_widgets._kernels.kmeans.on_tiles import run_kmeans
from eac_widgets._kernels.products import distance_table, product_scaling, suits_products
from eac_widgets._kernels.tiles import arrange, make_tiles, with_pairs
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress


class Subset(NamedTuple):
    """The sorted rows and features that a partition sees. None means all."""

    rows: Ints | None = None
    features: Ints | None = None

    def of(self, X: Matrix) -> Matrix:
        X = X if self.rows is None else X[self.rows]
        return X if self.features is None else X[:, self.features]


class _Runs:
    def __init__(self, plus_plus: bool, max_iter: int) -> None:
        self._settings = plus_plus, max_iter
        self.stop: Bools = np.zeros(1, bool)

    def abandon(self) -> None:
        """End the runs that are under way, from any thread."""
        self.stop.fill(True)


class TiledRuns(_Runs):
    """``lookups`` is the number of k-means++ centres to be drawn on the whole data."""

    def __init__(self, X: Matrix, plus_plus: bool, max_iter: int, lookups: int = 0) -> None:
        scaling, self._order = arrange(X)
        self._points = scaling.place(X)
        self._whole = with_pairs(make_tiles(self._points, self._order), 2 * lookups)
        super().__init__(plus_plus, max_iter)

    def run(self, subset: Subset, ks: Ints, seeds: Ints, labels: Ints) -> None:
        """Write a partition for each k and seed to the subset's places in a row of ``labels``."""
        tiles, order = self._whole, self._order
        if subset.rows is not None:
            held = np.zeros(len(order), bool)
            held[subset.rows] = True
            order = order[held[order]]
        if subset.rows is not None or subset.features is not None:
            tiles = make_tiles(Subset(None, subset.features).of(self._points), order)
        run_kmeans(tiles, ks, seeds, *self._settings, self.stop, labels)


class TabledRuns(_Runs):
    """The same on a table of distances, which subsets with all the features share."""

    def __init__(self, X: Matrix, plus_plus: bool, max_iter: int) -> None:
        self._points = product_scaling(X).place(X)
        self._whole: Floats | None = None
        super().__init__(plus_plus, max_iter)

    def tabulate(self, n_jobs: int | None, progress: Progress) -> None:
        self._whole = distance_table(self._points, n_jobs, progress)

    def run(self, subset: Subset, ks: Ints, seeds: Ints, labels: Ints) -> None:
        rows = np.arange(labels.shape[1]) if subset.rows is None else subset.rows
        table, among = self._whole, rows
        if table is None or subset.features is not None:
            table = distance_table(subset.of(self._points), 1, self._check)
            among = np.arange(len(rows))
        for k, seed, out in zip(ks.tolist(), seeds.tolist(), labels, strict=True):
            self._check()
            out[rows] = run_table_kmeans(table, among, k, seed, *self._settings, self.stop)

    def _check(self, stage: str = "", done: float = 0) -> None:
        if self.stop[0]:
            raise InterruptedError


def kmeans_runs(
    X: Matrix,
    init: str,
    max_iter: int,
    *,
    all_features: bool = True,
    n_centres: int = 0,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> TiledRuns | TabledRuns:
    """Prepare ``X``. ``n_centres`` sums the ks to be run on all of it, and changes no result."""
    plus_plus = init == "k-means++"
    if sparse.issparse(X) or (all_features and suits_products(X)):
        runs = TabledRuns(X, plus_plus, max_iter)
        if all_features:
            runs.tabulate(n_jobs, progress)
        return runs
    return TiledRuns(X, plus_plus, max_iter, plus_plus * n_centres)
