"""The same analysis again, on other ensembles of the same kind."""

from dataclasses import replace
from typing import Any

import numpy as np

from eac_widgets._support.progress import Progress
from eac_widgets._support.sampling import sample_rows
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.options import Options
from eac_widgets.core.pipeline import Pipeline
from eac_widgets.core.result import Result
from eac_widgets.recipes.planning import pipeline_for_data, pipeline_for_partitions

_MOST_LEAVES, _MOST_KEPT_LEAVES = 6000, 3000


class Reruns:
    """Repeats what made a fitted ``EAC``, a consensus, or a ``Result`` of these ``options``.

    Draw 0 is the ensemble at hand. Each other draw has another seed or, where there is no data,
    is a bootstrap sample of the given partitions.
    """

    def __init__(self, fitted: Any, options: Options | None = None) -> None:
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
        self._draws: dict[int, Pipeline] = {}
        self.note = ""
        if len(self.leaves) < (total := len(result.leaf_of_row)):
            self.note = f"Repeated on {len(self.leaves):,} of the {total:,} rows."

    def run(self, draw: int, progress: Progress, **changes: Any) -> Result:
        """The result on ``leaves``. Runs of one draw share their work while it is kept."""
        if draw not in self._draws:
            if len(self._draws) * len(self.leaves) >= _MOST_KEPT_LEAVES:
                self._draws.clear()
            self._draws[draw] = self._stages(draw)
        seed = self.result.seed + draw
        return self._draws[draw].run(replace(self.options, random_state=seed, **changes), progress)

    def _stages(self, draw: int) -> Pipeline:
        if self.has_data:
            return pipeline_for_data(self.result.leaves.points[self.leaves])
        partitions, weights = self.result.partitions[self.leaves], self.result.ensemble.weights
        columns = np.arange(partitions.shape[1])
        if draw:
            useful = (partitions >= -1).any(axis=0) & (True if weights is None else weights > 0)
            columns = np.random.default_rng(draw).choice(columns[useful], len(columns))
        weights = None if weights is None else weights[columns]
        return pipeline_for_partitions(GivenPartitions(partitions[:, columns], weights))
