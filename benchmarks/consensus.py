"""Speed of ``consensus`` and ``stability``: ``python -m benchmarks.consensus DATA_FOLDER``."""

import argparse
import warnings

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

import eac_widgets as ew
from benchmarks.isolated import in_fresh_process
from benchmarks.pools import load_pool
from benchmarks.timing import at_best_threads, median_seconds, print_table, seconds


def time_ours(partitions, k, weighting):
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    settings = {"linkage": "average", "weighting": weighting}
    return median_seconds(lambda _: ew.consensus(partitions, k, **settings), 3)


def time_matrix_product(partitions, k):
    def work():
        members = np.hstack([column[:, None] == np.unique(column) for column in partitions.T])
        members = members.astype(np.float32)
        distances = squareform(members @ members.T, checks=False)
        distances = 1 - distances / partitions.shape[1]
        hierarchy.fcluster(hierarchy.linkage(distances, "average"), k, "maxclust")

    return at_best_threads(lambda: seconds(work))


def without_duplicates(partitions):
    """While two rows are equal, the later takes one of its labels from a random row."""
    partitions, random = partitions.copy(), np.random.default_rng(0)
    n, count = partitions.shape
    while True:
        copies = np.setdiff1d(np.arange(n), np.unique(partitions, axis=0, return_index=True)[1])
        if not len(copies):
            return partitions
        columns = random.integers(count, size=len(copies))
        partitions[copies, columns] = partitions[random.integers(n, size=len(copies)), columns]


def large_pool(folder, n_rows):
    members, truth = load_pool(folder, "LR")
    partitions = members[:n_rows, np.random.default_rng(0).choice(100, 10, replace=False)]
    for ensemble in partitions, without_duplicates(partitions):
        compare(ensemble, len(set(truth)))


def compare(partitions, k):
    peer, peer_memory = in_fresh_process(time_matrix_product, partitions, k)
    rows = [["NumPy and SciPy", f"{peer:.2f}", "", f"{peer_memory:,.0f}", ""]]
    for weighting in None, "local":
        ours, memory = in_fresh_process(time_ours, partitions, k, weighting)
        cells = (
            f"{ours:.2f}",
            f"{peer / ours:.1f}×",
            f"{memory:,.0f}",
            f"{memory / peer_memory:.2f}",
        )
        rows.append([f"consensus, weighting={weighting!r}", *cells])
    n, distinct = len(partitions), len(np.unique(partitions, axis=0))
    print(f"Average linkage on 10 partitions of {n:,} rows, {distinct:,} of them distinct\n")
    print_table(["", "seconds", "speed-up (target 5×)", "peak MB", "share (target 0.5)"], rows)


def monti():
    from consensusclustering import ConsensusClustering

    X, _ = make_blobs(600, centers=4, random_state=0)
    peer = ConsensusClustering(KMeans(n_init=1), 2, 10, n_resamples=100, resample_frac=0.8, rng=0)
    # Its loops are in Python, so its best setting is a process on each core.
    theirs = median_seconds(lambda _: peer.fit(X, n_jobs=-1), 1)
    rows = [["consensusclustering, all cores", f"{theirs:.2f}", ""]]
    for name, count in ("the same work", 0), ("with its 10 reference sets", 10):
        ours = median_seconds(lambda r, n=count: ew.stability(X, n_references=n, random_state=r), 3)
        rows.append([f"stability, {name}", f"{ours:.2f}", f"{theirs / ours:.0f}×"])
    print("Monti's analysis of 600 points, k from 2 to 10, 100 resamples of 80% each\n")
    print_table(["", "seconds", "speed-up (target 50× on the same work)"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds pools/")
    parser.add_argument("--rows", type=int, help="of the pool; default: all")
    arguments = parser.parse_args()
    large_pool(arguments.folder, arguments.rows)
    monti()
