"""Every feature, through every interface, at four sizes. Milliseconds, once kernels are compiled.

The data is seven noisy blobs in the plane, with 1% of outliers. A dash marks a size past a
feature's limit. Give "functions", "explorer" (its methods, without a browser), "auto" or "classic"
(its controls and tabs in JupyterLab, under that recipe) to run only those parts, and numbers for
other sizes.
"""

import io
import sys
import tempfile
import time
import warnings
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import eac_widgets as ew
from benchmarks.latency import key_presses, notebooks, spread
from benchmarks.timing import print_table, seconds
from eac_widgets._support.checks import MAX_LEAVES
from eac_widgets.core.metric import ANGULAR
from eac_widgets.rivals.methods import RIVALS

SIZES = (100, 600, 5000, 50_000)
DATA = {"n_blobs": 7, "noise": 0.1, "outliers": 0.01}
TABS = {
    "Why?": ["Why?"],
    "k map": ["k map"],
    "Choose k": ["How sure?"],
    "Trust": ["Trust"],
    "Classes": ["Result", "Classes"],
    "Profile": ["Profile"],
    "Methods": ["Ensemble"],
    "Voting": ["Voting"],
    "MCLA": ["MCLA"],
    "Members": ["Members"],
}
"""The buttons that lead to each from the one before."""


def mixed_table(X, y):
    """The points with a third number that has gaps, a category and names."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(X, columns=["a", "b"])
    table["c"] = np.where(random.random(len(X)) < 0.05, np.nan, random.normal(0, 0.1, len(X)))
    return table.assign(kind=[f"kind {code}" for code in y], name=table.index.map("row {}".format))


def functions(n):
    X, y = ew.make_dataset("blobs", n, random_state=3, **DATA)
    model, poor = ew.EAC(random_state=0).fit(X), ew.EAC(7, recipe="classic", random_state=0).fit(X)
    table = mixed_table(X, y)
    text = table.to_csv(index=False).encode()
    random = np.random.default_rng(0)  # Angles need more features than two.
    turned = X @ random.normal(size=(2, 10)) + random.normal(0, 0.1, (n, 10))
    distances = cdist(turned, turned) if n <= MAX_LEAVES else None
    partitions = poor.partitions_[poor.leaf_of_row_, :20]
    return {
        "`make_dataset`": lambda: ew.make_dataset("blobs", n, **DATA),
        "`EAC().fit`": lambda: ew.EAC().fit(X),
        "`EAC(recipe='classic').fit`": lambda: ew.EAC(recipe="classic").fit(X),
        "the same, average linkage": lambda: ew.EAC(recipe="classic", linkage="average").fit(X),
        "the same, local weighting": lambda: ew.EAC(recipe="classic", weighting="local").fit(X),
        **{
            f"`EAC(metric={metric!r}).fit`, 10 features": partial(ew.EAC(metric=metric).fit, turned)
            for metric in ("euclidean", *ANGULAR)
        },
        "the same, precomputed": partial(ew.EAC(metric="precomputed").fit, distances),
        "`predict`, as many new rows": lambda: model.predict(X + 0.01),
        "`confidence_`": lambda: model.result_.light().confidence,
        "`consensus` of 20": lambda: ew.consensus(partitions, 7),
        **{
            f"the same, {method}": partial(ew.consensus, partitions, 7, method=method)
            for method in RIVALS
        },
        "`agnes`, average": lambda: ew.agnes(X),
        "`diana`": lambda: ew.diana(X),
        "`diagnose`": lambda: ew.diagnose(poor, y),
        "`stability`": lambda: ew.stability(X),
        "`evidence_for_k`": lambda: ew.evidence_for_k(model),
        "`settling`": lambda: ew.settling(model),
        "`profile_clusters`": lambda: ew.profile_clusters(table, model.labels_),
        "`compare`, 5 default fits": lambda: ew.compare({"EAC": model}, X, y, 5, progress=False),
        "`read_table`": lambda: ew.read_table(text, "blobs.csv"),
        "`prepare`": lambda: ew.prepare(table, ["a", "b", "c", "kind"], "standard"),
        "`plots.dendrogram` to PNG": lambda: ew.plots.dendrogram(model).figure.savefig(
            io.BytesIO()
        ),
    }


def time_function(work):
    try:
        first = seconds(work)
    except ValueError:
        return "–"
    return f"{1e3 * min(seconds(work) for _ in range(3 if first < 0.5 else 1)):,.0f}"


def explorer(n):
    X, y = ew.make_dataset("blobs", n, random_state=3, **DATA)
    table, seeds = mixed_table(X, y), count(1)
    settings = {"features": ["a", "b"], "name_column": "name", "true_labels": y}
    with tempfile.TemporaryDirectory() as folder, closing(ew.Explorer(table, **settings)) as ex:

        def annotate():
            ex.set(annotations=None if ex.annotations else ["c", "kind"]).wait()

        ex.wait()
        works = {
            "a new seed": lambda: ex.set(random_state=next(seeds)).wait(),
            "`annotations`, on or off": annotate,
            "`predict`, as many new rows": lambda: ex.predict(table),
            "`save_html`": lambda: ex.save_html(Path(folder, "page.html"), overwrite=True),
            "`pin` and `unpin`": lambda: ex.pin().wait().unpin().wait(),
            "`pin`, and a new seed": lambda: ex.pin().set(random_state=next(seeds)).wait(),
        }
        return {f"Explorer of a table: {name}": time_function(work) for name, work in works.items()}


def widgets(open_notebook, recipe, n):
    arguments = f"'blobs', recipe={recipe!r}, n_samples={n}, data_seed=3, **{DATA}"
    tab = open_notebook(f"import eac_widgets as ew\nex = ew.Explorer({arguments}); ex").run()
    d = tab.dashboard()

    def presses(target, key):
        return spread(key_presses(target, key, 7))[0]

    def slider(label):
        return d.control(label).locator(".noUi-handle")

    def open_tab(*labels):
        d.open(*labels[:-1])
        d.settle()
        before, start = tab.get("ex.view"), time.perf_counter()
        d.open(labels[-1])
        # The click travels on another channel than the code, and may arrive later.
        while tab.get("ex.view") == before:
            pass
        tab.python("ex.wait()")
        return 1e3 * (time.perf_counter() - start)

    times = {
        "noise": presses(slider("Noise"), "ArrowRight"),
        "ensemble size": presses(slider("Ensemble size"), "ArrowRight"),
        "moved cut": presses(d.canvas("dendrogram"), "ArrowDown"),
        "focus on a point": presses(d.canvas("clusters"), "ArrowRight"),
    }
    for name, labels in TABS.items():
        times[f"the tab {name}, complete"] = open_tab(*labels)
    return {f"Explorer, {recipe}: {name}": f"{value:,.0f}" for name, value in times.items()}


def report(measure, sizes):
    columns = [measure(n) for n in sizes]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["ms", *(f"{n:,} points" for n in sizes)], rows)


def main():
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()] or SIZES
    parts = [word for word in sys.argv[1:] if not word.isdigit()]
    for part in parts or ["functions", "explorer", "auto", "classic"]:
        if part == "functions":
            report(lambda n: {name: time_function(f) for name, f in functions(n).items()}, sizes)
        elif part == "explorer":
            report(explorer, sizes)
        else:
            with notebooks() as open_notebook:
                report(partial(widgets, open_notebook, part), sizes)


if __name__ == "__main__":
    main()
