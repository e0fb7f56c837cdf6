"""``sweep``: how each clusterer's score changes with a setting of the data or of the method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.checks import check_integer
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import encode_classes
from eac_widgets.analysis.experiments.runs import (
    COLUMNS,
    MAX_REPEATS,
    Run,
    Task,
    caveat,
    check_estimators,
    collect,
    configured,
    parameters_named,
    repeat_seeds,
)
from eac_widgets.core.options import seed_of
from eac_widgets.data.datasets import (
    MEASURED,
    dataset_name,
    load_measured,
    make_dataset,
    shape_options,
)

_CLEAR_LEAD = 0.05
_FAILED = 0.15
"""Between two methods whose mean ARIs are both below this, there is no ranking."""
_MOST_FITS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """What :func:`~eac_widgets.sweep` found. It prints as its summary.

    Attributes
    ----------
    table : DataFrame
        A row for each fit: the varied settings, and then the columns of ``Repeats.table``. If
        ``n_clusters`` is varied, that column holds the setting.
    summary : DataFrame
        The mean ARI, with a row for each value of the settings and a column for each method.
    breaks : dict
        For each method that breaks, the first value at which its mean ARI is under half of its
        best so far, once that best is 0.5 or more.
    turnovers : list of (value, str, str)
        Each value at which a lead of over 0.05 in ARI passes to the first method from the second.
        Values at which both score 0.15 or less do not count.
    varied : dict
        The values of each varied setting.
    complete : bool
        False if the work was interrupted.
    """

    varied: dict[str, list[Any]]
    runs: Sequence[Run]
    complete: bool

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each fit: the varied settings, then the columns of ``compare``.

        If ``n_clusters`` is varied, that column holds the setting.
        """
        columns = list(dict.fromkeys([*self.varied, *COLUMNS]))
        return pd.DataFrame([run.record for run in self.runs], columns=columns)

    @property
    def summary(self) -> pd.DataFrame:
        """The mean ARI: a row for each value of the settings, and a column for each method."""
        groups = self.table.groupby([*self.varied, "method"], sort=False, dropna=False)
        return groups["ari"].mean().unstack("method", sort=False)

    @property
    def breaks(self) -> dict[str, Any]:
        """Where each method breaks: the first value at which its ARI is under half its best yet."""
        means = self.summary
        broken = (means < means.cummax() / 2) & (means.cummax() >= 0.5)
        return {name: _plain(column.idxmax()) for name, column in broken.items() if column.any()}

    @property
    def turnovers(self) -> list[tuple[Any, str, str]]:
        """Each (value, method, other method) where the first clearly overtakes the second."""
        means, found = self.summary, []
        for a, b in product(means, repeat=2):
            lead = means[a] - means[b]
            lead = lead[(lead.abs() > _CLEAR_LEAD) & (means[[a, b]].max(axis=1) > _FAILED)]
            steps = pairwise(lead.items())
            found += [(_plain(at), a, b) for (_, before), (at, now) in steps if before < 0 < now]
        order = list(means.index)
        return sorted(found, key=lambda turnover: order.index(turnover[0]))

    def __repr__(self) -> str:
        return f"{self.summary.round(2)}\n{caveat(self.runs)}".rstrip()


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def sweep(
    estimators: Mapping[str, Any],
    dataset: Any = "circles",
    *,
    n_repeats: int = 10,
    n_jobs: int | None = None,
    random_state: Any = 0,
    progress: bool = True,
    **settings: Any,
) -> Sweep:
    """Score several methods at each value of a setting of the data or of the methods.

    Parameters
    ----------
    estimators : dict
        The methods by name, as in :func:`compare`.
    dataset : str or (X, y), default "circles"
        A name for :func:`make_dataset`, whose points are drawn afresh for each repeat, or your own
        data with its true classes.
    n_repeats : int, default 10
        The fits of each method at each value.
    n_jobs, random_state, progress : optional
        As in :func:`compare`.
    **settings
        Options of :func:`make_dataset`, or parameters of any of the methods. A list of values
        varies a setting, and a single value fixes it. At least one must vary, and several lists
        give every combination. On a measured set, ``n_samples`` is capped at its number of rows.

    Returns
    -------
    Sweep

    Examples
    --------
    >>> methods = ew.classic_methods(2)
    >>> found = ew.sweep(methods, "moons", n_samples=150, noise=[0, 0.3], n_repeats=2)
    >>> found.breaks["single linkage"]
    0.3
    """
    varied, tasks = sweep_tasks(estimators, dataset, settings, n_repeats, seed_of(random_state))
    runs = collect(tasks, n_jobs, progress)
    return Sweep(varied, runs, len(runs) == len(tasks))


