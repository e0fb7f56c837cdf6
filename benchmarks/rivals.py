"""The six ways to combine partitions, on the pools: ``python -m benchmarks.rivals DATA_FOLDER``.

Exits with 1 if a method takes over three times as long as EAC, or LWGP's NMI is not above EAC's.
"""

import argparse
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import eac_widgets as ew
from benchmarks.pools import load_pool
from benchmarks.timing import print_table
from eac_widgets.rivals.methods import METHODS

MOST_TIME = 3


def measure(members, truth, n_draws, size):
    random, k = np.random.default_rng(0), len(np.unique(truth))
    for method in METHODS:  # Load the kernels.
        ew.consensus(members[:1500, :size], k, method=method)
    for _ in range(n_draws):
        partitions = members[:, random.choice(members.shape[1], size, replace=False)]
        for method in METHODS:
            start = time.perf_counter()
            labels = ew.consensus(partitions, k, method=method).labels
            ms = 1000 * (time.perf_counter() - start)
            nmi = normalized_mutual_info_score(truth, labels, average_method="max")
            yield {"method": method, "nmi": nmi, "ms": ms}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds pools/published.csv and the pools")
    parser.add_argument("--draws", type=int, default=20, help="of partitions from each pool")
    parser.add_argument("--size", type=int, default=10, help="the partitions in a draw")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    pools = pd.read_csv(arguments.folder / "pools" / "published.csv")["pool"]
    runs = pd.DataFrame(
        {"pool": name} | run
        for name in pools
        for run in measure(*load_pool(arguments.folder, name), arguments.draws, arguments.size)
    )
    nmi, ms = (
        runs.pivot_table(column, "pool", "method", average, sort=False)
        for column, average in (("nmi", "mean"), ("ms", "median"))
    )
    nmi.loc["mean"], ratios = nmi.mean(), ms.div(ms["eac"], axis=0)
    print(f"Mean NMI of {arguments.draws} draws of {arguments.size} partitions, with the true k\n")
    print_table(
        ["pool", *nmi], [[name, *map("{:.3f}".format, nmi.loc[name])] for name in nmi.index]
    )
    print(f"Median milliseconds, and as a multiple of EAC's (target: at most {MOST_TIME})\n")
    cells = ms.map("{:.1f}".format) + ratios.map(" ({:.1f}×)".format)
    print_table(["pool", *cells], cells.itertuples())
    return int(ratios.max(axis=None) > MOST_TIME or nmi["lwgp"]["mean"] <= nmi["eac"]["mean"])


if __name__ == "__main__":
    sys.exit(main())
