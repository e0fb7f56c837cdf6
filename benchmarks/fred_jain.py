"""Fred and Jain's Table 2: ``python -m benchmarks.fred_jain DATA_FOLDER``."""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

import eac_widgets as ew
from benchmarks.timing import print_table

SEEDS = range(10)
K_RANGES = [(2, 20), (10, 30), (2, 80)]
"""The table states none. These are the ranges of the paper's examples."""
PUBLISHED = {
    "half rings": (0, 0),
    "three rings": (0, 0),
    "cigars": (0, 29.2),
    "iris": (25.3, 10.0),
    "breast cancer": (35.4, 2.9),
}
TOLERANCE = 2


def misassigned(truth, labels):
    """Which rows are wrong, under the best matching of clusters to classes."""
    classes, clusters = linear_sum_assignment(contingency_matrix(truth, labels), maximize=True)
    class_of = np.full(labels.max() + 1, -1)
    class_of[np.unique(labels)[clusters]] = classes
    return class_of[labels] != np.unique(truth, return_inverse=True)[1]


def load(name, folder):
    if name == "breast cancer":
        path = folder / "reference" / "breast_cancer_wisconsin_original.csv"
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        return table[:, 1:], table[:, 0]
    return ew.make_dataset(name, {"half rings": 400, "three rings": 450, "cigars": 250}.get(name))


def fits(X, **settings):
    return [
        ew.EAC(recipe="classic", init="random", random_state=s, **settings).fit(X) for s in SEEDS
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds reference/")
    folder, rows = parser.parse_args().folder, []
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    for name, published in PUBLISHED.items():
        X, y = load(name, folder)
        for linkage, theirs in zip(("single", "average"), published, strict=True):
            cells = []
            for k_range in K_RANGES:
                models = fits(X, n_clusters=len(set(y)), linkage=linkage, k_range=k_range)
                error = 100 * np.median([misassigned(y, model.labels_).mean() for model in models])
                off = "miss" if error > theirs else "lower"
                cells.append(f"{error:.1f}" + f" ({off})" * int(abs(error - theirs) > TOLERANCE))
            rows.append([name, linkage, f"{theirs:.1f}", *cells])
    print(f"Error in %, true k, 200 partitions, random starts, median of {len(SEEDS)} seeds\n")
    print_table(["set", "linkage", "published", *(f"k {a}–{b}" for a, b in K_RANGES)], rows)

    rows, uniform = [], ew.make_dataset("uniform", 300, n_features=5)[0]
    for name, X, theirs in ("iris", load("iris", folder)[0], 2), ("uniform, 300 × 5", uniform, 1):
        found = (fits(X, k_rule="lifetime", k_range=k_range) for k_range in K_RANGES)
        votes = [Counter(m.n_clusters_ for m in models).most_common(1)[0] for models in found]
        rows.append([name, theirs, *(f"{k} ({count} of {len(SEEDS)} seeds)" for k, count in votes)])
    print("Clusters found by single linkage and the lifetime rule\n")
    print_table(["set", "published", *(f"k {a}–{b}" for a, b in K_RANGES)], rows)


if __name__ == "__main__":
    main()
