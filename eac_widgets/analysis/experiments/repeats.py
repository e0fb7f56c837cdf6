"""``compare``: several methods on the same data sets, each many times with fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_integer
from eac_widgets.analysis.experiments.datasets import labelled, several_datasets
from eac_widgets.analysis.experiments.runs import (
    COLUMNS,
    MAX_REPEATS,
    Run,
    Task,
    caveat,
    check_estimators,
    class_count,
    collect,
    configured,
    repeat_seeds,
)
from eac_widgets.core.options import seed_of
from eac_widgets.estimator import EAC

GRID = (5, 10)
"""Rows and columns of a method's results. Only so many repeats keep their labels."""
_TIE_DECIMALS = 9


def classic_methods(n_clusters: int = 2) -> dict[str, Any]:
    """Return the four methods of the classic experiment, for :func:`compare` and :func:`sweep`.

    They are k-means from one start, classic EAC with single linkage (EAC-SL) and with average
    linkage (EAC-AL), and single linkage on the points.

    Parameters
    ----------
    n_clusters : int, default 2
        Given to all but EAC-SL, which chooses by the ``"gap"`` rule.

    Returns
    -------
    dict
        New, unfitted clusterers by name.

    Examples
    --------
    >>> list(ew.classic_methods(3))
    ['k-means', 'EAC-SL', 'EAC-AL', 'single linkage']
    """
    return {
        "k-means": KMeans(n_clusters, n_init=1),
        "EAC-SL": EAC(recipe="classic", linkage="single", k_rule="gap"),
        "EAC-AL": EAC(n_clusters, recipe="classic", linkage="average"),
        "single linkage": AgglomerativeClustering(n_clusters, linkage="single"),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Repeats:
    """What :func:`~eac_widgets.compare` found on one data set. It prints as its summary.

    Attributes
    ----------
    table : DataFrame
        A row for each fit: ``method``, ``repeat``, ``seed``, ``ari``, ``nmi``, ``n_clusters`` and
        ``seconds``.
    summary : DataFrame
        A row for each method: ``mean_ari``, ``std_ari``, ``min_ari``, ``max_ari``, the median
        ``seconds`` of a fit, and the number of ``repeats``.
    complete : bool
        False if the work was interrupted.
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        The data.

    Examples
    --------
    >>> repeats = ew.compare(X="iris", n_repeats=2)
    >>> repeats.labels("k-means").shape
    (150, 2)
    """

    X: Any
    runs: Sequence[Run]
    complete: bool

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each fit: method, repeat, seed, ari, nmi, n_clusters, seconds."""
        return pd.DataFrame([run.record for run in self.runs], columns=COLUMNS)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each method: the ARI's mean and spread, and the median time of a fit."""
        return self.table.groupby("method", sort=False).agg(
            mean_ari=("ari", "mean"),
            std_ari=("ari", "std"),
            min_ari=("ari", "min"),
            max_ari=("ari", "max"),
            seconds=("seconds", "median"),
            repeats=("repeat", "size"),
        )

    def labels(self, method: str) -> Ints:
        """Return a method's (n_samples, n_repeats) labels. Only the first 50 repeats keep theirs.

        Parameters
        ----------
        method : str
            The method's name.
        """
        kept = [
            r.labels for r in self.runs if r.record["method"] == method and r.labels is not None
        ]
        return np.column_stack(kept) if kept else np.empty((np.shape(self.X)[0], 0), np.int32)

    def __repr__(self) -> str:
        return f"{self.summary.round(3)}\n{caveat(self.runs)}".rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What :func:`~eac_widgets.compare` found on several data sets. It prints as its summary.

    Attributes
    ----------
    mean_ranks : Series
        Each method's mean rank over the data sets, the best first.
    scores : DataFrame
        The mean ARI, with a row for each data set and a column for each method.
    ranks : DataFrame
        The same as ranks: 1 is the best, and equal scores share theirs. A data set on which some
        method has no fit is left out.
    summary : DataFrame
        A row for each method: ``mean_rank``, ``mean_ari`` and the median ``seconds`` of a fit.
    table : DataFrame
        A row for each fit: ``dataset``, and then the columns of ``Repeats.table``.
    datasets : dict
        The :class:`Repeats` of each data set, which ``ranking[name]`` gives too.
    complete : bool
        False if the work was interrupted.
    """

    datasets: dict[str, Repeats]
    complete: bool

    def __getitem__(self, name: str) -> Repeats:
        return self.datasets[name]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each fit: dataset, and then the columns of ``Repeats.table``."""
        records = [run.record for repeats in self.datasets.values() for run in repeats.runs]
        return pd.DataFrame(records, columns=["dataset", *COLUMNS])

    @property
    def scores(self) -> pd.DataFrame:
        """The mean ARI: a row for each data set, and a column for each method."""
        means = self.table.groupby(["dataset", "method"], sort=False)["ari"].mean()
        return means.unstack("method", sort=False).astype(float)

    @property
    def ranks(self) -> pd.DataFrame:
        """1 is the best score, and equals share their ranks. A set that a method missed is out."""
        return self.scores.dropna().round(_TIE_DECIMALS).rank(axis=1, ascending=False)

    @property
    def mean_ranks(self) -> pd.Series:
        """Each method's mean rank over the data sets, the best first."""
        return self.ranks.mean().sort_values(kind="stable").rename("mean_rank")

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each method: its mean rank, its mean ARI, and the median time of a fit."""
        seconds = self.table.groupby("method")["seconds"].median()
        means = self.scores.dropna().mean()
        return self.mean_ranks.to_frame().assign(mean_ari=means, seconds=seconds)

    def __repr__(self) -> str:
        runs = chain(*(repeats.runs for repeats in self.datasets.values()))
        return f"{self.summary.round(3)}\n{caveat(runs)}".rstrip()


def compare(
    estimators: Mapping[str, Any] | None = None,
    X: Any = None,
    y: Any = None,
    n_repeats: int = 50,
    *,
    n_jobs: int | None = None,
    random_state: Any = 0,
    progress: bool = True,
) -> Repeats | Ranking:
    """Fit several methods many times with fresh seeds, and score them against the true classes.

    With no arguments this is the classic experiment: four methods on 600 circle points. An
    interrupt keeps the fits that are finished.

    Parameters
    ----------
    estimators : dict, optional
        The methods by name, by default :func:`classic_methods` for the number of classes. A method
        is a clusterer, or a function from X to labels. A function's ``random_state`` or ``seed``
        gets the repeat's seed. Its ``n_clusters`` or ``k``, if that has no default, gets the
        number of classes.
    X : array, DataFrame, sparse matrix, str, list or dict, optional
        The data, or a name for :func:`make_dataset`, by default ``"circles"``. Several data sets
        are a list, or a dict by name, of such names and of pairs ``(X, y)``.
    y : (n_samples,) array, optional
        The true classes, if ``X`` is one table. Without them the scores are NaN.
    n_repeats : int, default 50
        The fits of each method on each data set, at most 10,000.
    n_jobs : int, optional
        The fits that run at once, on joblib's active backend. By default one, unless joblib is
        configured otherwise.
    random_state : int, RandomState, Generator or None, default 0
        Draws the seeds. Within a repeat, every method gets the same one.
    progress : bool, default True
        Show a progress bar once the work has taken a second.

    Returns
    -------
    Repeats or Ranking
        A ranking if there are several data sets.

    Examples
    --------
    >>> methods = ew.classic_methods(2)
    >>> repeats = ew.compare(methods, "circles", n_repeats=2)
    >>> float(repeats.summary.loc["single linkage", "mean_ari"])
    1.0

    A function as a method, and two data sets:

    >>> def ward(X, k):
    ...     return ew.cut(ew.agnes(X, linkage="ward"), k)
    >>> methods = {"EAC": ew.EAC(), "Ward": ward}
    >>> ranking = ew.compare(methods, ["moons", "iris"], n_repeats=2)
    >>> ranking.ranks.shape
    (2, 2)
    """
    seed, several = seed_of(random_state), several_datasets(X, y)
    sets = several or {"": labelled(X, y)}
    tasks = {}
    for name, (rows, truth) in sets.items():
        methods = classic_methods(class_count(truth)) if estimators is None else estimators
        tasks[name] = repeat_tasks(methods, rows, truth, n_repeats, seed, name if several else None)
    # Repeat by repeat, so that every data set has some results if the work is cut short.
    queue = sorted(chain(*tasks.values()), key=lambda task: task.about["repeat"])
    runs, found = collect(queue, n_jobs, progress), {}
    for name, (rows, _) in sets.items():
        own = [run for run in runs if run.record.get("dataset", "") == name]
        found[name] = Repeats(rows, own, len(own) == len(tasks[name]))
    return Ranking(found, len(runs) == len(queue)) if several else found[""]


def repeat_tasks(
    estimators: Any,
    X: Any,
    truth: Ints | None,
    n_repeats: int,
    seed: int,
    dataset: str | None = None,
) -> list[Task]:
    """Repeat by repeat, so that every method has some results if the work is cut short."""
    estimators, data = check_estimators(estimators), partial(tuple, (X, truth))
    seeds = repeat_seeds(seed, check_integer("n_repeats", n_repeats, 1, MAX_REPEATS))
    where: dict[str, Any] = {} if dataset is None else {"dataset": dataset}
    return [
        Task(
            where | {"method": name, "repeat": repeat, "seed": fresh},
            configured(estimator, random_state=fresh),
            data,  # type: ignore[arg-type]
            keep_labels=repeat < GRID[0] * GRID[1],
        )
        for repeat, fresh in enumerate(seeds)
        for name, estimator in estimators.items()
    ]
