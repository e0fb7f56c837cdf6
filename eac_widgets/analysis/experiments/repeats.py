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
    """The four methods of the classic experiment. On 600 points, EAC draws k from 2 to 47."""
    return {
        "k-means": KMeans(n_clusters, n_init=1),
        "EAC-SL": EAC(recipe="classic", linkage="single", k_rule="gap"),
        "EAC-AL": EAC(n_clusters, recipe="classic", linkage="average"),
        "single linkage": AgglomerativeClustering(n_clusters, linkage="single"),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Repeats:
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
        """(n_samples, repeats) what the method found in each of its first 50 repeats."""
        kept = [
            r.labels for r in self.runs if r.record["method"] == method and r.labels is not None
        ]
        return np.column_stack(kept) if kept else np.empty((np.shape(self.X)[0], 0), np.int32)

    def __repr__(self) -> str:
        return f"{self.summary.round(3)}\n{caveat(self.runs)}".rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The repeats on several data sets. ``ranking[name]`` has those on one."""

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
    """Fit each named method ``n_repeats`` times, with fresh seeds, and score it against ``y``.

    With no arguments this is the classic experiment: four methods on 600 circle points. An
    interrupt keeps the fits that are finished.

    Parameters
    ----------
    estimators : dict of names and methods
        A method is a clusterer, or a function from X to labels. A function's ``random_state`` or
        ``seed`` gets the repeat's seed. Its ``n_clusters`` or ``k``, if that has no default, gets
        the number of classes.
    X : table, built-in name, or several data sets
        Several are a list, or a dict by name, of built-in names and pairs ``(X, y)``.
    n_jobs : int, optional
        As in joblib, whose active backend is used.

    Returns
    -------
    Repeats, or for several data sets Ranking, which has ``mean_ranks``

    Examples
    --------
    >>> methods = {"EAC": EAC(), "k-means": lambda X, k: KMeans(k).fit_predict(X)}
    >>> compare(methods, ["moons", "iris"], n_repeats=5).mean_ranks  # doctest: +SKIP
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
