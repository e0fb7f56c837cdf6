"""The method from end to end: partitions → co-association → tree → lifetimes → cut."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy import sparse

from eac_widgets._support.arrays import Floats, Matrix
from eac_widgets._support.checks import check_size
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.cut import Cut, cut_tree
from eac_widgets.core.lifetime import longest_lived
from eac_widgets.core.metric import space_of
from eac_widgets.core.options import Options, check_n_jobs
from eac_widgets.core.partitions import Ensemble, build_ensemble
from eac_widgets.core.plan import Plan, Verdict
from eac_widgets.core.representatives import Leaves, leaves_of
from eac_widgets.core.result import Result
from eac_widgets.core.tree import Tree


class Source(Protocol):
    """Where the partitions come from: ``PartitionedData``, or ``GivenPartitions``."""

    def leaves(self, work: Work) -> Leaves: ...

    def ensemble(self, plan: Plan, work: Work) -> Ensemble: ...


class Pipeline:
    """Runs the method on one source. A second run repeats only the stages whose input changed."""

    def __init__(self, source: Source, make_plan: Callable[[Options, Leaves, Work], Plan]) -> None:
        self._source, self._make_plan, self._memo = source, make_plan, Memo()

    def fork(self) -> "Pipeline":
        """One that starts with this one's outputs, and can run on another thread."""
        other = Pipeline(copy(self._source), self._make_plan)
        other._memo = self._memo.copy()
        return other

    def run(self, options: Options, progress: Progress = no_progress) -> Result:
        memo, source = self._memo, self._source
        work = Work(memo, check_n_jobs(options.n_jobs), progress)
        leaves = memo("leaves", None, lambda: source.leaves(work))
        plan = self._make_plan(options, leaves, work)
        build_tree, score_k, judge, _ = plan.stages

        size = plan.ensemble, plan.n_partitions
        ensemble = memo("ensemble", size, lambda: source.ensemble(plan, work))
        evidence = memo(
            "evidence",
            (ensemble, plan.weighting),
            lambda: Coassociation(ensemble.partitions, ensemble.weights, plan.weighting),
        )
        progress("Building the tree", 0.0)
        tree = memo("tree", (evidence, plan.linkage), lambda: build_tree(evidence, work))
        k_rule, scores = memo("scores", (tree, plan.k_rule), lambda: score_k(tree, evidence, work))
        verdict = None
        if np.isnan(scores[0]):
            verdict = None if leaves.points is None else judge(leaves.points, work)
            scored = tree, k_rule, verdict
            scores = memo("with k = 1", scored, lambda: with_one_cluster(scores, verdict))

        plan = replace(plan, k_rule=k_rule)
        cut = cut_as_planned(tree, scores, plan)
        return Result(plan, leaves, ensemble, tree, scores, cut, evidence, verdict)


def cut_as_planned(tree: Tree, scores: Floats, plan: Plan) -> Cut:
    """At the plan's height or number of clusters, or else at the k of the best score."""
    k, ceiling = plan.n_clusters or longest_lived(scores), None if plan.linkage == "ward" else 1
    return cut_tree(tree, k, plan.distance_threshold, ceiling)


def with_one_cluster(scores: Floats, verdict: Verdict | None) -> Floats:
    """One cluster scores what the best split does, divided by the evidence against one cloud.

    Without data there is no verdict, and it scores 0.
    """
    best = scores[1:-1].max(initial=0.0) or 1.0
    return np.append(best / max(verdict.evidence, 0.5) if verdict else 0.0, scores[1:])


class PartitionedData:
    """Partitions of one finite (n, d) matrix. A larger ensemble keeps those of a smaller one."""

    def __init__(self, X: Matrix, metric: str = "euclidean") -> None:
        check_size(X.shape)
        self._metric = metric
        self._X = sparse.csr_array(X) if sparse.issparse(X) else X
        self._largest: Ensemble | None = None

    def leaves(self, work: Work) -> Leaves:
        space = space_of(self._X, self._metric)
        leaves = leaves_of(space.place(self._X), work.n_jobs, work.progress)
        self._leaves = replace(leaves, space=space)
        return self._leaves

    def ensemble(self, plan: Plan, work: Work) -> Ensemble:
        assert plan.ensemble is not None
        known = self._largest if self._largest and self._largest.plan == plan.ensemble else None
        found = build_ensemble(self._leaves.points, plan.ensemble, plan.n_partitions, work, known)
        if not known or len(found.labels) > len(known.labels):
            self._largest = found
        return found
