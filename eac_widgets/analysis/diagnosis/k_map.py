"""The ARI of single and average linkage over ranges of k."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.progress import Progress, no_progress, step_of
from eac_widgets._support.scores import ari
from eac_widgets.core.options import Options
from eac_widgets.recipes.planning import pipeline_for_data

MAP_LINKAGES = ("single", "average")
_STEPS = (0, 0.2, 0.4, 0.8, 1.2, 1.6, 2, 2.5, 3.3)
"""The values of k on each axis, in units of √n."""


class KMap:
    """``scores[linkage, i, j]`` is for k from ``ks[i]`` to ``ks[j]``, and NaN until it is known."""

    def __init__(self, X: Matrix, truth: Ints, options: Options) -> None:
        self._stages, self._truth, self.options = pipeline_for_data(X), truth, options
        n = max(1, int(X.shape[0] * options.subsample))
        self.ks: Ints = np.unique(np.clip(np.round(np.array(_STEPS) * n**0.5), 2, n).astype(int))
        self.scores: Floats = np.full((len(MAP_LINKAGES), len(self.ks), len(self.ks)), np.nan)

    def fill(self, progress: Progress = no_progress) -> Iterator[None]:
        """Compute the cells that are still unknown, and pause after each."""
        cells = list(zip(*np.triu_indices(len(self.ks)), strict=True))
        for done, (i, j) in enumerate(cells):
            if not np.isnan(self.scores[:, i, j]).any():
                continue
            k_range = int(self.ks[i]), int(self.ks[j])
            report = step_of(progress, "Filling in the map", done, len(cells))
            for layer, linkage in zip(self.scores, MAP_LINKAGES, strict=True):
                options = replace(self.options, k_range=k_range, linkage=linkage)
                layer[i, j] = ari(self._truth, self._stages.run(options, report).labels)
            yield
