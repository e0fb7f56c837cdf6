"""Compiling every kernel ahead of its first use, by running it on a few rows.

numba compiles a kernel for each set of types that it is called with, so each is run on every kind
of points, votes or distances that can reach it.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np
from scipy import sparse

from eac_widgets._kernels.disk_cache import writable_folder
from eac_widgets._kernels.distance_source import DistanceSource, gather_similarities
from eac_widgets._kernels.kmeans.discriminants import refine_by_discriminants
from eac_widgets._kernels.kmeans.runs import Subset, kmeans_runs
from eac_widgets._kernels.linkage.divisive import SPLINTER_RULES, divide
from eac_widgets._kernels.linkage.greedy import Graph, merge_greedily
from eac_widgets._kernels.linkage.point_sources import points_source, table_source
from eac_widgets._kernels.linkage.trees import link
from eac_widgets._kernels.neighbours.nearest_point import nearest_points
from eac_widgets._kernels.votes.counted import counted_votes, tally_pairs
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._kernels.votes.links import links_of
from eac_widgets._kernels.votes.listed import pairs_joined
from eac_widgets._kernels.votes.matching import strongest_leaves
from eac_widgets._support.arrays import Floats, Matrix
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.gaps import neighbour_graph
from eac_widgets.core.partitions import INITS
from eac_widgets.core.tree import Tree
from eac_widgets.core.weighting import list_votes
from eac_widgets.hierarchy.algorithms import agnes
from eac_widgets.hierarchy.coefficients import cophenetic_correlation

Step = Callable[[], object]


def compile_kernels(progress: Progress = no_progress) -> None:
    """Compile those that are not on disk, starting with what the first picture needs."""
    steps = list(_steps())
    for done, step in enumerate(steps):
        progress("Compiling", done / len(steps))
        step()
    progress("Compiling", 1.0)


@contextmanager
def compiling_in_background() -> Iterator[None]:
    """Meanwhile, compile in a process of the lowest priority. What it has finished stays."""
    if writable_folder() is None:
        yield
        return
    # In a group of its own it is spared a Ctrl-C, after which JupyterLab may well carry on.
    command = [sys.executable, "-P", "-m", __name__]
    if sys.platform == "win32":
        flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, creationflags=flags)
    else:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0)
        with suppress(OSError):  # A sandbox may forbid it.
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    reaper = threading.Thread(target=process.wait, daemon=True)
    reaper.start()
    try:
        yield
    finally:
        process.terminate()
        reaper.join()


def _steps() -> Iterator[Step]:
    random = np.random.default_rng(0)
    plane, wide = random.random((300, 2)), random.random((20, 50))
    # Votes take two bytes from 256 partitions on.
    few, many = (random.integers(0, 3, (20, count), np.int16) for count in (5, 256))
    narrow, broad = (counted_votes(partitions, 1, no_progress) for partitions in (few, many))
    listed = list_votes(few)

    yield partial(_run_kmeans, plane)
    yield from _on_votes(narrow)
    yield partial(pairs_joined, few)
    yield lambda: neighbour_graph(plane).islands()
    yield partial(refine_by_discriminants, wide, few.T.copy(), 1)
    yield _merge_greedily
    yield partial(_run_kmeans, wide)
    yield partial(neighbour_graph, wide)
    yield partial(_find_nearest, plane)
    yield partial(list_votes, few, weighting="local")
    yield partial(strongest_leaves, listed, few, np.arange(len(few)))
    yield from _on_votes(listed)
    yield from _on_votes(broad)
    # Rows that a partition leaves out take other paths.
    gapped = [np.where(labels > 0, labels, LEFT_OUT) for labels in (few, many)]
    yield from (partial(link, counted_votes(each, 1, no_progress), "single") for each in gapped)
    yield partial(links_of, list_votes(gapped[0]), 1.0)
    for together, held in (narrow, narrow), (broad, narrow), (broad, broad):
        yield partial(tally_pairs, together.together, held.together, broad.total)

    table = np.abs(plane[:20, :1] - plane[:20, 0])
    for X, metric in (plane, "euclidean"), (table, "precomputed"):
        yield partial(_agglomerate, X, metric)
    yield partial(agnes, plane, "ward")
    yield partial(agnes, wide)
    for source in points_source(plane), table_source(table):
        yield from (partial(divide, source, rule) for rule in SPLINTER_RULES)

    yield partial(_run_kmeans, sparse.csr_array(wide))
    # A far row calls for double precision.
    far_plane, far_wide = (np.vstack([X, 1e9 * X[:1]]) for X in (plane, wide))
    yield partial(_run_kmeans, far_wide)
    yield partial(neighbour_graph, far_wide)
    yield partial(_find_nearest, far_plane)
    yield from (partial(link, votes, "diana") for votes in (narrow, broad, listed))


def _on_votes(votes: DistanceSource) -> Iterator[Step]:
    rows = np.arange(2)
    yield lambda: Tree(link(votes, "single"))
    yield partial(gather_similarities, votes, 1.0, rows, rows, np.empty((2, 2)))
    yield partial(links_of, votes, 1.0)
    yield partial(link, votes, "average")


def _run_kmeans(X: Matrix) -> None:
    n = X.shape[0]
    for init in INITS:
        runs = kmeans_runs(X, init, 1, n_centres=n)
        runs.run(Subset(), np.array([2]), np.zeros(1, np.uint64), np.empty((1, n), np.int16))


def _merge_greedily() -> None:
    links, ones = sparse.csr_array(1 - np.eye(2)), np.ones(2)
    merge_greedily(Graph(links, ones, links, ones), 0.0, 1.0, 1, no_progress)


def _find_nearest(X: Floats) -> None:
    for points in X, X[-10:]:  # Among many points there is a search, and a few are all tried.
        nearest_points(points, X)


def _agglomerate(X: Floats, metric: str) -> None:
    for linkage in "single", "average":
        cophenetic_correlation(agnes(X, linkage, metric), X, metric)


if __name__ == "__main__":
    compile_kernels()
