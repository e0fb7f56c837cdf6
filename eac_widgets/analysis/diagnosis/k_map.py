"""The ARI of single and average linkage over ranges of k."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eac_widgets._kernels.neighbours.nearest_rows import first_copies
from eac_widgets._support.arrays import Floats, Ints, Matrix
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets._support.scores import ari
from eac_widgets._support.work import Work
from eac_widgets.analysis.parallel import fits_at_once, map_concurrently
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.linkage import link_votes
from eac_widgets.core.options import Options
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.plan import Plan
from eac_widgets.core.representatives import leaves_of
from eac_widgets.recipes.planning import make_plan

MAP_LINKAGES = ("single", "average")
_STEPS = (0, 0.2, 0.4, 0.8, 1.2, 1.6, 2, 2.5, 3.3)
"""The values of k on each axis, in units of √n."""
_MOST_ROWS, _ROWS_PER_CLUSTER = 1500, 10
Cell = tuple[int, int]


class KMap:
    """``scores[linkage, i, j]`` is for k from ``ks[i]`` to ``ks[j]``, and NaN until it is known.

    Each cell is a whole fit, cut into ``options.n_clusters``. On many rows it is an estimate:

    - A wide range is made of the narrow ones between neighbouring ``ks``. Each of its partitions
      draws its k, and is then taken from the narrow cell that holds that k.
    - Average linkage reads one row for each small group of rows, weighted by the group's size.
      Single linkage reads them all, since any row can be a link in a chain.
    """

    def __init__(self, X: Matrix, truth: Ints, options: Options) -> None:
        assert options.n_clusters is not None
        self._leaves, self.options, self._k = leaves_of(X), options, options.n_clusters
        self._truth, self._memo = truth[self._leaves.rows], Memo()
        n = max(1, int(X.shape[0] * options.subsample))
        self.ks: Ints = np.unique(np.clip(np.round(np.array(_STEPS) * n**0.5), 2, n).astype(int))
        self.scores: Floats = np.full((len(MAP_LINKAGES), len(self.ks), len(self.ks)), np.nan)
        self.n_groups = max(_MOST_ROWS, _ROWS_PER_CLUSTER * self._k)
        self.exact = len(self._truth) <= self.n_groups
        self._narrow: dict[int, tuple[EnsemblePlan, Ints]] = {}  # by the place of the largest k
        self._coarse: dict[int, Ints] = {}  # by that of the smallest, which alone decides them

    def fill(self, progress: Progress = no_progress) -> Iterator[None]:
        """Compute the cells that are still unknown, narrow ranges first, and pause after each."""
        options, stage, size = self.options, "Filling in the map", len(self.ks)
        at_once = fits_at_once(len(self._truth), options.n_jobs, options.base_estimator is not None)

        def report(_stage: str, _done: float) -> None:
            progress(stage, np.isfinite(self.scores[0]).sum() / (size * (size + 1) / 2))

        for widths in range(2), range(2, size):
            cells = [(i, i + width) for width in widths for i in range(size - width)]
            cells = [cell for cell in cells if np.isnan(self.scores[0][cell])]
            found = map_concurrently(self._score, cells, at_once, options.n_jobs, stage, report)
            for (i, j), scores in zip(cells, found, strict=True):
                self.scores[:, i, j] = scores
                yield
        self._narrow, self._coarse = {}, {}

    def _score(self, cell: Cell, n_jobs: int, progress: Progress) -> tuple[float, float]:
        work, truth = Work(self._memo, n_jobs, progress), self._truth
        low, high = self.ks[list(cell)].tolist()
        plan = make_plan(replace(self.options, k_range=(low, high)), self._leaves, work)
        partitions = self._partitions(cell, plan, work).T
        evidence = Coassociation(partitions, weighting=plan.weighting)
        single = ari(truth, link_votes(evidence, work, "single").labels(self._k))
        if self.exact:
            return single, ari(truth, link_votes(evidence, work, "average").labels(self._k))
        rows, groups, classes = self._memo("groups", None, lambda: self._groups(work))
        evidence = Coassociation(partitions[rows], weighting=plan.weighting)
        tree = link_votes(evidence, work, "average", np.bincount(groups))
        return single, ari(classes, tree.labels(min(self._k, len(rows)))[groups])

    def _partitions(self, cell: Cell, plan: Plan, work: Work) -> Ints:
        """(n_partitions, n) labels."""
        (i, j), ensemble, numbers = cell, plan.ensemble, np.arange(plan.n_partitions)
        assert ensemble is not None
        if self.exact:
            return ensemble.partition(self._leaves.points, numbers, work)[0]
        labels = np.empty((len(numbers), len(self._truth)), np.int16)
        coarse, missing = ensemble.is_coarse(numbers), np.full(len(numbers), True)
        if coarse.any() and i in self._coarse:
            labels[coarse], missing = self._coarse[i], ~coarse
        places = self.ks.searchsorted(ensemble.draw(len(numbers))[0], "right").clip(i + 1, j)
        for place in range(i + 1, j + 1) if j - i > 1 else ():
            narrow, theirs = self._narrow[place]
            taken = (places == place) & ~coarse & ~narrow.is_coarse(numbers)
            labels[taken], missing[taken] = theirs[taken], False
        if missing.any():
            labels[missing] = ensemble.partition(self._leaves.points, numbers[missing], work)[0]
        if coarse.any():
            self._coarse[i] = labels[coarse]
        if j - i == 1:
            self._narrow[j] = ensemble, labels
        return labels

    def _groups(self, work: Work) -> tuple[Ints, Ints, Ints]:
        """A random row of each group, and each row's group and class to be scored with.

        Unlike a sample, k-means++ keeps the outliers.
        """
        points, truth = self._leaves.points, self._truth
        plan = EnsemblePlan((self.n_groups, self.n_groups), "k-means++", max_iter=1, seed=0)
        groups = np.unique(plan.kmeans(points, *plan.draw(1), work)[0], return_inverse=True)[1]
        shuffled = np.random.default_rng(0).permutation(len(groups))
        rows = shuffled[np.unique(groups[shuffled], return_index=True)[1]]
        # A whole fit can part the rows of a group, unless they are equal. So only those keep their
        # own class.
        firsts, proxies = first_copies(points), rows[groups]
        return rows, groups, np.where(firsts == firsts[proxies], truth, truth[proxies])
