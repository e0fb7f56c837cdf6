"""How the result settles as the ensemble grows: are there enough partitions?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.checks import check_integer
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.scores import ari
from eac_widgets.analysis.reruns import Reruns, Series
from eac_widgets.core.options import Options

SETTLED_ARI = 0.95
_SIZES, _MANY_ROWS = 12, 2000


@dataclass(frozen=True, eq=False, repr=False)
class Settling:
    """What :func:`~eac_widgets.settling` found. It prints as its verdict and table.

    Attributes
    ----------
    table : DataFrame
        A row for each size: ``n_partitions``, ``n_clusters``, and the ARI with the full result of
        this ensemble's first partitions (``ari``) and of other ensembles' (``ari_other_seeds``,
        the mean, and ``ari_worst_seed``).
    enough : int or None
        The size from which all those ARIs stay at 0.95 or more, if there is one.
    verdict : str
        The same in a sentence.
    note : str
        Empty, or says that a sample of the rows was analysed.
    """

    table: pd.DataFrame
    enough: int | None
    verdict: str
    note: str

    def __repr__(self) -> str:
        return f"{self.verdict} {self.note}\n\n{self.table.round(3).to_string(index=False)}"


def settling(
    fitted: Any,
    *,
    options: Options | None = None,
    n_seeds: int = 4,
    progress: Progress = no_progress,
) -> Settling:
    """Find how many partitions it takes for the clustering to stop changing.

    It clusters with the first 1, 2, … partitions, at up to twelve sizes, and compares each answer
    with the full result. An ensemble always ends in its own result, so others are grown beside it.

    Parameters
    ----------
    fitted : EAC or Result
        A fitted estimator, or the result of :func:`consensus`.
    n_seeds : int, default 4
        The number of ensembles, with the one at hand. Without data, the others are bootstrap
        samples of the partitions.
    options, progress : optional
        As in :func:`diagnose`.

    Returns
    -------
    Settling

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150, random_state=0)
    >>> growth = ew.settling(ew.EAC(3, random_state=0).fit(X))
    >>> growth.enough < 200
    True
    """
    return settling_of(Reruns(fitted, options), progress, n_seeds)


def settling_of(
    reruns: Reruns, progress: Progress, n_seeds: int = 4, quick: bool = False
) -> Settling:
    """If ``quick``, it passes over every other size where there are many rows."""
    total, weights = reruns.result.plan.n_partitions, reruns.result.ensemble.weights
    first = 1 if weights is None else 1 + int(np.argmax(weights > 0))
    sizes = np.unique(np.geomspace(first, total, _SIZES).round().astype(int)).tolist()
    note = reruns.note
    if quick and len(reruns.leaves) > _MANY_ROWS and len(sizes) > _SIZES // 2:
        sizes = sorted({first, *sizes[::-2]})
        note += f" Only the {len(sizes)} sizes marked were tried, so it may settle between two."

    # From the largest down, so that the partitions are made in one go.
    changes = [{}, *({"n_partitions": size} for size in sizes[-2::-1])]
    series = [Series(draw, changes) for draw in range(check_integer("n_seeds", n_seeds, 2, 100))]
    cuts = [row[::-1] for row in reruns.cuts(series, "Growing ensembles", progress)]
    scores = np.array([[ari(cuts[0][-1].labels, cut.labels) for cut in row] for row in cuts])
    table = pd.DataFrame(
        {
            "n_partitions": sizes,
            "n_clusters": [cut.n_clusters for cut in cuts[0]],
            "ari": scores[0],
            "ari_other_seeds": scores[1:].mean(axis=0),
            "ari_worst_seed": scores[1:].min(axis=0),
        }
    )
    settled = np.minimum.accumulate(scores.min(axis=0)[::-1])[::-1] >= SETTLED_ARI
    enough = sizes[settled.argmax()] if settled.any() else None
    others = reruns.other_draws
    if enough is None:
        verdict = (
            f"Not settled at {total:,} partitions: {others} agree with this result only to "
            f"ARI {scores[:, -1].min():.2f}. Add partitions, or doubt these clusters."
        )
    else:
        verdict = (
            f"{total:,} partitions are enough: from {enough:,} on, this ensemble and {others} "
            f"agree with the result to ARI {SETTLED_ARI} or more."
        )
    return Settling(table, enough, verdict, note.strip())
