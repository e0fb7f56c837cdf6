"""The default recipe beside the best general-purpose clusterers.

python -m benchmarks.defaults accuracy FOLDER… [--each-set] [--without-peers]
python -m benchmarks.defaults ablation FOLDER…     the same, with each part taken out
python -m benchmarks.defaults plain [--seeds 20]   cases that anyone can see
python -m benchmarks.defaults clouds [--seeds 20]  data with no clusters
python -m benchmarks.defaults speed

A folder holds Gagolewski's suite in its own layout, or NAME.npz files with X and y.
"""

import argparse
import warnings
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from benchmarks import peers
from benchmarks import plain as scripted
from benchmarks.plain_cases import CASES, CLOUDS
from benchmarks.timing import at_best_spread, median_seconds, print_table
from eac_widgets import EAC
from eac_widgets.core.options import Options
from eac_widgets.recipes.auto import contrast, robust, strength, two_scales
from eac_widgets.recipes.planning import pipeline_for_data

SEEDS = (0, 1, 2)
MOST_ROWS = 2500


def read_suite(folder):
    """{name: (X, labellings)}. Label 0 is noise."""
    suite = {}
    for path in sorted(Path(folder).glob("*/*.data.gz")):
        name, X = path.name.removesuffix(".data.gz"), np.loadtxt(path, ndmin=2)
        rows = np.arange(len(X))
        if len(X) > MOST_ROWS:
            rows = np.sort(np.random.default_rng(0).choice(len(X), MOST_ROWS, replace=False))
        files = sorted(path.parent.glob(f"{name}.labels*.gz"))
        suite[f"{path.parent.name}/{name}"] = X[rows], [np.loadtxt(f, int)[rows] for f in files]
    for path in sorted(Path(folder).glob("*.npz")):
        with np.load(path) as arrays:
            classes = np.unique(arrays["y"], return_inverse=True)[1]
            suite[path.stem] = arrays["X"].astype(float), [classes + 1]
    if not suite:
        raise SystemExit(f"No BATTERY/NAME.data.gz or NAME.npz under {folder}.")
    return suite


def best_ari(labellings, labels_for):
    """The best ARI over a set's labellings, without noise rows. ``labels_for`` is told k."""
    return max(
        adjusted_rand_score(y[y > 0], labels_for(len(np.unique(y[y > 0])))[y > 0])
        for y in labellings
    )


def score_ours(X, labellings, **options):
    """The mean ARI over the seeds with k given, and with k found."""

    def scores(seed):
        runs = pipeline_for_data(X)  # As EAC.fit, but each k reuses the votes.

        def labels(k):
            return runs.run(Options(k, random_state=seed, **options)).labels

        return best_ari(labellings, labels), best_ari(labellings, lambda _: labels(None))

    return np.mean([scores(seed) for seed in SEEDS], axis=0)


def score_peers(X, labellings):
    """With one seed. A peer's noise counts as one more cluster."""
    given = {name: partial(peer, X, seed=0) for name, peer in peers.GIVEN_K.items()}
    scores = {name: best_ari(labellings, peer) for name, peer in given.items()}
    for name, peer in peers.FINDING_K.items():
        labels = peer(X, 0)
        scores[name] = best_ari(labellings, lambda _, labels=labels: labels)
    return scores


def accuracy(arguments):
    def scores(X, labellings):
        ours = dict(zip(["EAC(k)", "EAC()"], score_ours(X, labellings), strict=True))
        return ours if arguments.without_peers else ours | score_peers(X, labellings)

    means = {}
    for folder in arguments.folders:
        table = pd.DataFrame({name: scores(*data) for name, data in read_suite(folder).items()})
        means[f"{Path(folder).name} ({table.shape[1]})"] = table.mean(axis=1)
        if arguments.each_set:
            print_scores("ARI", table.T)
    print_scores("mean ARI", pd.DataFrame(means))


def print_scores(title, table):
    rows = [[name, *map("{:.3f}".format, row)] for name, row in table.iterrows()]
    print_table([title, *table], rows)


