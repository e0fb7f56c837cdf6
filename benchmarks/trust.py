"""How well confidence and ``stability`` judge: ``python -m benchmarks.trust BATTERY_FOLDER``."""

import argparse
import warnings
from collections import Counter

import numpy as np
from sklearn.metrics import roc_auc_score, silhouette_samples

import eac_widgets as ew
from benchmarks.defaults import read_suite
from benchmarks.fred_jain import misassigned
from benchmarks.timing import print_table

MODELS = {
    "EAC(k)": lambda k: ew.EAC(k),
    "EAC()": lambda k: ew.EAC(),
    "classic, average linkage, k given": lambda k: ew.EAC(k, recipe="classic", linkage="average"),
    "classic, single linkage, k given": lambda k: ew.EAC(k, recipe="classic"),
}
SEEDS = range(100, 120)
CASES = {
    "Gaussian, 100 × 2": (None, lambda s: np.random.default_rng(s).normal(size=(100, 2))),
    "Gaussian, 200 × 5": (None, lambda s: np.random.default_rng(s).normal(size=(200, 5))),
    "uniform, 600 × 2": (None, lambda s: ew.make_dataset("uniform", 600, random_state=s)[0]),
    "2 blobs, 60 × 2": (2, lambda s: ew.make_dataset("blobs", 60, n_blobs=2, random_state=s)[0]),
    "5 blobs, 200 × 2": (5, lambda s: ew.make_dataset("blobs", 200, n_blobs=5, random_state=s)[0]),
}


def aurocs(make_model, X, y):
    """Of confidence and of the silhouette, or None where there is nothing to rank."""
    known = y > 0
    model = make_model(len(np.unique(y[known]))).set_params(random_state=0).fit(X)
    wrong = misassigned(y[known], model.labels_[known])
    if model.n_clusters_ == 1 or not wrong.any():
        return None
    # A lone point counts as 0 in both, as in scikit-learn's silhouette.
    scores = np.nan_to_num(model.confidence_), silhouette_samples(X, model.labels_)
    return [roc_auc_score(wrong, -score[known]) for score in scores]


def confidence(folder):
    suite, rows = read_suite(folder).values(), []
    for name, make_model in MODELS.items():
        scores = list(filter(None, (aurocs(make_model, X, ys[0]) for X, ys in suite)))
        ours, theirs = np.mean(scores, axis=0)
        rows.append([name, len(scores), f"{ours:.3f}", f"{theirs:.3f}"])
    print("Mean AUROC for finding the misassigned rows\n")
    print_table(["model", "sets with errors", "confidence", "silhouette"], rows)


def verdicts():
    rows = []
    for name, (k, make) in CASES.items():
        found = Counter(ew.stability(make(seed), random_state=seed).k for seed in SEEDS)
        rows.append([name, k or "no clusters", f"{found[k]} of {len(SEEDS)}"])
    print_table(["data", "right verdict", "seeds on which stability gives it"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds BATTERY/NAME.data.gz")
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    confidence(parser.parse_args().folder)
    verdicts()
