"""The classic experiment against a scikit-learn loop, and a diagnosis against a fit.

The peer only makes the experiment's 100 ensembles. All 100 are run, on one thread, on all, or in a
process on each core, whichever is quickest in a trial. Exits with 1 if a target is missed.
"""

import os
import sys

from threadpoolctl import threadpool_limits

import eac_widgets as ew
from benchmarks import plain
from benchmarks.timing import median_seconds, print_table, seconds

FAILURES = {
    "average linkage on circles": ("circles", {}, {"n_clusters": 2, "linkage": "average"}),
    "single linkage on a bridge": ("bridge", {}, {"n_clusters": 2}),
    "single linkage with outliers": ("moons", {"outliers": 0.05}, {"n_clusters": 2}),
}


def peer_seconds(X):
    def ensembles(count, threads, processes):
        loop = (
            plain.sklearn_partitions(X, plain.draw_ks(600, i), i, processes=processes)
            for i in range(count)
        )
        with threadpool_limits(threads):
            return seconds(lambda: list(loop))

    cores = os.cpu_count()
    ensembles(1, 1, cores)  # Starts the processes.
    settings = {(1, 1), (cores, 1), (1, cores)}
    return ensembles(100, *min(settings, key=lambda setting: ensembles(2, *setting)))


def diagnosis_row(name, dataset, data, settings):
    X, y = ew.make_dataset(dataset, **data)
    model = ew.EAC(recipe="classic", random_state=0, **settings)
    fit = median_seconds(lambda _: model.fit(X), 21)
    diagnosis = median_seconds(lambda _: ew.diagnose(model, y))
    return [name, round(1e3 * diagnosis), round(diagnosis / fit), 50]


def main():
    ours = median_seconds(lambda seed: ew.compare(random_state=seed, progress=False).table, 3)
    theirs = peer_seconds(ew.make_dataset("circles")[0])
    row = ["the classic experiment", f"{ours:.2f}", f"{theirs:.1f}", f"{theirs / ours:.0f}×", "25×"]
    print_table(["", "ours, s", "100 scikit-learn ensembles, s", "ratio", "target"], [row])
    rows = [diagnosis_row(name, *failure) for name, failure in FAILURES.items()]
    print_table(["diagnosis of", "ms", "in fits", "at most"], rows)
    sys.exit(int(theirs < 25 * ours or any(fits > most for *_, fits, most in rows)))


if __name__ == "__main__":
    main()
