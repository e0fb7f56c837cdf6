"""``EAC()`` on wide data against a neighbour graph and Leiden: ``python -m benchmarks.wide``.

The data is 20 blobs with rows of unit length, like embeddings of texts. The peer runs at its best
thread setting. Exits with 1 if ours is slower, or has a lower ARI.
"""

import argparse
import sys

from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import eac_widgets as ew
from benchmarks.peers import leiden
from benchmarks.timing import at_best_threads, median_seconds, print_table

SHAPES = ["5000x50", "5000x384", "15000x384"]
ARI_SLACK = 0.005


def compare(n, n_features):
    """A row of the table, and whether it meets the target."""
    X, y = make_blobs(n, n_features, centers=20, random_state=0)
    X = normalize(X)

    def fit(seed):
        return ew.EAC(random_state=seed).fit_predict(X)

    ours = median_seconds(fit, 3)
    theirs = at_best_threads(lambda: median_seconds(lambda seed: leiden(X, seed), 3))
    our_ari, their_ari = (adjusted_rand_score(y, labels) for labels in (fit(0), leiden(X, 0)))
    times = f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"
    row = [f"{n:,} × {n_features}", *times, f"{our_ari:.3f}", f"{their_ari:.3f}"]
    return row, ours <= theirs and our_ari >= their_ari - ARI_SLACK


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=SHAPES, metavar="ROWSxFEATURES")
    results = [compare(*map(int, shape.split("x"))) for shape in parser.parse_args().shapes]
    header = ["data", "ours, s", "Leiden, s", "share (target 1, aim 0.5)", "our ARI", "its ARI"]
    print_table(header, [row for row, _ in results])
    sys.exit(not all(met for _, met in results))


if __name__ == "__main__":
    main()
