"""The method from end to end: data → partitions → co-association → tree → cut."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from eac_widgets.core.arrays import Floats
from eac_widgets.core.checks import MAX_LEAVES
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.ensemble import Ensemble, build_ensemble
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.core.linkage import link
from eac_widgets.core.options import Options, Plan, make_plan
from eac_widgets.core.result import Result
from eac_widgets.core.threads import Progress, no_progress
from eac_widgets.core.tree import Tree, cut_tree

Value = TypeVar("Value")


class Memo:
    """The latest output of each stage, kept for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[object, Any]] = {}

    def __call__(self, stage: str, inputs: object, compute: Callable[[], Value]) -> Value:
        if stage not in self._latest or self._latest[stage][0] != inputs:
            self._latest.pop(stage, None)  # Free the old output before the new one is made.
            self._latest[stage] = inputs, compute()
        return cast(Value, self._latest[stage][1])


class Stages:
    """Runs the method on one finite (n, d) array. A second run repeats only what changed."""

    def __init__(self, X: Floats) -> None:
        if len(X) > MAX_LEAVES:
            raise ValueError(f"The data has {len(X):,} rows; the limit is {MAX_LEAVES:,}.")
        self.X = X
        self._memo = Memo()
        self._largest: Ensemble | None = None

    def run(self, options: Options, progress: Progress = no_progress) -> Result:
        plan, memo, n_jobs = make_plan(options, len(self.X)), self._memo, options.n_jobs
        ensemble = memo(
            "ensemble",
            (plan.ensemble, plan.n_partitions),
            lambda: self._ensemble(plan, n_jobs, progress),
        )
        evidence = memo(
            "evidence", ensemble, lambda: Coassociation(ensemble.partitions, n_jobs, progress)
        )
        progress("Building the tree", 0.0)
        tree = memo(
            "tree",
            (ensemble, plan.linkage),
            lambda: Tree(link(evidence.source, plan.linkage, evidence.scale)),
        )
        lives = memo("lifetimes", (tree, plan.k_rule), lambda: lifetimes(tree, plan.k_rule))
        k, ceiling = plan.n_clusters or longest_lived(lives), None if plan.linkage == "ward" else 1
        cut = cut_tree(tree, k, plan.distance_threshold, ceiling)
        return Result(plan, ensemble, tree, lives, cut, evidence)

    def _ensemble(self, plan: Plan, n_jobs: int | None, progress: Progress) -> Ensemble:
        known = self._largest if self._largest and self._largest.plan == plan.ensemble else None
        ensemble = build_ensemble(self.X, plan.ensemble, plan.n_partitions, n_jobs, progress, known)
        if not known or len(ensemble.labels) > len(known.labels):
            self._largest = ensemble
        return ensemble
