"""The k at which resamples agree, judged against data without clusters."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn.utils import check_array

from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import MAX_LEAVES, check_finite, check_integer, check_table
from eac_widgets._support.intake import intake
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress, step_of
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.work import Work
from eac_widgets.analysis.stability.monti import Consensus, Resampler
from eac_widgets.analysis.stability.reference import principal_spreads, structureless
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.linkage import link_votes
from eac_widgets.core.metric import space_of
from eac_widgets.core.options import Options, check_n_jobs, count_seen
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.representatives import leaves_of
from eac_widgets.recipes.auto.verdict import judge
from eac_widgets.recipes.planning import make_plan

MAX_RESAMPLES = 1000
MAX_KS = 100
_FALSE_ALARMS = 0.05
_STABLE = 0.1
_TINY = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """What :func:`~eac_widgets.stability` found. It prints as its verdict and table.

    Attributes
    ----------
    k : int or None
        The significant k with the highest score. None if there is none, or no references.
    verdict : str
        The same in a sentence.
    table : DataFrame
        A row for each ``k``. It has ``pac``, the ``area`` under the CDF and its relative gain
        ``delta_area``, and ``within``, the share of the variance left inside the clusters.
        ``reference_pac``, ``pac_threshold`` and ``reference_within`` are from data without
        clusters. ``score`` sums the two log ratios to those, and ``significant`` marks a k that is
        both more stable and tighter.
    cdf : (n_ks, 101) float
        The share of pairs whose consensus is at most 0, 0.01, …, 1.
    labels : DataFrame
        The consensus clusters: a column for each k, and the analysed rows' positions as index.
    partitions : (n_resamples, n_ks, n_rows) int
        The clusters of each resample, with -2 for a row left out.
    note : str
        Empty, or says that a sample of the rows was analysed.

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> found = ew.stability(X, (2, 4), n_references=0)
    >>> found.consensus_matrix(3).shape, found.flow(3).shape
    ((150, 150), (3, 4))
    """

    table: pd.DataFrame
    k: int | None
    verdict: str
    cdf: Floats
    labels: pd.DataFrame
    partitions: Ints
    note: str

    def consensus_matrix(self, k: int) -> Floats:
        """Return the (n_rows, n_rows) share of the resamples that put each pair together.

        Parameters
        ----------
        k : int
            A number of clusters in the range analysed.
        """
        return Coassociation(self.partitions[:, self._position(k)].T).block()

    def flow(self, k: int) -> pd.DataFrame:
        """Count the rows that go from each cluster at k (index) to each at k + 1 (columns).

        Parameters
        ----------
        k : int
            A number of clusters in the range analysed, but not the last.
        """
        return pd.crosstab(*(self.labels.iloc[:, self._position(each)] for each in (k, k + 1)))

    def _position(self, k: int) -> int:
        low, high = map(int, self.table["k"].iloc[[0, -1]])
        return check_integer("k", k, low, high, "the k_range analysed") - low

    def __repr__(self) -> str:
        return f"{self.verdict} {self.note}\n\n{self.table.round(3).to_string(index=False)}"


def stability(
    X: Any,
    k_range: tuple[int, int] | None = None,
    *,
    metric: str = "euclidean",
    n_resamples: int = 100,
    subsample: float = 0.8,
    max_features: float = 1.0,
    base_estimator: Any = None,
    n_references: int = 10,
    max_rows: int = 2000,
    n_jobs: int | None = None,
    random_state: Any = 0,
    progress: Progress = no_progress,
) -> Stability:
    """Find the k at which clusterings of resampled data agree, or that there are no clusters.

    This is Monti's consensus clustering. PAC, the share of pairs with a consensus between 0.1 and
    0.9, falls as k grows even without clusters. So it is compared with the PAC of structureless
    data of the same size and spread.

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        At least four rows of finite numbers.
    k_range : (int, int), optional
        Both ends included, and at most 100 values. By default 2 to 10, if there are enough rows.
    n_resamples : int, default 100
        The partitions at each k, at most 1,000.
    subsample : float, default 0.8
        The share of the rows in each resample.
    n_references : int, default 10
        The structureless data sets, uniform and Gaussian in turn: at least 6, or 0 for no verdict.
    max_rows : int, default 2000
        Of more rows than this, a sample is analysed.
    metric, max_features, base_estimator, n_jobs, random_state : optional
        As in :class:`EAC`, but the seed is 0 by default.
    progress : callable, optional
        As in :func:`diagnose`.

    Returns
    -------
    Stability

    References
    ----------
    Monti, Tamayo, Mesirov and Golub, 2003. For PAC: Șenbabaoğlu, Michailidis and Li, 2014.

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> ew.stability(X, k_range=(2, 5)).k
    3
    """
    check_table(X := intake(X))
    columns = getattr(X, "columns", None)
    kinds = {"dtype": [np.float64, np.float32], "accept_sparse": "csr"}
    X = check_array(X, ensure_all_finite=False, ensure_min_samples=4, **kinds)
    check_finite(X, columns)
    total, n_jobs = X.shape[0], check_n_jobs(n_jobs)
    rows = sample_rows(total, check_integer("max_rows", max_rows, 4, MAX_LEAVES))
    X, n = space_of(X, metric).place(X)[rows].astype(np.float64), len(rows)
    X = sparse.csr_array(X) if sparse.issparse(X) else X
    check_integer("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    if check_integer("n_references", n_references, 0, 1000) in range(1, 6):
        raise ValueError(f"n_references must be 0, or at least 6; got {n_references}.")
    options = Options(
        recipe="classic",
        k_range=(2, min(10, n // 2)) if k_range is None else k_range,
        base_estimator=base_estimator,
        subsample=subsample,
        max_features=max_features,
        random_state=random_state,
    )
    plan = make_plan(options, leaves_of(X), Work(Memo())).ensemble
    assert plan is not None
    check_ks(*plan.k_range)

    resampler = Resampler(plan, X.shape, n_resamples, n_jobs)
    report, ks = step_of(progress, "Resampling the data", 0, n_references + 1), resampler.ks
    partitions = resampler.partitions(X, report)
    found = resampler.summarise(X, partitions, report)
    labels = {k: _cut(partitions[:, i].T, k, n_jobs, report) for i, k in enumerate(ks.tolist())}
    references = _references(X, plan, n_references, n_resamples, n_jobs, progress)

    table = _compare(ks, found, references, n)
    best = table[table["significant"]].nlargest(1, "score")
    k = int(best["k"].iloc[0]) if len(best) else None
    note = f"Analysed a sample of {n:,} of the {total:,} rows." if n < total else ""
    frame = pd.DataFrame(labels, rows).rename_axis(index="row", columns="k")
    verdict = verdict_of(table, k, judge(X, Work(Memo(), n_jobs)).structure)
    return Stability(table, k, verdict, found.cdf, frame, partitions, note)


def check_ks(low: int, high: int) -> None:
    """Refuse a range of k that is not one to compare across."""
    check_integer("The smallest k of k_range", low, 2)
    check_integer("The largest k of k_range", high, low, low + MAX_KS - 1)


def _references(
    X: Matrix,
    plan: EnsemblePlan,
    count: int,
    n_resamples: int,
    n_jobs: int | None,
    progress: Progress,
) -> list[Consensus]:
    """The same analysis of data that spreads as ``X`` does, but has no clusters."""
    if not count:
        return []
    (n, d), spreads, references = X.shape, principal_spreads(X), []
    share = (plan.n_features or d) / d
    alike = replace(plan, n_features=count_seen("max_features", share, len(spreads)))
    resampler = Resampler(alike, (n, len(spreads)), n_resamples, n_jobs)
    for i in range(count):
        report = step_of(progress, "Resampling data without clusters", i + 1, count + 1)
        null = structureless(spreads, n, i % 2 == 0, np.random.default_rng([plan.seed, i]))
        references.append(resampler.summarise(null, resampler.partitions(null, report), report))
    return references


def _cut(partitions: Ints, k: int, n_jobs: int | None, progress: Progress) -> Ints:
    return link_votes(Coassociation(partitions), Work(Memo(), n_jobs, progress), "average").labels(
        k
    )


def _compare(ks: Ints, found: Consensus, references: list[Consensus], n: int) -> pd.DataFrame:
    area, floor = found.area, 1 / n  # About the PAC that one wavering row adds.
    gains = np.divide(np.diff(area), area[:-1], out=np.zeros(len(ks) - 1), where=area[:-1] > 0)
    pacs = np.reshape([each.pac for each in references], (-1, len(ks)))
    withins = np.reshape([each.within for each in references], (-1, len(ks)))
    usual, threshold = _usual_and_lowest(pacs + floor)
    usual_within, lowest_within = _usual_and_lowest(withins + _TINY)
    steadier = np.log(usual / (found.pac + floor))
    # Any long cloud halves stably, so even a PAC of 0 may be no lower than the references'.
    stable = (found.pac + floor < threshold) | ((found.pac < _STABLE) & (steadier > -_TINY))
    # A square, say, quarters stably. Only clusters also leave less variance inside.
    tight = found.within + 2 * _TINY < lowest_within
    distinct = np.append(True, gains != 0)  # Past the number of distinct rows, nothing changes.
    return pd.DataFrame(
        {
            "k": ks,
            "pac": found.pac,
            "area": area,
            "delta_area": np.append(area[0] if ks[0] == 2 else np.nan, gains),
            "reference_pac": np.maximum(usual - floor, 0),
            "pac_threshold": np.maximum(threshold - floor, 0),
            "within": found.within,
            "reference_within": usual_within,
            "score": steadier + np.log(usual_within / (found.within + _TINY)),
            "significant": stable & tight & distinct,
        }
    )


def _usual_and_lowest(values: Floats) -> tuple[Floats, Floats]:
    """For (n_references, n_ks) positive values, the usual one and the lowest that chance gives.

    Both go by the kind of reference that has the lower values, on a log scale, where the scatter
    is even. The lowest ends a prediction interval, with Bonferroni's allowance for the many k.
    """
    count, n_ks = values.shape
    if not count:
        return np.full(n_ks, np.nan), np.full(n_ks, np.nan)
    kinds = np.log(values[::2]), np.log(values[1::2])
    usual = np.minimum(*(kind.mean(axis=0) for kind in kinds))
    variance = sum(len(kind) * kind.var(axis=0) for kind in kinds) / (count - 2)
    margin = stats.t.isf(_FALSE_ALARMS / n_ks, count - 2) * np.sqrt(variance * (1 + 2 / count))
    return np.exp(usual), np.exp(usual - margin)


def verdict_of(table: pd.DataFrame, k: int | None, structure: str) -> str:
    """``structure`` is what ``EAC`` says of the same rows. Where the two differ, this says why."""
    low, high = table["k"].iloc[[0, -1]]
    if table["score"].isna().all():
        return "No verdict: PAC needs reference data to be judged against."
    if k is None:
        reason = (
            f"no k from {low} to {high} is both more stable and tighter than on data without "
            "clusters."
        )
        if structure == "none":
            return f"No cluster structure: {reason}"
        return (
            f"No stable k: {reason} The data does hold {structure} groups, but PAC sees only "
            "compact groups that stand well apart, and whose number is in that range."
        )
    row = table.set_index("k").loc[k]
    words = (
        f"{k} clusters: PAC is {row['pac']:.2f}, against {row['reference_pac']:.2f} on data "
        "without clusters."
    )
    if k == high > low:
        words += " That is the end of the range, so try a wider one."
    if structure == "none":
        words += " The data shows no gap, valley or lopsided shape, so it may yet be one cloud."
    return words
