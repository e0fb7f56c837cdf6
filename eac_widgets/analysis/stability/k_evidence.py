"""Four opinions on k, side by side: lifetime, PAC, silhouette and agreement across seeds."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._kernels.products import Products, product_scaling
from eac_widgets._kernels.tiles import MANY_FEATURES
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.checks import check_integer
from eac_widgets._support.progress import Progress, no_progress, step_of
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.scores import ari
from eac_widgets.analysis.reruns import Reruns
from eac_widgets.analysis.stability.stable_k import Stability, check_ks, stability
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.core.options import Options, check_k_range
from eac_widgets.core.result import Result

FEWEST_ROWS = 4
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
    result, n = reruns.result, len(reruns.leaves)
    if n < FEWEST_ROWS:
        raise ValueError(
            f"Comparing numbers of clusters takes at least {FEWEST_ROWS} rows; got {n}."
        )
    low, high = check_k_range(usual_k_range(result) if k_range is None else k_range, n)
    check_ks(low, high)
    ks = list(range(low, high + 1))

    cuts = []
    for draw in range(check_integer("n_seeds", n_seeds, 2, 100)):
        report = step_of(progress, "Repeating with other seeds", draw, n_seeds)
        runs = (reruns.run(draw, report, n_clusters=k, distance_threshold=None) for k in ks)
        cuts.append([run.cut.labels for run in runs])
    sample = sample_rows(n, _SILHOUETTE_ROWS)
    distances = _distances(reruns, reruns.leaves[sample])
    by_contrast = result.plan.k_rule == "contrast"
    # The robust linkage's heights crowd near 1, where only a log scale parts them.
    k_rule = "log-lifetime" if result.plan.log_heights else "lifetime"
    lives = lifetimes(result.tree, k_rule) if by_contrast else result.lifetimes
    table = pd.DataFrame(
        {
            "k": ks,
            "lifetime": lives[low - 1 : high],
            "pac": np.nan,
            "reference_pac": np.nan,
            "silhouette": [_silhouette(distances, labels[sample]) for labels in cuts[0]],
            "agreement": [
                np.mean([ari(a, b) for a, b in combinations(at_k, 2)])
                for at_k in zip(*cuts, strict=True)
            ],
        }
    )

    if by_contrast:
        table["contrast"] = result.lifetimes[low - 1 : high]

    note = reruns.note
    if reruns.has_data and not monti:
        n_jobs, seed = reruns.options.n_jobs, result.seed
        monti = quick_stability(result.leaves.points, (low, high), seed, n_jobs, progress)
    if monti:
        table[["pac", "reference_pac"]] = (
            monti.table.set_index("k").reindex(ks)[["pac", "reference_pac"]].to_numpy()
        )
    if not reruns.has_data:
        lack = "" if monti else " PAC needs the data."
        note = (
            f"The silhouette is on 1 − C, and seeds resample the partitions.{lack} {note}".strip()
        )
    choices = {
        "lifetime": longest_lived(lives),
        "pac": monti.k if monti else None,
        "silhouette": _best(ks, table["silhouette"]),
        "agreement": _best(ks, table["agreement"]),
    }
    return EvidenceForK(table, choices, result.n_clusters, monti, note)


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
