"""Trees in SciPy's format, on any source of distances."""

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource
from eac_widgets._kernels.jit import kernel
from eac_widgets._kernels.linkage.centroids import merge_centroids
from eac_widgets._kernels.linkage.chain import neighbour_chain
from eac_widgets._kernels.linkage.distance_rows import watch
from eac_widgets._kernels.linkage.divisive import Division, divide
from eac_widgets._kernels.linkage.point_sources import Points
from eac_widgets._kernels.linkage.prim import (
    InPlace,
    Packed,
    spanning_tree,
    spanning_tree_of_counts,
)
from eac_widgets._kernels.union_find import find_root
from eac_widgets._kernels.votes.counted import CountedVotes
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress

LINKAGES = ("single", "average", "complete", "weighted", "ward", "diana")


def link(
    source: DistanceSource,
    linkage: str,
    scale: float = 1.0,
    progress: Progress = no_progress,
    sizes: Floats | None = None,
) -> Floats:
    """The (n - 1, 4) linkage matrix on the source's distances divided by ``scale``.

    For ``"ward"`` the source must give squared Euclidean distances, as 1 − C is. The heights
    are then on the scale of their square roots, as in SciPy. For ``"average"``, ``sizes``
    says how many equal points each leaf stands for.
    """
    if linkage == "diana":
        division = divide(source, progress=progress)
        return division_matrix(division._replace(diameters=division.diameters / scale))
    pairs, heights = np.empty((source.n - 1, 2), np.intp), np.empty(source.n - 1)

    def run(status: Ints) -> None:
        if linkage != "single":
            weights = np.ones(source.n) if sizes is None else np.array(sizes, np.float64)
            neighbour_chain(source, LINKAGES.index(linkage), weights, pairs, heights, status)
        elif isinstance(source, Points):
            outside = Packed(source.tiles.copy(), source.absolute, source.points[0].copy())
            spanning_tree(outside, pairs, heights, status)
            heights[:] = heights**source.power
        elif isinstance(source, CountedVotes) and not len(source.held):
            spanning_tree_of_counts(source, pairs, heights, status)
        else:
            spanning_tree(InPlace(source), pairs, heights, status)

    watch(run, source.n, progress)
    heights /= scale
    return linkage_matrix(pairs, np.sqrt(heights) if linkage == "ward" else heights)


def link_centroids(points: Floats, ward: bool, progress: Progress = no_progress) -> Floats:
    """The centroid or Ward tree of (n, d) points. Centroid heights stay in order of merging."""
    Z = np.empty((len(points) - 1, 4))
    watch(lambda status: merge_centroids(points, ward, Z, status), len(points), progress)
    # Ward's heights can fall only by rounding.
    Z[:, 2] = np.sqrt(np.maximum.accumulate(Z[:, 2]) if ward else Z[:, 2])
    return Z


def division_matrix(division: Division) -> Floats:
    """The splits read backwards, as merges."""
    return _name_clusters(division.pairs[::-1].copy(), division.diameters[::-1].copy())


def linkage_matrix(pairs: Ints, heights: Floats) -> Floats:
    """Merge, from the lowest height up, the clusters that hold each pair of points."""
    order = np.argsort(heights, kind="stable")
    return _name_clusters(pairs[order], heights[order])


def _name_clusters(pairs: Ints, heights: Floats) -> Floats:
    Z = np.empty((len(heights), 4))
    Z[:, 2] = heights
    _join(pairs, np.arange(2 * len(Z) + 1), Z)
    return Z


@kernel
def _join(pairs: Ints, parent: Ints, Z: Floats) -> None:
    n = len(Z) + 1
    for merge in range(n - 1):
        a, b = find_root(parent, pairs[merge, 0]), find_root(parent, pairs[merge, 1])
        parent[a] = parent[b] = n + merge
        Z[merge, 0], Z[merge, 1] = min(a, b), max(a, b)
        Z[merge, 3] = (1 if a < n else Z[a - n, 3]) + (1 if b < n else Z[b - n, 3])


def lay_out(children: Ints) -> tuple[Ints, Ints]:
    """Each node's number of leaves, and where they start in the order of the leaves."""
    sizes, starts = (
        np.ones(2 * len(children) + 1, np.intp),
        np.zeros(2 * len(children) + 1, np.intp),
    )
    _lay_out(children, sizes, starts)
    return sizes, starts


@kernel
def _lay_out(children: Ints, sizes: Ints, starts: Ints) -> None:
    n = len(children) + 1
    for merge in range(n - 1):
        sizes[n + merge] = sizes[children[merge, 0]] + sizes[children[merge, 1]]
    for merge in range(n - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        starts[left], starts[right] = starts[n + merge], starts[n + merge] + sizes[left]
