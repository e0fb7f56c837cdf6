"""Run as a script, this compiles ahead, uses the features, and prints what they still needed."""

import gc
import subprocess
import sys
import warnings
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import eac_widgets as ew
from eac_widgets import cli
from eac_widgets._kernels.jit import Kernel
from eac_widgets.hierarchy.algorithms import BY_CENTROIDS, CLUSTER_DISTANCES
from eac_widgets.recipes.planning import K_RULES, LINKAGES, RECIPES
from eac_widgets.rivals.methods import METHODS


def fit_and_read(X, **options):
    model = ew.EAC(random_state=0, **{"n_partitions": 12, **options}).fit(X)
    if model.metric != "precomputed":
        model.predict(X[:30] * 1.01)
    return model.confidence_, model.explanation_, model.result_.coassociation_of_rows([0, 1])


def use_estimator(X, wide):
    frozen = X.copy()
    frozen.flags.writeable = False
    forms = frozen, np.asfortranarray(X), X.astype(np.float32), X[:, :1], sparse.csr_array(wide)
    far = (np.vstack([rows, 1e9 * rows[:1]]) for rows in (X, wide[:, :10]))
    large = (ew.make_dataset("moons", n)[0] for n in (1200, 21_000))
    for data, recipe in product([*forms, *far, *large, wide[:, :10], wide], RECIPES):
        fit_and_read(data, recipe=recipe)
    for linkage, votes in product(LINKAGES, [{}, {"n_partitions": 300}, {"weighting": "local"}]):
        fit_and_read(X, linkage=linkage, **votes)
    for k_rule in K_RULES:
        fit_and_read(X, k_rule=k_rule)
    fit_and_read(X, subsample=0.8, max_features=0.5, max_iter=np.int32(5))
    fit_and_read(X, base_estimator=KMeans(n_init=1))
    fit_and_read(wide, metric="cosine")
    fit_and_read(cdist(X, X), metric="precomputed")


def use_hierarchy(X, wide):
    table = cdist(X, X)
    table.flags.writeable = False
    given = (table, "precomputed"), (table.astype(np.float32), "precomputed")
    for data, metric in (X, "euclidean"), (wide, "euclidean"), (X, "manhattan"), *given:
        for linkage in CLUSTER_DISTANCES:
            if metric == "euclidean" or linkage not in BY_CENTROIDS:
                ew.cophenetic_correlation(ew.agnes(data, linkage, metric), data, metric)
        for splinter in "average", "nearest":
            ew.cut(ew.diana(data, metric, splinter), 2)


def use_analyses(X, y):
    model = ew.EAC(2, recipe="classic", linkage="average", n_partitions=20, random_state=0).fit(X)
    ew.diagnose(model, y)
    for method in METHODS:
        assert len(ew.consensus(model.partitions_, 2, method=method).confidence) == len(X)
    ew.consensus(np.tile(model.partitions_, (150, 1)), 2, weights=np.arange(1, 21))
    for count in 5, 300:
        ew.stability(X, (2, 3), n_resamples=count, n_references=0)


def use_dashboards():
    for board in ew.Explorer(), ew.Explorer(dataset="iris"), ew.HierarchyExplorer():
        for tab in board.TABS:
            board.view = tab.name
            board.wait()
        board.close()


def signatures():
    kernels = [found for found in gc.get_objects() if type(found) is Kernel]
    return {(k.py_func.__module__, k.__name__): set(k.signatures) for k in kernels}


@pytest.mark.slow
def test_no_feature_compiles_after_the_command():
    command = [sys.executable, "-m", "tests.test_precompile"]
    said, *missed = subprocess.check_output(command, text=True).splitlines()
    assert "kernels for this kind of processor" in said
    assert [line for line in missed if "serve only you" not in line] == []


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # Signatures in memory, unlike compilations, do not depend on what other tests left on disk.
    cli.main(["compile"])
    ahead = signatures()
    X, y = ew.make_dataset("moons", 150, noise=0.1)
    wide = np.random.default_rng(0).random((60, 300))
    use_estimator(X, wide)
    use_hierarchy(X, wide)
    use_analyses(X, y)
    use_dashboards()
    for name, used in signatures().items():
        if not used or used != ahead.get(name):
            print(name, used - ahead.get(name, set()))
