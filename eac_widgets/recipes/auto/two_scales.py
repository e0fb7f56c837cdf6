"""Partitions at two scales. Fine ones have k from √n to 3√n, and coarse ones less.

Fine clusters trace shapes only where the rows spread in few dimensions, as in a plane. The more
dimensions they fill, the more of the partitions are coarse.
"""

from dataclasses import dataclass

import numpy as np

from eac_widgets._kernels.kmeans.discriminants import refine_by_discriminants
from eac_widgets._kernels.products import variance_within
from eac_widgets._kernels.threads import batches, run_jobs
from eac_widgets._support.arrays import Bools, Floats, Ints, Matrix
from eac_widgets._support.sampling import draw_between
from eac_widgets._support.work import Work
from eac_widgets.core.base_estimators import FittedBase
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.representatives import Leaves
from eac_widgets.recipes.auto.coordinates import (
    coarse_coordinates,
    fine_coordinates_of,
    without_strays,
)

COARSE_SLOPE, FEWEST_COARSE, MOST_COARSE = 2.5, 0.03, 0.4
"""How fast the share of coarse partitions rises with the dimension, and its limits."""
DISCRIMINANT_ROUNDS = 6
_PROBES = 3
_GOLDEN = (5**0.5 - 1) / 2


def fine_k_range(leaves: Leaves, work: Work) -> tuple[int, int]:
    """From √n to 3√n, counting equal rows once, with four rows or more to a cluster."""
    points, n = fine_coordinates_of(leaves.points, work), leaves.n_distinct
    # As with the bins of a histogram, one feature supports fewer clusters than two or more.
    root = n ** (1 / 3) if points.shape[1] == 1 else n**0.5
    high = max(min(int(3 * root), n // 4), min(len(points) // 2, n, 4), 1)
    return max(1, min(int(root), 2 * high // 3)), high


def coarse_share(leaves: Leaves, work: Work) -> float:
    """From the variance left inside fine clusters, over that inside a quarter as many.

    In d dimensions that ratio is 4 ** (−2 / d): a quarter in a plane, and a half in four.
    """

    def measure() -> float:
        points = without_strays(fine_coordinates_of(leaves.points, work))
        low, high = fine_k_range(leaves, work)
        few = max((low + high) // 8, 1)
        ks = np.repeat([min(4 * few, high), few], _PROBES)
        plan = EnsemblePlan((few, high), "k-means++", 7, seed=0)
        labels = plan.kmeans(points, ks, plan.draw(len(ks))[1], work)
        # Small clusters fit their rows too well: each uses up a centre, and chooses its members.
        left = variance_within(points, labels) / (1 - ks / (len(points) + 1)) ** 2
        fine, coarse = left.reshape(2, -1).mean(axis=1)
        ratio = fine / coarse if coarse > 0 else 0
        return float(np.clip(COARSE_SLOPE * (ratio - 1 / 4), FEWEST_COARSE, MOST_COARSE))

    return work.memo("coarse share", None, measure)


@dataclass(frozen=True)
class TwoScales(EnsemblePlan):
    """There are coarse partitions if ``k_range`` starts below ``least_fine_k`` and reaches it.

    Most coarse ones are not split at gaps, so they say which islands are near each other.
    """

    least_fine_k: int = 0
    coarse_share: float = 0.0

    @property
    def _has_both_scales(self) -> bool:
        return self.k_range[0] < self.least_fine_k <= self.k_range[1]

    def is_coarse(self, numbers: Ints) -> Bools:
        """Multiples of the golden ratio spread them evenly over any stretch of the ensemble."""
        return np.asarray((numbers + 1) * _GOLDEN % 1 < self.coarse_share * self._has_both_scales)

    def _ks(self, bits: Ints) -> Ints:
        if not self._has_both_scales:
            return super()._ks(bits)
        (low, high), coarse = self.k_range, self.is_coarse(np.arange(len(bits)))
        # On a log scale, so that k from 2 to 4 is drawn as often as from 8 to 16.
        small = (low * (self.least_fine_k / low) ** (bits / 2.0**64)).astype(np.intp)
        return np.where(coarse, small, draw_between(self.least_fine_k, high, bits))

    def partition(
        self, X: Matrix, numbers: Ints, work: Work
    ) -> tuple[Ints, list[FittedBase | None]]:
        if self.bases or self.n_features:  # These are asked to see the features as they are.
            return super().partition(X, numbers, work)
        points, coarse = fine_coordinates_of(X, work), self.is_coarse(numbers)
        labels = np.empty((len(numbers), len(points)), np.int16)
        if not coarse.all():
            labels[~coarse] = super().partition(points, numbers[~coarse], work)[0]
        if coarse.any():
            labels[coarse] = self._coarse(points, numbers[coarse], work)
        return labels, [None] * len(numbers)

    def _coarse(self, points: Floats, numbers: Ints, work: Work) -> Ints:
        """k-means, and then rounds in which the clusters' shared covariance is the metric."""
        axes = work.memo("coarse coordinates", None, lambda: coarse_coordinates(points))
        ks, seeds = (drawn[numbers] for drawn in self.draw(numbers[-1] + 1))
        labels = self.kmeans(axes, ks, seeds, work)

        def refine(batch: range) -> None:
            refine_by_discriminants(axes, labels[batch.start : batch.stop], DISCRIMINANT_ROUNDS)

        jobs = batches(range(len(ks)), work.n_jobs, axes.size * float(ks.mean()))
        run_jobs(refine, jobs, work.n_jobs, "Fitting discriminants", work.progress)
        # The tree takes those with nearly a fine k for fine, and those must not bridge a gap.
        nearly_fine = 2 * ks >= self.least_fine_k
        labels[nearly_fine] = self.pieces(points, labels[nearly_fine], seeds[nearly_fine], work)
        return labels
