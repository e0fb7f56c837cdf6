"""Four opinions on k, side by side: lifetime, PAC, silhouette and agreement across seeds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._kernels.products import Products, product_scaling
from eac_widgets._kernels.tiles import MANY_FEATURES
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import check_integer
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.scores import ari
from eac_widgets.analysis.reruns import UNCUT, Reruns, Series
from eac_widgets.analysis.stability.stable_k import Stability, check_ks, stability, verdict_of
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.core.options import Options, check_k_range
from eac_widgets.core.result import Result

FEWEST_ROWS = 4
MEASURES = ("lifetime", "pac", "silhouette", "agreement")
_SILHOUETTE_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class EvidenceForK:
    """What :func:`~eac_widgets.evidence_for_k` found. It prints as its choices and table.

    Attributes
    ----------
    table : DataFrame
        A row for each k: ``k``, ``lifetime``, ``pac``, ``reference_pac``, ``silhouette`` and
        ``agreement``, and ``contrast`` under that k rule. NaN marks what cannot be measured.
    choices : dict
        The k that each of ``"lifetime"``, ``"pac"``, ``"silhouette"`` and ``"agreement"`` favours.
        None where several tie, or where PAC finds no clusters.
    n_clusters : int
        The k of the result itself.
    stability : Stability or None
        Monti's analysis behind the PAC, which needs the data.
    note : str
        Empty, or says what was sampled or could not be measured.
    """

    table: pd.DataFrame
    choices: dict[str, int | None]
    n_clusters: int
    stability: Stability | None
    note: str

    def __repr__(self) -> str:
        choices = ", ".join(f"{name}: {k or 'none'}" for name, k in self.choices.items())
        return f"Best k by {choices}. {self.note}\n\n{self.table.round(3).to_string(index=False)}"


def evidence_for_k(
    fitted: Any,
    k_range: tuple[int, int] | None = None,
    *,
    options: Options | None = None,
    n_seeds: int = 4,
    monti: Stability | None = None,
    progress: Progress = no_progress,
) -> EvidenceForK:
    """Score each number of clusters by lifetime, PAC, silhouette and agreement across seeds.

    Without data there is no PAC, the silhouette is measured on 1 minus the co-association, and
    bootstrap samples of the partitions stand in for other seeds.

    Parameters
    ----------
    fitted : EAC or Result
        A fitted estimator, or the result of :func:`consensus`.
    k_range : (int, int), optional
        Both ends included. By default 2 to 10, or to 20 or 30 if the result's k needs it.
    n_seeds : int, default 4
        The agreement is the mean ARI among the clusterings of this many ensembles.
    monti : Stability, optional
        What :func:`stability` gave for that range, to save computing it again.
    options, progress : optional
        As in :func:`diagnose`.

    Returns
    -------
    EvidenceForK

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> evidence = ew.evidence_for_k(ew.EAC(random_state=0).fit(X), (2, 5))
    >>> evidence.choices["pac"], evidence.choices["silhouette"]
    (3, 3)
    """
    reruns = Reruns(fitted, options)
    result, n_jobs = reruns.result, reruns.options.n_jobs

    def resample(k_range: tuple[int, int]) -> Stability | None:
        if monti or not reruns.has_data:
            return monti
        return quick_stability(result.leaves.points, k_range, result.seed, n_jobs, progress)

    *_, evidence = evidence_drafts(reruns, k_range, resample, progress, n_seeds)
    return evidence


def evidence_drafts(
    reruns: Reruns,
    k_range: tuple[int, int] | None,
    resample: Callable[[tuple[int, int]], Stability | None],
    progress: Progress,
    n_seeds: int = 4,
) -> Iterator[EvidenceForK]:
    """The quick measures come first, and the last draft has all of them in its ``choices``.

    ``resample`` gives Monti's analysis for a range of k, if there is data for one.
    """
    result, n = reruns.result, len(reruns.leaves)
    if n < FEWEST_ROWS:
        raise ValueError(
            f"Comparing numbers of clusters takes at least {FEWEST_ROWS} rows; got {n}."
        )
    low, high = check_k_range(usual_k_range(result) if k_range is None else k_range, n)
    check_ks(low, high)
    ks = list(range(low, high + 1))
    check_integer("n_seeds", n_seeds, 2, 100)

    by_contrast = result.plan.k_rule == "contrast"
    # The robust linkage's heights crowd near 1, where only a log scale parts them.
    k_rule = "log-lifetime" if result.plan.log_heights else "lifetime"
    lives = lifetimes(result.tree, k_rule) if by_contrast else result.lifetimes
    unknown = dict.fromkeys(["pac", "reference_pac", "silhouette", "agreement"], np.nan)
    table = pd.DataFrame({"k": ks, "lifetime": lives[low - 1 : high], **unknown})
    if by_contrast:
        table["contrast"] = result.lifetimes[low - 1 : high]
    choices: dict[str, int | None] = {"lifetime": longest_lived(lives)}
    yield (evidence := EvidenceForK(table, choices, result.n_clusters, None, reruns.note))

    def with_measure(name: str, scores: list[float]) -> EvidenceForK:
        table = evidence.table.assign(**{name: scores})
        choice = {name: _best(ks, table[name])}
        return replace(evidence, table=table, choices=evidence.choices | choice)

    series = [Series(draw, [UNCUT | {"n_clusters": k} for k in ks]) for draw in range(n_seeds)]
    stage = "Repeating with other seeds"
    found = reruns.cuts(series, stage, progress)
    own, sample = next(found), sample_rows(n, _SILHOUETTE_ROWS)
    distances = _distances(reruns, reruns.leaves[sample])
    silhouettes = []
    for cut in own:
        progress(stage, 1 / n_seeds)
        silhouettes.append(_silhouette(distances, cut.labels[sample]))
    yield (evidence := with_measure("silhouette", silhouettes))
    monti = resample((low, high))  # The other seeds' fits go on meanwhile.
    pairs = (combinations(at_k, 2) for at_k in zip(own, *found, strict=True))
    agreements = [float(np.mean([ari(a.labels, b.labels) for a, b in at_k])) for at_k in pairs]
    yield _with_pac(with_measure("agreement", agreements), monti, reruns)


def _with_pac(evidence: EvidenceForK, monti: Stability | None, reruns: Reruns) -> EvidenceForK:
    table, note = evidence.table.copy(), evidence.note
    if monti:
        columns = ["pac", "reference_pac"]
        table[columns] = monti.table.set_index("k").reindex(table["k"])[columns].to_numpy()
    if monti and reruns.has_data:  # A sample may not show the gaps that all the rows do.
        verdict = verdict_of(monti.table, monti.k, reruns.result.structure)
        monti = monti if verdict == monti.verdict else replace(monti, verdict=verdict)
    if not reruns.has_data:
        lack = "" if monti else " PAC needs the data."
        note = (
            f"The silhouette is on 1 − C, and seeds resample the partitions.{lack} {note}".strip()
        )
    choices = evidence.choices | {"pac": monti.k if monti else None}
    choices = {name: choices[name] for name in MEASURES}
    return EvidenceForK(table, choices, evidence.n_clusters, monti, note)


def quick_stability(
    X: Matrix, k_range: tuple[int, int], seed: int, n_jobs: int | None, progress: Progress
) -> Stability:
    """``stability`` on a sample that takes seconds. Many features make each row dearer."""
    rows = max(1000 if X.shape[1] < MANY_FEATURES else 600, 2 * k_range[1])
    return stability(X, k_range, max_rows=rows, n_jobs=n_jobs, random_state=seed, progress=progress)


def usual_k_range(result: Result) -> tuple[int, int]:
    """In steps of ten, so that it stays the same while k moves within it."""
    return 2, min(-(-result.n_clusters // 10) * 10, 30, result.tree.n_leaves // 2)


def _distances(reruns: Reruns, leaves: Ints) -> Floats:
    if not reruns.has_data:
        return 1 - reruns.result.evidence.block(leaves, leaves)
    points = reruns.result.leaves.points[leaves]
    points = product_scaling(points).place(points)
    return np.sqrt(Products(points).squared_distances(points))


def _silhouette(distances: Floats, labels: Ints) -> float:
    """As scikit-learn's, whose checks of the distances take longer than the measure itself."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels):
        return np.nan
    members = codes[:, None] == np.arange(len(sizes))
    sums, mates = distances @ members.astype(float), sizes[codes] - 1
    own = sums[members] / np.maximum(mates, 1)
    other = np.where(members, np.inf, sums / sizes).min(axis=1)
    scale = np.maximum(own, other)
    return float(((other - own) / np.where(mates * scale > 0, scale, np.inf)).mean())


def _best(ks: list[int], scores: pd.Series) -> int | None:
    return ks[scores.argmax()] if (scores == scores.max()).sum() == 1 else None
