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
from benchmarks.timing import median_seconds, print_table, seconds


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

    return seconds(work)


def large_pool(folder):
    members, truth = load_pool(folder, "LR")
    task = members[:, np.random.default_rng(0).choice(100, 10, replace=False)], len(set(truth))
    peer, peer_memory = in_fresh_process(time_matrix_product, *task)
    rows = [["NumPy and SciPy", f"{peer:.2f}", "", f"{peer_memory:,.0f}", ""]]
    for weighting in None, "local":
        ours, memory = in_fresh_process(time_ours, *task, weighting)
        cells = (
            f"{ours:.2f}",
            f"{peer / ours:.1f}×",
            f"{memory:,.0f}",
            f"{memory / peer_memory:.2f}",
        )
        rows.append([f"consensus, weighting={weighting!r}", *cells])
    print(f"Average linkage on 10 partitions of {len(truth):,} rows\n")
    print_table(["", "seconds", "speed-up (target 5×)", "peak MB", "share (target 0.5)"], rows)


def monti():
    from consensusclustering import ConsensusClustering

    X, _ = make_blobs(600, centers=4, random_state=0)
    peer = ConsensusClustering(KMeans(n_init=1), 2, 10, n_resamples=100, resample_frac=0.8, rng=0)
    # Its loops are in Python, so its best setting is a process on each core.
    theirs = seconds(lambda: peer.fit(X, n_jobs=-1))
    rows = [["consensusclustering, all cores", f"{theirs:.2f}", ""]]
    for name, count in ("the same work", 0), ("with its 10 reference sets", 10):
        ours = median_seconds(lambda r, n=count: ew.stability(X, n_references=n, random_state=r), 3)
        rows.append([f"stability, {name}", f"{ours:.2f}", f"{theirs / ours:.0f}×"])
    print("Monti's analysis of 600 points, k from 2 to 10, 100 resamples of 80% each\n")
    print_table(["", "seconds", "speed-up (target 50× on the same work)"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds pools/")
    large_pool(parser.parse_args().folder)
    monti()
