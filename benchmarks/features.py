"""Every feature, through every interface, at four sizes. Milliseconds, once kernels are compiled.

The data is seven noisy blobs in the plane, with 1% of outliers. A dash marks a size past a
feature's limit. Give "functions" or "widgets" to run only that half.
"""

import io
import sys
import time
import warnings
from functools import partial

import pandas as pd

import eac_widgets as ew
from benchmarks.latency import key_presses, notebooks, spread
from benchmarks.timing import print_table, seconds

SIZES = (100, 600, 5000, 50_000)
DATA = {"n_blobs": 7, "noise": 0.1, "outliers": 0.01}
TABS = {
    "Why?": ["Why?"],
    "k map": ["k map"],
    "Choose k": ["How sure?"],
    "Trust": ["Trust"],
    "Classes": ["Result", "Classes"],
    "Profile": ["Profile"],
}
"""The buttons that lead to each from the one before."""


def functions(n):
    X, y = ew.make_dataset("blobs", n, random_state=3, **DATA)
    model, poor = ew.EAC(random_state=0).fit(X), ew.EAC(7, recipe="classic", random_state=0).fit(X)
    text = pd.DataFrame(X, columns=["a", "b"]).to_csv(index=False).encode()
    partitions = poor.partitions_[poor.leaf_of_row_, :20]
    return {
        "`make_dataset`": lambda: ew.make_dataset("blobs", n, **DATA),
        "`EAC().fit`": lambda: ew.EAC().fit(X),
        "`EAC(recipe='classic').fit`": lambda: ew.EAC(recipe="classic").fit(X),
        "the same, average linkage": lambda: ew.EAC(recipe="classic", linkage="average").fit(X),
        "the same, local weighting": lambda: ew.EAC(recipe="classic", weighting="local").fit(X),
        "`predict`, as many new rows": lambda: model.predict(X + 0.01),
        "`confidence_`": lambda: model.result_.light().confidence,
        "`consensus` of 20": lambda: ew.consensus(partitions, 7),
        "`agnes`, average": lambda: ew.agnes(X),
        "`diana`": lambda: ew.diana(X),
        "`diagnose`": lambda: ew.diagnose(poor, y),
        "`stability`": lambda: ew.stability(X),
        "`compare`, 5 default fits": lambda: ew.compare({"EAC": model}, X, y, 5, progress=False),
        "`read_table`": lambda: ew.read_table(text, "blobs.csv"),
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


def widgets(open_notebook, n):
    arguments = f"'blobs', n_samples={n}, data_seed=3, **{DATA}"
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
    return {f"Explorer: {name}": f"{value:,.0f}" for name, value in times.items()}


def report(measure):
    columns = [measure(n) for n in SIZES]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["ms", *(f"{n:,} points" for n in SIZES)], rows)


def main():
    warnings.simplefilter("ignore", ew.TiedCutWarning)
    halves = sys.argv[1:] or ["functions", "widgets"]
    if "functions" in halves:
        report(lambda n: {name: time_function(work) for name, work in functions(n).items()})
    if "widgets" in halves:
        with notebooks() as open_notebook:
            report(partial(widgets, open_notebook))


if __name__ == "__main__":
    main()
