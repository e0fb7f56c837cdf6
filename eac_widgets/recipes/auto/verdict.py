"""The verdict on the data: separated groups, overlapping groups, or one cloud.

One cloud, such as a Gaussian or an even spread, is symmetric and has one peak. Three tests look
for a gap, a valley or a lopsided shape. They read the data alone, so no option or seed changes the
verdict. Each gives its evidence as a multiple of what 1 in 100 clouds reaches.
"""

import numpy as np

from eac_widgets._kernels.products import product_scaling
from eac_widgets._support.arrays import Bools, Floats, Matrix
from eac_widgets._support.sampling import sample_rows
from eac_widgets._support.work import Work
from eac_widgets.core.gaps import neighbour_graph_of
from eac_widgets.core.plan import Verdict
from eac_widgets.recipes.auto.cloud_tests import gap_evidence, lopsidedness, valley_evidence
from eac_widgets.recipes.auto.coordinates import fine_coordinates_of, principal_components

_CLEAR_GAP = 1.2
"""The evidence from which a gap is wider than those in a skewed cloud's thin tail."""
_MOST_ROWS, _MOST_TRIMMED = 2500, 0.1


def judge(X: Matrix, work: Work) -> Verdict:
    return work.memo("verdict", None, lambda: _judge(fine_coordinates_of(X, work), work))


def _judge(points: Floats, work: Work) -> Verdict:
    graph = neighbour_graph_of(points, work)
    spread_out = _unrounded(product_scaling(points).place(points))
    gap = gap_evidence(spread_out, graph)
    if gap >= _CLEAR_GAP:
        return Verdict("separated", gap)
    shape = _shape(spread_out[sample_rows(len(points), _MOST_ROWS)])
    evidence = gap if shape is None else max(gap, lopsidedness(shape), valley_evidence(shape))
    return Verdict("overlapping" if evidence > 1 else "none", evidence)


def _unrounded(points: Floats) -> Floats:
    """Spread each value over its feature's smallest step, so that rounding leaves no gaps.

    Two values show no step, and stay.
    """
    steps = np.diff(np.sort(points, axis=0), axis=0)
    least = np.where(steps > 0, steps, np.inf).min(axis=0, initial=np.inf)
    least = np.where(np.count_nonzero(steps, axis=0) > 1, least, 0)
    return points + least * np.random.default_rng(0).uniform(-0.5, 0.5, points.shape)


def _shape(points: Floats) -> Floats | None:
    """The leading components at unit variance, without outliers. None if they do not spread.

    For a Gaussian of any width and stretch, these are distributed as a round one's sample is.
    """
    axes = principal_components(points[_inliers(points)], 5)
    if not axes.any():
        return None
    for _ in range(2):
        axes = principal_components(axes[_inliers(axes / axes.std(axis=0))], 5)
    axes = axes[:, : np.clip(len(axes) // 15, 1, 3)]
    return axes / axes.std(axis=0) if axes.any() else None


def _inliers(points: Floats) -> Bools:
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    usual, most = np.quantile(distances, [0.5, 1 - _MOST_TRIMMED])
    return np.asarray(distances <= max(usual + 7 * np.median(np.abs(distances - usual)), most))