def sweep_tasks(
    estimators: Any, dataset: Any, settings: dict[str, Any], n_repeats: int, seed: int
) -> tuple[dict[str, list[Any]], list[Task]]:
    estimators, of_data = check_estimators(estimators), []
    if isinstance(dataset, str):
        of_data = ["n_samples", "noise", "outliers", *shape_options(dataset_name(dataset))]
    elif isinstance(dataset, tuple | list) and len(dataset) == 2:
        X, y = intake(dataset[0]), intake(dataset[1], "true labels", beside=dataset[0])
        fixed = partial(tuple, (X, encode_classes(y, np.shape(X)[0])[0]))
    else:
        raise ValueError("dataset must be a built-in name or a pair (X, y).")
    for name in settings.keys() - set(of_data):
        if not any(parameters_named(estimator, name) for estimator in estimators.values()):
            raise ValueError(
                f"{name!r} is neither a parameter of any of the methods nor a setting of the data"
                + (f" ({', '.join(of_data)})." if of_data else ", as your own data has none.")
            )
    varied = {
        name: [*map(_plain, values)] for name, values in settings.items() if _varies(name, values)
    }
    if not varied or not all(varied.values()):
        raise ValueError(
            "Give a list of values for the setting to vary, as in noise=[0, 0.05, 0.1]."
        )
    if of_data and "n_samples" in varied and dataset_name(dataset) in MEASURED:
        varied["n_samples"] = _sizes_within(dataset_name(dataset), varied["n_samples"])
    seeds = repeat_seeds(seed, check_integer("n_repeats", n_repeats, 1, MAX_REPEATS))
    count = len(seeds) * len(estimators) * np.prod([len(v) for v in varied.values()], dtype=float)
    if count > _MOST_FITS:
        raise ValueError(
            f"That is {count:,.0f} fits; the limit is {_MOST_FITS:,}. Vary less at once."
        )

    tasks = []
    for (repeat, fresh), values in product(enumerate(seeds), product(*varied.values())):
        point = {
            name: tuple(v) if isinstance(v, list) else v
            for name, v in zip(varied, values, strict=True)
        }
        chosen: dict[str, Any] = settings | point
        for_data = {name: chosen.pop(name) for name in of_data if name in chosen}
        data: Any = (
            partial(make_dataset, dataset, random_state=fresh, **for_data) if of_data else fixed
        )
        for name, estimator in estimators.items():
            about = point | {"method": name, "repeat": repeat, "seed": fresh}
            tasks.append(
                Task(about, configured(estimator, random_state=fresh, **chosen), data, False)
            )
    return varied, tasks


def _sizes_within(measured: str, sizes: list[Any]) -> list[int]:
    """The sizes that ``make_dataset`` gives when it is asked for these, each once."""
    n_rows = len(load_measured(measured).target)
    asked = (n_rows if size is None else check_integer("n_samples", size, 1) for size in sizes)
    return list(dict.fromkeys(min(size, n_rows) for size in asked))


def _varies(name: str, values: Any) -> bool:
    if not isinstance(values, list | tuple | range | np.ndarray | pd.Series | pd.Index):
        return False
    return not (name.endswith("k_range") and np.ndim(values) == 1)  # One range is itself a pair.
