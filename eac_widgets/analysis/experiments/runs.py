"""Timed, scored runs of clusterers and functions, which comparisons and sweeps are made of."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from tqdm.auto import tqdm

from eac_widgets._support.arrays import Ints
from eac_widgets._support.scores import ari, encode_classes, nmi
from eac_widgets.analysis.experiments import functions
from eac_widgets.core.base_estimators import thread_pools
from eac_widgets.estimator import EAC

MAX_REPEATS = 10_000
_CELLS_FOR_THREADS = 100_000  # On less, scikit-learn's threads mostly wait for each other.
COLUMNS = ["method", "repeat", "seed", "ari", "nmi", "n_clusters", "seconds"]


@dataclass(frozen=True, eq=False)
class Task:
    """One fit. ``data`` makes X and the class codes where the fit runs, so that little is sent."""

    about: dict[str, Any]  # The method, the repeat, the seed and any varied settings.
    estimator: Any
    data: Callable[[], tuple[Any, Ints | None]]
    keep_labels: bool


@dataclass(frozen=True, eq=False)
class Run:
    record: dict[str, Any]
    labels: Ints | None
    trivial: bool  # The data has one class and the method was given k = 1, so it could not miss.


def trivial_methods(runs: Iterable[Run]) -> list[str]:
    return list(dict.fromkeys(run.record["method"] for run in runs if run.trivial))


def caveat(runs: Iterable[Run]) -> str:
    """A sentence on the perfect scores that prove nothing, or "" if there are none."""
    names = ", ".join(map(str, trivial_methods(runs)))
    return names and f"ARI 1 only because k = 1 was given, on data of one class: {names}."


def check_estimators(estimators: Any) -> dict[str, Any]:
    if not isinstance(estimators, Mapping) or not estimators:
        raise ValueError(
            "Give the methods as a dict of names and clusterers, such as {'EAC': EAC()}."
        )
    for name, estimator in estimators.items():
        if functions.is_function(estimator):
            functions.check(name, estimator)
        elif isinstance(estimator, type) or not hasattr(estimator, "fit_predict"):
            raise ValueError(
                f"The method {name!r} must be a clusterer with fit_predict, or a function from X "
                f"to labels; got {estimator!r}."
            )
    return dict(estimators)


def class_count(truth: Ints | None) -> int:
    """The k to give a method that needs one: the number of classes, or 2 if there are none."""
    return 2 if truth is None else len(np.unique(truth[truth >= 0])) or 2


def repeat_seeds(seed: int, count: int) -> list[int]:
    """A fresh seed for each repeat. More repeats start with the same ones."""
    return [int(value) for value in np.random.SeedSequence(seed).generate_state(count) >> 1]


def parameters_named(estimator: Any, name: str) -> list[str]:
    """The estimator's parameters of that name, also those inside a Pipeline."""
    if functions.is_function(estimator):
        return functions.parameters_named(estimator, name)
    known = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return [name] if name in known else [key for key in known if key.endswith(f"__{name}")]


def configured(estimator: Any, **settings: Any) -> Any:
    """A copy with those of ``settings`` that it has."""
    changes = {
        key: value for name, value in settings.items() for key in parameters_named(estimator, name)
    }
    if functions.is_function(estimator):
        return partial(estimator, **changes)
    copy = clone(estimator, safe=False)
    return copy.set_params(**changes) if changes else copy


def stream(tasks: Iterable[Task], n_jobs: int | None = None) -> Iterator[Run]:
    """The runs, in order, on joblib's active backend."""
    n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or 1
    if n_jobs == 1:
        yield from map(_run, tasks)
        return
    with closing(
        joblib.Parallel(n_jobs, return_as="generator")(map(joblib.delayed(_run), tasks))
    ) as runs:
        yield from runs


def collect(tasks: list[Task], n_jobs: int | None, progress: bool) -> list[Run]:
    """All runs behind a progress bar or, after an interrupt, those that are finished."""
    runs: list[Run] = []
    try:
        with tqdm(total=len(tasks), unit="fit", delay=1, leave=False, disable=not progress) as bar:
            for run in stream(tasks, n_jobs):
                runs.append(run)
                bar.update()
    except KeyboardInterrupt:
        message = f"Interrupted: the table holds {len(runs)} of {len(tasks)} fits."
        warnings.warn(message, stacklevel=3)
    return runs


def _fit(model: Any, X: Any, truth: Ints | None) -> Any:
    if functions.is_function(model):
        return functions.labels_from(model, X, class_count(truth))
    # EAC's warning of a tied cut is for one result, and would come with most of many.
    return model._fit(X).labels_ if type(model) is EAC else model.fit_predict(X)


def _given_k(model: Any, truth: Ints | None) -> Any:
    if functions.is_function(model):
        return functions.given_k(model, class_count(truth))
    last = model[-1] if isinstance(model, Pipeline) else model
    return getattr(last, "n_clusters", getattr(last, "n_components", None))  # A mixture's name.


def _run(task: Task) -> Run:
    X, truth = task.data()
    model, small = task.estimator, np.prod(np.shape(X)) < _CELLS_FOR_THREADS
    try:
        with thread_pools().limit(limits=1 if small else None, user_api="openmp"):
            start = time.perf_counter()
            labels = _fit(model, X, truth)
    except Exception as error:
        error.add_note(f"Raised by the fit {task.about}.")
        raise
    seconds = time.perf_counter() - start
    labels = np.asarray(labels)
    if labels.shape != np.shape(X)[:1]:
        raise ValueError(
            f"The method {task.about['method']!r} must give a label for each of the "
            f"{np.shape(X)[0]:,} rows; it gave the shape {labels.shape}."
        )
    if labels.dtype.kind not in "iu":
        labels = encode_classes(labels, np.shape(X)[0], "labels")[0]
    scored = truth is not None and truth.max() >= 0
    scores = {
        name: score(truth, labels) if scored else np.nan  # type: ignore[arg-type]
        for name, score in (("ari", ari), ("nmi", nmi))
    }
    found = {"n_clusters": len(np.unique(labels[labels >= 0])), "seconds": seconds}
    record = scores | found | task.about  # A varied n_clusters keeps its column.
    trivial = class_count(truth) == 1 and scores["ari"] == 1 and _given_k(model, truth) == 1
    return Run(record, labels.astype(np.int32) if task.keep_labels else None, trivial)
