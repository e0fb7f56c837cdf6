"""``compare``: several clusterers on the same data, each many times with fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_integer
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import encode_classes
from eac_widgets.analysis.experiments.runs import (
    COLUMNS,
    MAX_REPEATS,
    Run,
    Task,
    check_estimators,
    collect,
    configured,
    repeat_seeds,
)
from eac_widgets.core.options import seed_of
from eac_widgets.data.datasets import make_dataset
from eac_widgets.estimator import EAC

GRID = (5, 10)
"""Rows and columns of a method's results. Only so many repeats keep their labels."""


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
        return str(self.summary.round(3))


def compare(
    estimators: Mapping[str, Any] | None = None,
    X: Any = None,
    y: Any = None,
    n_repeats: int = 50,
    *,
    n_jobs: int | None = None,
    random_state: Any = 0,
    progress: bool = True,
) -> Repeats:
    """Fit each named clusterer ``n_repeats`` times, with fresh seeds, and score it against ``y``.

    ``X`` may be a built-in set's name. With no arguments this is the classic experiment: four
    methods on 600 circle points. An interrupt keeps the fits that are finished. ``n_jobs`` and
    the backend are joblib's.
    """
    if X is None or isinstance(X, str):
        X, y = make_dataset(X or "circles")
    X, y = intake(X), intake(y, "true labels", beside=X)
    truth = None if y is None else encode_classes(y, np.shape(X)[0])[0]
    if estimators is None:
        estimators = classic_methods(class_count(truth))
    tasks = repeat_tasks(estimators, X, truth, n_repeats, seed_of(random_state))
    runs = collect(tasks, n_jobs, progress)
    return Repeats(X, runs, len(runs) == len(tasks))


def class_count(truth: Ints | None) -> int:
    """The k to give a method that needs one: the number of classes, or 2 if there are none."""
    return 2 if truth is None else len(np.unique(truth[truth >= 0])) or 2


def repeat_tasks(
    estimators: Any, X: Any, truth: Ints | None, n_repeats: int, seed: int
) -> list[Task]:
    """Repeat by repeat, so that every method has some results if the work is cut short."""
    estimators, data = check_estimators(estimators), partial(tuple, (X, truth))
    seeds = repeat_seeds(seed, check_integer("n_repeats", n_repeats, 1, MAX_REPEATS))
    return [
        Task(
            {"method": name, "repeat": repeat, "seed": fresh},
            configured(estimator, random_state=fresh),
            data,  # type: ignore[arg-type]
            keep_labels=repeat < GRID[0] * GRID[1],
        )
        for repeat, fresh in enumerate(seeds)
        for name, estimator in estimators.items()
    ]
