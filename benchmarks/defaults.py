"""The default recipe beside the best general-purpose clusterers.

python -m benchmarks.defaults battery FOLDER [--each-set]   Gagolewski's suite, in its layout
python -m benchmarks.defaults ablation FOLDER               the same, with each part taken out
python -m benchmarks.defaults plain [--seeds 20]            cases that anyone can see
python -m benchmarks.defaults tables                        iris, digits and wine, with k-means
python -m benchmarks.defaults speed
"""

import argparse
import warnings
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn import datasets
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

from benchmarks import plain as scripted
from benchmarks.plain_cases import CASES
from benchmarks.timing import at_best_threads, median_seconds, print_table
from eac_widgets import EAC
from eac_widgets._kernels.neighbours import pieces
from eac_widgets._kernels.votes import links
from eac_widgets.core import partitions as ensemble
from eac_widgets.core import pipeline as stages
from eac_widgets.core.cut import TiedCutWarning
from eac_widgets.core.options import Options

SEEDS = (0, 1, 2)
MOST_ROWS = 2500


def read_suite(folder):
    """{(battery, name): (X, labellings)}. Label 0 is noise."""
    suite = {}
    for path in sorted(Path(folder).glob("*/*.data.gz")):
        name, X = path.name.removesuffix(".data.gz"), np.loadtxt(path, ndmin=2)
        rows = np.arange(len(X))
        if len(X) > MOST_ROWS:
            rows = np.sort(np.random.default_rng(0).choice(len(X), MOST_ROWS, replace=False))
        files = sorted(path.parent.glob(f"{name}.labels*.gz"))
        suite[path.parent.name, name] = X[rows], [np.loadtxt(f, int)[rows] for f in files]
    if not suite:
        raise SystemExit(f"No BATTERY/NAME.data.gz under {folder}.")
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
        runs = stages.pipeline_for_data(X)  # As EAC.fit, but each k reuses the votes.

        def labels(k):
            return runs.run(Options(k, random_state=seed, **options)).labels

        return best_ari(labellings, labels), best_ari(labellings, lambda _: labels(None))

    return np.mean([scores(seed) for seed in SEEDS], axis=0)


def score_all(X, labellings):
    from genieclust import Genie
    from lumbermark import Lumbermark

    def seeded(make):
        return np.mean(
            [best_ari(labellings, lambda k, s=s: make(k, s).fit_predict(X)) for s in SEEDS]
        )

    given, found = score_ours(X, labellings)
    dense = HDBSCAN(copy=True).fit_predict(X)
    return {
        "EAC(k)": given,
        "Lumbermark(k)": best_ari(labellings, lambda k: Lumbermark(n_clusters=k).fit_predict(X)),
        "Genie(k)": best_ari(labellings, lambda k: Genie(n_clusters=k).fit_predict(X)),
        "mixture(k)": seeded(lambda k, s: GaussianMixture(k, n_init=3, random_state=s)),
        "k-means(k)": seeded(lambda k, s: KMeans(k, n_init=10, random_state=s)),
        "EAC()": found,
        "HDBSCAN()": best_ari(labellings, lambda _: dense),
    }


def battery(arguments):
    suite = read_suite(arguments.folder)
    scores = pd.DataFrame({key: score_all(*data) for key, data in suite.items()}).T
    rows = [("/".join(key), row) for key, row in scores.iterrows() if arguments.each_set]
    rows += [(f"{name} ({len(part)})", part.mean()) for name, part in scores.groupby(level=0)]
    rows.append((f"all ({len(scores)})", scores.mean()))
    print_table(["mean ARI", *scores], [[name, *map("{:.3f}".format, row)] for name, row in rows])


def _unchanged(labels, *_):
    return labels


def _plain_average(graph, progress):
    return hierarchy.average(squareform(1 - graph.toarray().astype(float), checks=False))


ABLATIONS = {
    "nothing": (nullcontext(), {}),
    "splitting at gaps": (patch.object(ensemble, "split_into_pieces", _unchanged), {}),
    "fitting m to the data (m from 4 to 16)": (
        patch.object(pieces, "_m_range", lambda *_: (4, 16)),
        {},
    ),
    "plain blobs": (patch.object(ensemble, "find_blobs", lambda _: None), {}),
    "random starts (k-means++)": (nullcontext(), {"init": "k-means++"}),
    "the power 1.5": (patch.object(links, "SHARPNESS", 1.0), {}),
    "that and weighting by volume": (patch.object(stages, "link_by_volume", _plain_average), {}),
    "settling borders": (patch.object(borders, "settle", _unchanged), {}),
    "flat borders": (patch.object(borders, "flatten", _unchanged), {}),
    "the robust linkage (average)": (nullcontext(), {"linkage": "average"}),
    "that and contrast (average, log-lifetime)": (nullcontext(), {"k_rule": "log-lifetime"}),
    "everything (the classic recipe)": (nullcontext(), {"recipe": "classic"}),
}


def ablation(arguments):
    suite, rows = read_suite(arguments.folder), []
    for name, (change, options) in ABLATIONS.items():
        with change:
            scores = np.mean([score_ours(*data, **options) for data in suite.values()], axis=0)
        rows.append([name, *map("{:.3f}".format, scores)])
    print_table(["taken out", "k given", "k found"], rows)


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


def tables(_):
    rows = []
    for name in ("iris", "digits", "wine"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        X, k = scale(X) if name == "wine" else X, y.max() + 1
        rows.append([name + ", standardised" * (name == "wine")])
        for model in (EAC(k), KMeans(k, n_init=10)):
            fits = (model.set_params(random_state=seed).fit(X) for seed in range(20))
            scores = [adjusted_rand_score(y, fit.labels_) for fit in fits]
            rows[-1].append(f"{np.mean(scores):.3f} ({min(scores):.3f})")
    print_table(["mean ARI (lowest) of 20 seeds", "EAC(k)", "k-means"], rows)


def speed(_):
    def script(X, seed):
        partitions = scripted.sklearn_partitions(X, scripted.draw_ks(len(X), seed), seed)
        return scripted.tree(scripted.coassociation(partitions))

    rows = []
    for n in (600, 2500):
        X = datasets.make_moons(n, noise=0.1, random_state=0)[0]
        ours = median_seconds(lambda seed, X=X: EAC(random_state=seed).fit(X), 9)
        runs = stages.pipeline_for_data(X)
        new_k = median_seconds(lambda i, runs=runs: runs.run(Options(2 + i, random_state=0)), 9)
        theirs = at_best_threads(lambda X=X: median_seconds(partial(script, X), 3))
        times = [f"{1000 * time:,.1f}" for time in (ours, new_k, theirs)]
        rows.append([f"{n:,} × 2", *times, f"{theirs / ours:.1f}×"])
    print_table(["moons", "EAC(), ms", "a new k, ms", "classic on scikit-learn, ms", "ratio"], rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = {part.__name__: part for part in (battery, ablation, plain, tables, speed)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", nargs="?", default=".")
    parser.add_argument("--each-set", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", TiedCutWarning)
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
