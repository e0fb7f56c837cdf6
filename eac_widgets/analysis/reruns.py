"""The same analysis again, on other ensembles of the same kind."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from eac_widgets._support.arrays import Floats
from eac_widgets._support.progress import Progress, step_of
from eac_widgets._support.sampling import sample_rows
from eac_widgets.analysis.parallel import fits_at_once, map_concurrently
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.cut import Cut
from eac_widgets.core.options import Options
from eac_widgets.core.pipeline import Pipeline, cut_as_planned
from eac_widgets.core.plan import Plan
from eac_widgets.core.result import Result
from eac_widgets.core.tree import Tree
from eac_widgets.recipes.planning import pipeline_for_data, pipeline_for_partitions

UNCUT: dict[str, Any] = {"n_clusters": None, "distance_threshold": None}
_MOST_LEAVES = 6000


class Series(NamedTuple):
    """Runs of one draw. Each shares with the one before it the stages that stay the same."""

    draw: int
    changes: Sequence[dict[str, Any]]  # to the options, for each run


Trees = dict[str, tuple[Tree, Floats, Plan]]
"""The trees of earlier runs, with their scores for k and their plans. They serve every cut."""


class Reruns:
    """Repeats what made a fitted ``EAC``, a consensus, or a ``Result`` of these ``options``.

    Draw 0 is the ensemble at hand. Each other draw has another seed or, where there is no data,
    is a bootstrap sample of the given partitions.

    The ``pipeline`` that has just made the result saves repeating its stages. ``trees`` may be
    shared among results whose options differ only in the cut.
    """

    def __init__(
        self,
        fitted: Any,
        options: Options | None = None,
        pipeline: Pipeline | None = None,
        trees: Trees | None = None,
    ) -> None:
        result = getattr(fitted, "result_", fitted)
        if not isinstance(result, Result):
            raise ValueError(f"Give a fitted EAC or the result of consensus; got {fitted!r}.")
        self.result, plan = result, result.plan
        if options is None and fitted is not result:
            options = fitted.options_
        elif options is None and result.leaves.points is None:
            options = Options(
                plan.n_clusters,
                plan.distance_threshold,
                linkage=plan.linkage,
                k_rule=plan.k_rule,
                weighting=plan.weighting,
            )
        elif options is None:
            raise ValueError("Give the fitted EAC itself, or the options that made this result.")
        self.options = options
        n = result.tree.n_leaves
        self.leaves = sample_rows(n, max(_MOST_LEAVES, plan.n_clusters or 0, result.k_range[1]))
        self.has_data = result.leaves.points is not None
        self.other_draws = "other seeds" if self.has_data else "resamples of the partitions"
        self._pipeline = pipeline.fork() if pipeline and len(self.leaves) == n else None
        self._trees = {} if trees is None else trees
        self.note = ""
        if len(self.leaves) < (total := len(result.leaf_of_row)):
            self.note = f"Repeated on {len(self.leaves):,} of the {total:,} rows."

    def cuts(
        self, series: Sequence[Series], stage: str, progress: Progress
    ) -> Generator[list[Cut]]:
        """Yield the clusterings of ``leaves`` in each series. Several series run at once."""
        options, n = self.options, len(self.leaves)
        known = all(self._key(draw, each) in self._trees for draw, runs in series for each in runs)
        if self.has_data and not self._pipeline and not known:
            # This run finds what every draw needs of the data, such as its neighbours.
            pipeline = pipeline_for_data(self.result.leaves.points[self.leaves])
            pipeline.run(self._options(0, {}), step_of(progress, stage, 0, len(series)))
            self._pipeline = pipeline
        at_once = fits_at_once(n, options.n_jobs, options.base_estimator is not None)
        return map_concurrently(self._run, series, at_once, options.n_jobs, stage, progress)

    def _run(self, series: Series, n_jobs: int, progress: Progress) -> list[Cut]:
        pipeline, cuts = None, []
        for changes in series.changes:
            options = replace(self._options(series.draw, changes), n_jobs=n_jobs)
            if (key := self._key(series.draw, changes)) not in self._trees:
                pipeline = pipeline or self._pipeline_of(series.draw)
                result = pipeline.run(options, progress)
                self._trees[key] = result.tree, result.lifetimes, result.plan
            tree, scores, plan = self._trees[key]
            plan = replace(plan, **{name: getattr(options, name) for name in UNCUT})
            cuts.append(cut_as_planned(tree, scores, plan))
        return cuts

    def _options(self, draw: int, changes: dict[str, Any]) -> Options:
        return replace(self.options, random_state=self.result.seed + draw, **changes)

    def _key(self, draw: int, changes: dict[str, Any]) -> str:
        return repr((len(self.leaves), draw, sorted((changes | UNCUT).items())))

    def _pipeline_of(self, draw: int) -> Pipeline:
        if self._pipeline and (self.has_data or not draw):
            return self._pipeline.fork()
        partitions, weights = self.result.partitions[self.leaves], self.result.ensemble.weights
        columns = np.arange(partitions.shape[1])
        if draw:
            useful = (partitions >= -1).any(axis=0) & (True if weights is None else weights > 0)
            columns = np.random.default_rng(draw).choice(columns[useful], len(columns))
        weights = None if weights is None else weights[columns]
        return pipeline_for_partitions(GivenPartitions(partitions[:, columns], weights))
