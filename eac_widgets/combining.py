"""``consensus``: evidence accumulation on partitions that the user brings."""

from typing import Any

from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.options import Options
from eac_widgets.core.result import Result
from eac_widgets.recipes.planning import pipeline_for_partitions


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
    result = pipeline_for_partitions(GivenPartitions(partitions, weights)).run(options).light()
    result.cut.warn_if_tied()
    return result
