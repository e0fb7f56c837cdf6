"""AGNES against SciPy and scikit-learn, and DIANA against R's ``cluster::diana``.

Run ``python -m benchmarks.hierarchy [agnes] [diana] [--sizes 2000 10000] [--features 2 64]``.
It exits with 1 if a target is missed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering

import eac_widgets as ew
from benchmarks.timing import print_table, seconds
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES

IN_SKLEARN = ("single", "complete", "average", "ward")
WITHOUT_A_MATRIX = ("single", "centroid", "ward")
R_PROGRAM = """
x <- as.matrix(read.table(commandArgs(TRUE)[1]))
library(cluster)
took <- system.time(tree <- diana(x, keep.diss = FALSE, keep.data = FALSE))[["elapsed"]]
cat(format(c(took, sort(tree$height)), digits = 15))
"""


def make_points(n, n_features):
    """Ten overlapping groups, without ties, so that every program must find the same tree."""
    rng = np.random.default_rng([n, n_features])
    return rng.normal(size=(10, n_features))[rng.integers(10, size=n)] * 2 + rng.normal(
        size=(n, n_features)
    )


def best_of(repeats, work):
    """The least time that ``work`` takes, and what it returns."""
    results = []
    return min(seconds(lambda: results.append(work())) for _ in range(repeats)), results[0]


def scipy_tree(X, linkage):
    if linkage == "mean-squared":
        return scipy_linkage(pdist(X, "sqeuclidean"), "average")
    return scipy_linkage(X, linkage)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare_agnes(X, linkage):
    """A row of the table, and whether it meets the targets. Neither peer uses threads."""
    ew.agnes(X[:50], linkage)
    repeats = 3 if len(X) < 5000 else 1
    ours, Z = best_of(repeats, lambda: ew.agnes(X, linkage))
    peers = {}
    peers["SciPy"], expected = best_of(repeats, lambda: scipy_tree(X, linkage))
    np.testing.assert_allclose(Z, expected, rtol=1e-8)
    if linkage in IN_SKLEARN:
        peers["scikit-learn"], _ = best_of(
            repeats, lambda: AgglomerativeClustering(linkage=linkage).fit(X)
        )
    peer, peak = min(peers, key=peers.get), peak_bytes(lambda: ew.agnes(X, linkage))
    lean = linkage not in WITHOUT_A_MATRIX or peak < 10 * X.nbytes + 1000 * len(X)
    times = f"{ours * 1e3:,.0f}", f"{peers[peer] * 1e3:,.0f} ({peer})", f"{peers[peer] / ours:.1f}×"
    return [linkage, *times, f"{peak / 1e6:,.1f}"], ours <= peers[peer] and lean


def compare_diana(X):
    ew.diana(X[:50])
    ours, Z = best_of(3, lambda: ew.diana(X))
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder) / "points.txt", X)
        output = subprocess.check_output(["Rscript", "-e", R_PROGRAM, path], text=True)
    theirs, *heights = map(float, output.split())
    np.testing.assert_allclose(Z[:, 2], heights, rtol=1e-8)
    return [
        f"{ours * 1e3:,.0f}",
        f"{theirs * 1e3:,.0f}",
        f"{theirs / ours:.0f}×",
    ], theirs >= 10 * ours


def report(header, results):
    """Print (data, (row, met)) results, and return whether all met their target."""
    rows = [
        [f"{len(X):,} × {X.shape[1]}", *row, "yes" if met else "NO"] for X, (row, met) in results
    ]
    print_table(["data", *header, "target met"], rows)
    return all(met for _, (_, met) in results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["agnes", "diana"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 10_000])
    parser.add_argument("--features", nargs="+", type=int, default=[2, 64])
    options = parser.parse_args()
    met = True
    if "agnes" in options.parts:
        sets = [make_points(n, d) for n in options.sizes for d in options.features]
        results = [(X, compare_agnes(X, linkage)) for X in sets for linkage in CLUSTER_DISTANCES]
        met &= report(["linkage", "ours, ms", "faster peer, ms", "ratio", "our peak, MB"], results)
    if "diana" in options.parts:
        if not shutil.which("Rscript"):
            sys.exit("DIANA's peer needs R with its cluster package (Debian: r-cran-cluster).")
        sets = [make_points(2000, d) for d in options.features]
        met &= report(["diana, ms", "R, ms", "ratio"], [(X, compare_diana(X)) for X in sets])
    sys.exit(not met)


if __name__ == "__main__":
    main()
