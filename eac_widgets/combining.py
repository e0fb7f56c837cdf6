"""``consensus``: one clustering from partitions that the user brings."""

from typing import Any, Literal, overload

from eac_widgets._support.checks import check_choice
from eac_widgets._support.memo import Memo
from eac_widgets._support.work import Work
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.options import Options, check_n_jobs
from eac_widgets.core.result import Result
from eac_widgets.recipes.planning import make_plan, pipeline_for_partitions
from eac_widgets.rivals.methods import METHODS, RIVALS, Combiner
from eac_widgets.rivals.result import FlatResult


@overload
def consensus(
    partitions: Any, n_clusters: int | None = None, *, method: Literal["eac"] = ..., **options: Any
) -> Result: ...
@overload
def consensus(
    partitions: Any, n_clusters: int | None = None, *, method: str, **options: Any
) -> Result | FlatResult: ...
def consensus(  # type: ignore[misc]  # The overloads leave the options unlisted.
    partitions: Any,
    n_clusters: int | None = None,
    *,
    method: str = "eac",
    distance_threshold: float | None = None,
    linkage: str | None = None,
    k_rule: str | None = None,
    weighting: str | None = None,
    weights: Any = None,
    n_jobs: int | None = None,
) -> Result | FlatResult:
    """Combine partitions of the same rows into one clustering.

    Parameters
    ----------
    partitions : (n_samples, n_partitions) array, DataFrame or dict of columns
        Labels are numbers or strings. -1 is noise, which shares a cluster with no other row. A
        missing value, or -2 as in ``EAC.partitions_``, says that the partition left the row out.
    n_clusters : int, optional
        Without it, every method takes the number that ``"eac"`` finds.
    method : {"eac", "cspa", "mcla", "hbgf", "lwgp", "voting"}, default "eac"
        Only ``"eac"`` builds a tree. The others may find fewer than ``n_clusters``.
    distance_threshold : float, optional
        Cut the tree of ``"eac"`` at this height.
    linkage, k_rule : str, optional
        As in :class:`EAC`. Unless they are set, the linkage is ``"average"`` and the k rule is
        ``"lifetime"``, or ``"log-lifetime"`` where the votes are too few for that. The linkage
        ``"robust"`` goes with the rule ``"contrast"``, which never answers one cluster without
        data. For the other methods, ``linkage`` and ``k_rule`` only say how EAC chooses k.
    weighting : {None, "local"}, default None
        ``"local"`` gives less weight to clusters that other partitions split. LWGP always does.
    weights : (n_partitions,) float, optional
        A weight of 2 counts a partition twice. A Series or dict is matched to the columns' names.
    n_jobs : int, optional
        The number of threads, by default one for each core.

    Returns
    -------
    Result or FlatResult
        A :class:`Result` for ``"eac"``. Both have ``labels``, ``confidence``, ``n_clusters`` and
        ``explanation``.

    References
    ----------
    EAC: Fred and Jain, 2005. CSPA and MCLA: Strehl and Ghosh, 2002. HBGF: Fern and Brodley, 2004.
    LWGP and the local weighting: Huang, Wang and Lai, 2018.

    Examples
    --------
    >>> partitions = {"a": [0, 0, 1, 1], "b": ["y", "y", "x", "x"], "c": [0, 0, 0, 1]}
    >>> ew.consensus(partitions, 2).labels.tolist()
    [0, 0, 1, 1]
    """
    check_choice("method", method, METHODS)
    options = Options(
        n_clusters=n_clusters,
        distance_threshold=distance_threshold,
        linkage=linkage,
        k_rule=k_rule,
        weighting=weighting,
        n_jobs=n_jobs,
    )
    given = GivenPartitions(partitions, weights)
    if method != "eac":
        return _by_rival(method, given, options)
    result = pipeline_for_partitions(given).run(options).light()
    result.cut.warn_if_tied()
    return result


def _by_rival(method: str, given: GivenPartitions, options: Options) -> FlatResult:
    if options.distance_threshold is not None:
        raise ValueError(
            f"method={method!r} builds no tree to cut at a distance_threshold. Give n_clusters."
        )
    if options.n_clusters is None:
        eac = pipeline_for_partitions(given).run(options).light()
        leaves, ensemble, k, k_rule = eac.leaves, eac.ensemble, eac.n_clusters, eac.plan.k_rule
    elif options.linkage is not None or options.k_rule is not None:
        raise ValueError(
            f"method={method!r} builds no tree, so linkage and k_rule only say how EAC chooses k. "
            "Leave them out, or leave out n_clusters."
        )
    else:
        work = Work(Memo(), check_n_jobs(options.n_jobs))
        leaves = given.leaves(work)
        ensemble = given.ensemble(make_plan(options, leaves, work, given.n_partitions), work)
        k, k_rule = int(options.n_clusters), None
    combiner = Combiner(ensemble.partitions, ensemble.weights, options.n_jobs)
    weighting = RIVALS[method].weighting or options.weighting
    labels = combiner.labels(method, k, weighting)
    return FlatResult(method, leaves, combiner.evidence(weighting), labels, k, k_rule)
