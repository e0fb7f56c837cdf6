"""Large and sparse data, and Ctrl-C: ``python -m benchmarks.scale``."""

import os
import signal
import threading
import time

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import eac_widgets as ew
from benchmarks.isolated import in_fresh_process
from benchmarks.timing import at_best_threads, median_seconds, print_table


def moons(n):
    return make_moons(n, noise=0.05, random_state=0)


def blobs(n):
    return make_blobs(n, 50, centers=10, random_state=0)


def documents(n, n_words=20_000, length=150):
    """Word counts scaled to unit length. Half of each row's words are from one of 10 topics."""
    random = np.random.default_rng(0)
    topics = random.integers(0, 10, n)
    ranks = (n_words ** random.random((n, length))).astype(int)  # Zipf's law.
    words = (ranks + (random.random((n, length)) < 0.5) * 1500 * (topics[:, None] + 1)) % n_words
    cells = np.repeat(np.arange(n), length), words.ravel()
    return normalize(sparse.csr_array((np.ones(words.size), cells), (n, n_words))), topics


def time_eac(make, n, give_k):
    X, y = make(n)
    model = ew.EAC(len(np.unique(y)) if give_k else None, random_state=0)
    return median_seconds(lambda _: model.fit(X), 1 + 2 * (make is moons)), adjusted_rand_score(
        y, model.labels_
    )


def time_lumbermark(n):
    from lumbermark import Lumbermark

    (X, y), models = moons(n), []

    def fit(_):
        models[:] = [Lumbermark(n_clusters=2)]  # A fitted one would reuse its spanning tree.
        models[0].fit(X)

    elapsed = at_best_threads(lambda: median_seconds(fit, 1))
    return elapsed, adjusted_rand_score(y, models[0].labels_)


def time_lumbermark_on_representatives(n):
    """Every other row takes the label of the nearest, as with us. Choosing them is not timed."""
    from lumbermark import Lumbermark

    (X, y), labels = moons(n), np.empty(n, np.intp)
    points = X[ew.EAC(1, n_partitions=1, recipe="classic").fit(X).result_.leaf_rows]

    def fit(_):
        nearest = KDTree(points).query(X, workers=-1)[1]
        labels[:] = Lumbermark(n_clusters=2).fit_predict(points)[nearest]

    return at_best_threads(lambda: median_seconds(fit, 3)), adjusted_rand_score(y, labels)


def sizes():
    runs = [
        ("moons, 1,000,000 × 2", "Lumbermark(2)", time_lumbermark, 1_000_000),
        (
            "moons, 1,000,000 × 2",
            "Lumbermark(2) on our representatives",
            time_lumbermark_on_representatives,
            1_000_000,
        ),
        ("moons, 1,000,000 × 2", "EAC(2)", time_eac, moons, 1_000_000, True),
        ("moons, 1,000,000 × 2", "EAC()", time_eac, moons, 1_000_000, False),
        ("moons, 100,000 × 2", "EAC(2)", time_eac, moons, 100_000, True),
        ("moons, 20,000 × 2 (exact)", "EAC(2)", time_eac, moons, 20_000, True),
        ("blobs, 100,000 × 50", "EAC(10)", time_eac, blobs, 100_000, True),
        ("sparse, 5,000 × 20,000", "EAC(10)", time_eac, documents, 5000, True),
    ]
    rows, times = [], []
    for data, method, *task in runs:
        (elapsed, score), memory = in_fresh_process(*task)
        times.append(elapsed)
        rows.append([data, method, f"{elapsed:.2f}", f"{score:.3f}", f"{memory:,.0f}"])
    print_table(["data", "method", "seconds", "ARI", "peak MB of the process"], rows)
    on_all, on_representatives, ours, _, ours_on_a_tenth = times[:5]
    print(f"EAC(2) takes {ours / on_all:.2f} of Lumbermark's time on all rows (target 1, aim 0.5),")
    print(f"and {ours / on_representatives:.2f} of its time on the same representatives.")
    print(f"Ten times the rows take {ours / ours_on_a_tenth:.1f} times as long (at most 10).\n")


def seconds_to_stop(model, X, after):
    """From a SIGINT sent ``after`` seconds into a fit to its KeyboardInterrupt."""
    timer = threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT))
    start = time.perf_counter()
    timer.start()
    try:
        model.fit(X)
        timer.cancel()
    except KeyboardInterrupt:
        return time.perf_counter() - start - after
    return np.nan


def interrupts():
    long, (X, _), rows = {"n_partitions": 2000}, blobs(20_000), []
    for name, model, data in (
        ("20,000 × 50", ew.EAC(**long), X),
        ("20,000 × 50, base_estimator", ew.EAC(base_estimator=KMeans(n_init=1), **long), X),
        ("sparse, 5,000 × 20,000", ew.EAC(**long), documents(5000)[0]),
        ("500,000 × 50", ew.EAC(**long), blobs(500_000)[0]),
    ):
        delays = [seconds_to_stop(model, data, after) for after in (0.3, 1.5)]
        rows.append([name, f"{np.max(delays):.2f}"])
    print_table(["long fit", "seconds from Ctrl-C to its end (target about 1)"], rows)


if __name__ == "__main__":
    sizes()
    interrupts()
