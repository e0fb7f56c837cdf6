"""Evidence accumulation on partitions that the user brings, without the data."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from eac_widgets._kernels.votes.labels import LEFT_OUT, NOISE
from eac_widgets._kernels.votes.matching import strongest_leaves
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import MAX_PARTITIONS, check_integer, check_size
from eac_widgets._support.intake import intake
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.options import ONLY_RULE, Options, check_n_jobs, make_plan
from eac_widgets.core.partitions import Ensemble
from eac_widgets.core.pipeline import accumulate
from eac_widgets.core.representatives import Leaves, choose_leaves
from eac_widgets.core.result import Result
from eac_widgets.core.weighting import list_votes


def consensus(
    partitions: Any,
    n_clusters: int | None = None,
    *,
    distance_threshold: float | None = None,
    linkage: str | None = None,
    k_rule: str | None = None,
    weighting: str | None = None,
    weights: Any = None,
    n_jobs: int | None = None,
) -> Result:
    """Combine partitions of the same rows into one clustering.

    Parameters
    ----------
    partitions : (n_samples, n_partitions) array, DataFrame or dict of columns
        Labels are numbers or strings. -1 is noise, which is together with nobody. A missing
        value, or -2 as in ``EAC.partitions_``, says that the partition left the row out.
    weights : (n_partitions,) float, optional
        A weight of 2 counts a partition twice. A Series or dict is matched to the columns' names.

    The other parameters are those of ``EAC``. Unless they are set, the linkage is ``"average"``
    and the k rule is ``"lifetime"``, or ``"log-lifetime"`` where the votes are too few for that.
    """
    options = Options(
        n_clusters=n_clusters,
        distance_threshold=distance_threshold,
        linkage=linkage,
        k_rule=k_rule,
        weighting=weighting,
        n_jobs=n_jobs,
    )
    result = GivenStages(partitions, weights).run(options).light()
    result.cut.warn_if_tied()
    return result


class GivenStages:
    """``Stages`` for given partitions, of which ``n_partitions`` takes the first so many.

    The options that say how to make partitions have no effect.
    """

    def __init__(self, partitions: Any, weights: Any = None) -> None:
        table = _as_table(partitions)
        self._codes = _encode(table)
        self.n_partitions = len(self._codes)
        self._weights = None if weights is None else _check_weights(weights, table.columns)
        self._memo = Memo()

    def run(self, options: Options, progress: Progress = no_progress) -> Result:
        n_jobs, memo = check_n_jobs(options.n_jobs), self._memo
        count = self.n_partitions if options.n_partitions is None else options.n_partitions
        check_integer("n_partitions", count, 1, self.n_partitions, "the number given")
        if self._weights is not None and not self._weights[:count].any():
            raise ValueError(f"The weights of the first {count} partitions are all 0.")
        leaves, labels = memo("leaves", None, lambda: self._leaves(n_jobs, progress))
        ks = np.maximum(labels[:count].max(axis=1) + 1, 1)
        classic = options.recipe == "classic"
        settled = Options(
            n_clusters=options.n_clusters,
            distance_threshold=options.distance_threshold,
            recipe="classic",
            n_partitions=count,
            k_range=(int(ks.min()), int(ks.max())),
            linkage=options.linkage or ("single" if classic else "average"),
            k_rule=options.k_rule,
            weighting=options.weighting,
            random_state=0,
        )
        plan = make_plan(settled, len(leaves.rows), exact=leaves.exact)
        whole = Ensemble(plan.ensemble, labels, weights=self._weights)
        ensemble = memo("ensemble", count, lambda: whole.first(count))
        if not (classic or options.k_rule or plan.linkage in ONLY_RULE):
            plan = replace(plan, k_rule="lifetime", may_take_logs=True)
        return accumulate(plan, leaves, ensemble, memo, n_jobs, progress)

    def _leaves(self, n_jobs: int | None, progress: Progress) -> tuple[Leaves, Ints]:
        def assign(rows: Ints) -> tuple[Ints, Floats]:
            votes = _renumbered(self._codes, rows)
            listed = list_votes(votes[:, rows].T, self._weights)
            return strongest_leaves(listed, votes.T, np.zeros(n, np.int32), n_jobs, progress)

        n = self._codes.shape[1]
        rows, of_row = choose_leaves(n, assign)
        labels = _renumbered(self._codes[:, rows], np.arange(len(rows)))
        labels.flags.writeable = False
        return Leaves(rows, of_row), labels


def _renumbered(codes: Ints, rows: Ints) -> Ints:
    """Number from 0 the clusters that hold any of ``rows``. The others become noise."""
    labels = np.empty(codes.shape, np.int16)
    for old, new in zip(codes, labels, strict=True):
        kept = np.unique(old[rows])
        kept = kept[kept >= 0]
        table = np.full(max(old.max(), 0) + 3, NOISE)
        table[kept], table[LEFT_OUT] = np.arange(len(kept)), LEFT_OUT
        new[:] = table[old]
    return labels


def _as_table(partitions: Any) -> Any:
    """A DataFrame with a column for each partition."""
    import pandas as pd

    partitions = intake(partitions, "partitions")
    if isinstance(partitions, Mapping):
        partitions = pd.DataFrame(partitions)
    listed = not isinstance(partitions, pd.DataFrame | np.ndarray)
    if listed:
        partitions = np.asarray(partitions, dtype=object)  # Beside strings, NaN would become "nan".
    if partitions.ndim != 2 or 0 in partitions.shape:
        raise ValueError(
            "partitions must be a table with a row for each point and a column for each "
            f"partition; got the shape {partitions.shape}."
        )
    n, count = partitions.shape
    if count > MAX_PARTITIONS:
        raise ValueError(
            f"There are {count:,} partitions; the limit is {MAX_PARTITIONS:,}. Give fewer, or "
            "transpose the table if its rows are the partitions."
        )
    check_size((n, count))
    if listed and count > max(n, 20):
        warnings.warn(
            f"partitions was read as {n:,} points with {count:,} labels each. If it is a list of "
            "partitions, pass np.column_stack(partitions).",
            stacklevel=4,
        )
    return pd.DataFrame(partitions)


# Numbers and gaps turn into text in a file, and in a NumPy array that also holds strings.
_SPECIAL = {
    **dict.fromkeys([NOISE, "-1", "-1.0"], NOISE),
    **dict.fromkeys([LEFT_OUT, "-2", "-2.0", "", "nan"], LEFT_OUT),
}


def _encode(table: Any) -> Ints:
    """(n_partitions, n) codes from 0, NOISE or LEFT_OUT, for a DataFrame of labels of any type."""
    codes = np.empty(table.shape[::-1], np.int32)
    for out, (name, column) in zip(codes, table.items(), strict=True):
        found, labels = column.factorize()
        meanings = [_SPECIAL.get(label, code) for code, label in enumerate(labels.tolist())]
        out[:] = np.array([*meanings, LEFT_OUT])[found]
        labels = labels.infer_objects()
        many = len(labels) > max(10, len(table) / 2)
        if many and labels.dtype.kind == "f" and (labels % 1 != 0).any():
            raise ValueError(
                f"Column {name!r} holds measurements such as {labels[labels % 1 != 0][0]:g}, not "
                "cluster labels. To cluster data, use EAC."
            )
    if (codes == LEFT_OUT).all():
        raise ValueError("Every label in partitions is missing.")
    return codes


def _check_weights(weights: Any, columns: Any) -> Floats:
    if hasattr(weights, "keys"):
        unnamed = [name for name in columns if name not in weights]
        if not unnamed and columns.is_unique:
            weights = [weights[name] for name in columns]
        elif 0 < len(unnamed) < len(columns):  # A Series that shares no name goes by position.
            raise ValueError(f"weights has no entry for the partition {unnamed[0]!r}.")
    try:
        values: Floats = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"weights must be numbers; got {weights!r}.") from None
    if values.shape != (len(columns),):
        raise ValueError(
            f"weights must be one number for each of the {len(columns)} partitions; "
            f"got the shape {values.shape}."
        )
    sound = np.isfinite(values) & (values >= 0)
    if not sound.all():
        raise ValueError(
            f"weights must be finite and at least 0; got {values[~sound][0]} for partition "
            f"{sound.argmin()}."
        )
    return values
