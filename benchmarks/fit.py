"""A whole classic fit against a k-means loop, a matrix product and SciPy's linkage.

Both sides make 200 partitions with the same ks, starts and iteration limit. Each of the peer's
three steps is timed at its best thread setting, its loop also with a process on each core, and its
product is the quicker of a sparse and a dense one. Exits with 1 if a target is missed.
"""

import sys

import numpy as np

import eac_widgets as ew
from benchmarks import plain
from benchmarks.timing import at_best_spread, at_best_threads, median_seconds, print_table, seconds

DATA = {
    "circles, 600 × 2": (ew.make_dataset("circles", 600)[0], 40, 15),
    "moons, 5,000 × 2": (ew.make_dataset("moons", 5000, noise=0.05)[0], 10, 10),
    "digits, 1,797 × 64": (ew.make_dataset("digits")[0], 5, 3),
}


def mean_inertia(X, partitions):
    def inertia(labels):
        sizes = np.maximum(np.bincount(labels), 1)
        means = np.column_stack([np.bincount(labels, column) / sizes for column in X.T])
        return np.square(X - means[labels]).sum()

    return np.mean([inertia(labels) for labels in partitions.T])


def least(work):
    return min(seconds(work) for _ in range(2))


def best(work):
    return at_best_threads(lambda: least(work))


def compare(X, loop, settings):
    def fit(seed):
        return ew.EAC(recipe="classic", random_state=seed, **settings).fit(X)

    ours, model = median_seconds(fit, 9), fit(0)
    ks = model.result_.plan.ensemble.draw(200)[0]
    partitions = loop(X, ks, 0)
    C = plain.coassociation(partitions)
    theirs = (
        at_best_spread(lambda count: least(lambda: loop(X, ks, 0, processes=count)))
        + min(best(lambda d=dense: plain.coassociation(partitions, d)) for dense in (False, True))
        + seconds(lambda: plain.tree(C))
    )
    reference = plain.sklearn_partitions(X, ks, 0, **settings)
    return ours, theirs, mean_inertia(X, model.partitions_) / mean_inertia(X, reference)


def main():
    import faiss  # noqa: F401  Loaded first, so that its threads are among those limited.

    peers = {
        "scikit-learn": (plain.sklearn_partitions, {}),
        "faiss": (plain.faiss_partitions, {"init": "random", "max_iter": 10}),
    }
    rows, missed = [], False
    for name, (X, *targets) in DATA.items():
        for (peer, (loop, settings)), target in zip(peers.items(), targets, strict=True):
            ours, theirs, inertia = compare(X, loop, settings)
            missed |= theirs / ours < target or inertia > 1.02
            times = f"{1e3 * ours:.1f}", f"{1e3 * theirs:.0f}"
            rows.append(
                [name, peer, *times, f"{theirs / ours:.1f}×", f"{target}×", f"{inertia:.3f}"]
            )
    header = ["data", "peer", "ours, ms", "peer, ms", "ratio", "target", "inertia ÷ scikit-learn's"]
    print_table(header, rows)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
