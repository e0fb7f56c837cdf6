"""Huang, Wang and Lai's table of EAC and LWEA: ``python -m benchmarks.pools DATA_FOLDER``."""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import eac_widgets as ew
from benchmarks.timing import print_table

METHODS = {"eac": None, "lwea": "local"}
TOLERANCE = 0.02


def load_pool(folder, name):
    """(n, 100) partitions and the true classes."""
    pool = loadmat(Path(folder) / "pools" / f"bc_pool_{name}.mat")
    return pool["members"], pool["gt"].ravel()


def mean_scores(members, truth, n_draws):
    random, scores = np.random.default_rng(0), []
    for _ in range(n_draws):
        partitions, row = members[:, random.choice(members.shape[1], 10, replace=False)], {}
        for method, weighting in METHODS.items():
            labels = ew.consensus(
                partitions, len(np.unique(truth)), linkage="average", weighting=weighting
            ).labels
            row[f"nmi_{method}"] = normalized_mutual_info_score(truth, labels, average_method="max")
            row[f"ari_{method}"] = adjusted_rand_score(truth, labels)
        scores.append(row)
    return pd.DataFrame(scores).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds pools/published.csv and the pools")
    parser.add_argument("--draws", type=int, default=100, help="of 10 partitions from each pool")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    published = pd.read_csv(arguments.folder / "pools" / "published.csv", index_col="pool")
    rows = []
    for name, theirs in published.iterrows():
        ours = mean_scores(*load_pool(arguments.folder, name), arguments.draws)
        gap = (ours - theirs).abs().max()
        cells = [f"{ours[column]:.3f} ({theirs[column]:.3f})" for column in published]
        rows.append([name, *cells, f"{gap:.3f}", "met" if gap <= TOLERANCE else "MISS"])
    print(f"Ours (published), means of {arguments.draws} draws of 10 partitions\n")
    header = [column.upper().replace("_", " ") for column in published]
    print_table(["pool", *header, "largest gap", f"within {TOLERANCE}"], rows)


if __name__ == "__main__":
    main()