ABLATIONS = {
    "nothing": (nullcontext(), {}),
    "splitting at gaps": (nullcontext(), {"split_at_gaps": False}),
    "random starts (k-means++)": (nullcontext(), {"init": "k-means++"}),
    "coarse partitions": (patch.multiple(two_scales, FEWEST_COARSE=0, MOST_COARSE=0), {}),
    "fitting their share (0.15 for all data)": (
        patch.multiple(two_scales, FEWEST_COARSE=0.15, MOST_COARSE=0.15),
        {},
    ),
    "their discriminant rounds": (patch.object(two_scales, "DISCRIMINANT_ROUNDS", 0), {}),
    "the power 1.5": (patch.object(strength, "SHARPNESS", 1.0), {}),
    "weighting by density, and valleys": (patch.object(strength, "DENSITY_POWER", 0), {}),
    "necks": (patch.object(contrast, "CHANCE_NECK", np.inf), {}),
    "measuring them against their own sides": (patch.object(contrast, "OWN_SHARE", 0), {}),
    "looking past shed rows": (patch.object(contrast, "least_size", lambda _: 1), {}),
    "the depth of splits": (patch.multiple(contrast, CHANCE_DEPTH=1, MOST_DEPTH=1), {}),
    "joining strays early": (patch.object(robust, "_STRAY_LEAK", 0), {}),
    "the robust linkage (average)": (nullcontext(), {"linkage": "average"}),
    "that and contrast (log-lifetime)": (nullcontext(), {"k_rule": "log-lifetime"}),
}


def ablation(arguments):
    columns = {}
    for folder in arguments.folders:
        suite, means = read_suite(folder).values(), {}
        for name, (change, options) in ABLATIONS.items():
            with change:
                means[name] = np.mean([score_ours(*data, **options) for data in suite], axis=0)
        for at, kind in enumerate(["given", "found"]):
            columns[f"{Path(folder).name}, k {kind}"] = {name: means[name][at] for name in means}
    print_scores("taken out", pd.DataFrame(columns))


def plain(arguments):
    def right(make, n, seed):
        X, y = make(seed, n)
        model = EAC(random_state=seed).fit(X)
        agreement = adjusted_rand_score(y[y >= 0], model.labels_[y >= 0])
        return model.n_clusters_ == y.max() + 1 and agreement > 0.9

    seeds, rows = range(arguments.seeds), []
    for name, (make, sizes) in CASES.items():
        counts = [sum(right(make, n, seed) for seed in seeds) for n in sizes]
        rows.append([name, *(", ".join(map(str, values)) for values in (sizes, counts))])
    print_table(["case", "rows", f"right of {len(seeds)} seeds"], rows)


def clouds(arguments):
    rows, shapes = [], [(30, 1), (1000, 1), (100, 2), (1000, 2), (300, 10), (100, 2000)]
    for name, make in CLOUDS.items():
        rows.append([name])
        for shape in shapes:
            draws = (make(np.random.default_rng(seed), shape) for seed in range(arguments.seeds))
            rows[-1].append(sum(EAC(n_partitions=10).fit(X).structure_ == "none" for X in draws))
    print_table([f'"none" of {arguments.seeds}', *(f"{n:,} × {d:,}" for n, d in shapes)], rows)


def speed(_):
    def script(X, processes, seed):
        ks = scripted.draw_ks(len(X), seed)
        partitions = scripted.sklearn_partitions(X, ks, seed, processes=processes)
        return scripted.tree(scripted.coassociation(partitions))

    rows = []
    for n in (600, 2500):
        X = datasets.make_moons(n, noise=0.1, random_state=0)[0]
        ours = median_seconds(lambda seed, X=X: EAC(random_state=seed).fit(X), 9)
        runs = pipeline_for_data(X)
        new_k = median_seconds(lambda i, runs=runs: runs.run(Options(2 + i, random_state=0)), 9)
        theirs = at_best_spread(lambda count, X=X: median_seconds(partial(script, X, count), 3))
        times = [f"{1000 * time:,.1f}" for time in (ours, new_k, theirs)]
        rows.append([f"{n:,} × 2", *times, f"{theirs / ours:.1f}×"])
    print_table(["moons", "EAC(), ms", "a new k, ms", "classic on scikit-learn, ms", "ratio"], rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = {part.__name__: part for part in (accuracy, ablation, plain, clouds, speed)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--without-peers", action="store_true")
    parser.add_argument("--each-set", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # Tied cuts, and the peers' notes on convergence.
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
