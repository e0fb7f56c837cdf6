"""scikit-learn clusterers as the members of an ensemble, fitted through joblib."""

import atexit
import threading
import time
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from warnings import catch_warnings, filterwarnings

import joblib
import numpy as np
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from eac_widgets._kernels.kmeans.runs import Subset
from eac_widgets._kernels.threads import thread_count
from eac_widgets._kernels.votes.labels import NOISE
from eac_widgets._support.arrays import Ints, Matrix

_EXIT_PATIENCE = 10
_fitting_threads: set[int] = set()


@dataclass(frozen=True)
class Bases:
    """Unfitted clusterers, which take turns. Equal where their types and parameters are."""

    estimators: tuple[Any, ...] = field(compare=False)
    signature: tuple[tuple[type, str], ...]

    def member(self, index: int, k: int, seed: int) -> Any:
        """The clusterer of partition ``index``, with the k and the seed if it takes them."""
        estimator = clone(self.estimators[index % len(self.estimators)])
        estimator.set_params(**dict.fromkeys(_seed_names(estimator), seed % 2**32))
        if name := _k_name(estimator):
            _last_step(estimator).set_params(**{name: k})
        return estimator

    @property
    def only_k_varies(self) -> bool:
        """Whether each clusterer takes a k and no seed, as ``AgglomerativeClustering`` does."""
        return all(_k_name(one) and not _seed_names(one) for one in self.estimators)


def _seed_names(estimator: Any) -> list[str]:
    return [name for name in estimator.get_params() if name.split("__")[-1] == "random_state"]


def _k_name(estimator: Any) -> str | None:
    """The last step's parameter for k, unless it is None there and so finds its own."""
    parameters = _last_step(estimator).get_params(deep=False)
    name = "n_clusters" if "n_clusters" in parameters else "n_components"
    return name if isinstance(parameters.get(name), int | np.integer) else None


def bases_of(base_estimator: Any, settings: dict[str, Any]) -> Bases:
    """Copy one clusterer or a list of them, and give each those ``settings`` that it takes."""
    given = base_estimator if isinstance(base_estimator, list | tuple) else [base_estimator]
    if not given or not all(
        hasattr(one, "get_params") and hasattr(one, "fit_predict") and not isinstance(one, type)
        for one in given
    ):
        raise ValueError(
            "base_estimator must be a scikit-learn clusterer with fit_predict, such as KMeans(), "
            f"or a list of them; got {base_estimator!r}."
        )
    estimators = tuple(map(clone, given))
    for last in map(_last_step, estimators):
        last.set_params(**{name: settings[name] for name in settings.keys() & last.get_params()})
    return Bases(estimators, tuple((type(one), repr(one.get_params())) for one in estimators))


def _last_step(estimator: Any) -> Any:
    return _last_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


class FittedBase(NamedTuple):
    """A fitted clusterer that can place new points, and its names for clusters 0, 1, …"""

    model: Any
    names: Any

    def place(self, X: Matrix) -> Ints:
        return _codes(np.asarray(self.model.predict(X)), self.names)


def _codes(labels: Any, names: Any) -> Ints:
    known = np.isin(labels, names)
    return np.where(known, np.searchsorted(names, labels), NOISE).astype(np.int16)


def fit_members(
    X: Matrix, members: Iterable[tuple[Any, Subset]], n_jobs: int | None
) -> Generator[tuple[Ints, FittedBase | None], None, None]:
    """Each clusterer's labels for its subset of ``X``, in order, on joblib's active backend."""
    n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or thread_count(None)
    parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator")
    tasks = (joblib.delayed(_fit)(estimator, X, subset) for estimator, subset in members)
    # The limit here keeps threads that end their own limits from lifting each other's.
    with thread_pools().limit(limits=1), catch_warnings():
        filterwarnings("ignore", "Number of distinct clusters")  # Few distinct rows are no fault.
        filterwarnings("ignore", ".*adjusting the input task iterator")  # Nor is stopping early.
        with closing(parallel(tasks)) as results:
            yield from results


@cache
def thread_pools() -> Any:
    return ThreadpoolController()


@atexit.register
def _let_fits_end() -> None:
    """After Ctrl-C joblib's threads still fit, and one killed inside OpenMP aborts the process."""
    deadline = time.monotonic() + _EXIT_PATIENCE
    while _fitting_threads and time.monotonic() < deadline:
        time.sleep(0.01)


def _fit(estimator: Any, X: Matrix, subset: Subset) -> tuple[Ints, FittedBase | None]:
    X = subset.of(X).copy()  # Some clusterers write to their input.
    # Sums split among threads round differently, and then so could the labels.
    with thread_pools().limit(limits=1):
        try:
            _fitting_threads.add(threading.get_ident())
            labels = np.asarray(estimator.fit_predict(X))
        except Exception as error:
            error.add_note(f"Raised by the base_estimator {estimator!r}.")
            raise
        finally:
            _fitting_threads.discard(threading.get_ident())
    if labels.shape != X.shape[:1]:
        raise ValueError(
            f"The base_estimator {estimator!r} must give one label for each of "
            f"{X.shape[0]:,} rows; it gave the shape {labels.shape}."
        )
    names = np.unique(labels[labels >= 0] if labels.dtype.kind in "if" else labels)
    placer = FittedBase(estimator, names) if hasattr(estimator, "predict") else None
    return _codes(labels, names), placer
