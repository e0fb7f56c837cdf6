"""The method from end to end: data → partitions → co-association → tree → cut."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from eac_widgets._support.arrays import Floats, Matrix
from eac_widgets._support.checks import check_size
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.cut import cut_tree
from eac_widgets.core.lifetime import lifetimes, longest_lived, needs_log_scale
from eac_widgets.core.linkage import link_votes
from eac_widgets.core.options import Options, Plan, check_n_jobs, make_plan
from eac_widgets.core.partitions import Ensemble, build_ensemble
from eac_widgets.core.representatives import Leaves, leaves_of
from eac_widgets.core.result import Result
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.auto.contrast import contrasts
from eac_widgets.recipes.auto.links import link_by_volume, links_of
from eac_widgets.recipes.auto.robust import (
    clusters_above,
    graft,
    least_size,
    order_islands,
    splits_of,
    unite_islands,
)


class Stages:
    """Runs the method on one finite (n, d) matrix. A second run repeats only what changed."""

    def __init__(self, X: Matrix) -> None:
        check_size(X.shape)
        self.X = sparse.csr_array(X) if sparse.issparse(X) else X
        self._memo = Memo()
        self._largest: Ensemble | None = None

    def leaves(self, n_jobs: int | None = None, progress: Progress = no_progress) -> Leaves:
        return self._memo("leaves", None, lambda: leaves_of(self.X, n_jobs, progress))

    def run(self, options: Options, progress: Progress = no_progress) -> Result:
        n_jobs = check_n_jobs(options.n_jobs)
        leaves = self.leaves(n_jobs, progress)
        plan = make_plan(options, len(leaves.rows), self.X.shape[1], leaves.exact)
        ensemble = self._memo(
            "ensemble",
            (plan.ensemble, plan.n_partitions),
            lambda: self._ensemble(leaves.points, plan, n_jobs, progress),
        )
        return accumulate(plan, leaves, ensemble, self._memo, n_jobs, progress)

    def _ensemble(self, X: Matrix, plan: Plan, n_jobs: int | None, progress: Progress) -> Ensemble:
        known = self._largest if self._largest and self._largest.plan == plan.ensemble else None
        ensemble = build_ensemble(X, plan.ensemble, plan.n_partitions, n_jobs, progress, known)
        if not known or len(ensemble.labels) > len(known.labels):
            self._largest = ensemble
        return ensemble


def accumulate(
    plan: Plan,
    leaves: Leaves,
    ensemble: Ensemble,
    memo: Memo,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> Result:
    """The stages that follow the partitions, wherever those came from."""
    evidence = memo(
        "evidence",
        (ensemble, plan.weighting),
        lambda: ensemble.coassociation(plan.weighting, n_jobs, progress),
    )

    def links() -> Matrix:
        return memo(
            "links", evidence, lambda: links_of(evidence.source, evidence.scale, n_jobs, progress)
        )

    def build_tree() -> Tree:
        if robust:
            return order_islands(Tree(link_by_volume(links(), progress)), leaves.points)
        return Tree(link_votes(evidence, plan.linkage, progress))

    def score_each_k() -> Floats:
        if plan.k_rule != "contrast":
            return lifetimes(tree, plan.k_rule)
        splits = splits_of(tree, least_size(tree.n_leaves) if robust else 1)
        return contrasts(tree, splits, links(), leaves.points)

    progress("Building the tree", 0.0)
    robust = plan.linkage == "robust"
    blobs = ensemble.blobs if robust else None
    tree = memo("tree", (evidence, plan.linkage), build_tree)
    if plan.may_take_logs and memo("log", tree, lambda: needs_log_scale(tree, ensemble.partitions)):
        plan = replace(plan, k_rule="log-lifetime")
    lives = memo("lifetimes", (tree, plan.k_rule), score_each_k)
    found, height = blobs.count if blobs else longest_lived(lives), plan.distance_threshold
    k, moved = plan.n_clusters or found, np.full(tree.n_leaves, False)
    if robust and height is not None:
        k = clusters_above(tree, height)
    if blobs and k == found:
        tree, moved = memo("united", tree, lambda: unite_islands(tree, blobs.labels)), blobs.strays
    elif robust:
        tree, moved = memo(
            "grafted", (tree, k), lambda: graft(tree, k, found, links(), leaves.points)
        )
    cut = cut_tree(tree, k, height, None if plan.linkage == "ward" else 1)
    return Result(plan, leaves, ensemble, tree, lives, cut, moved, evidence)
