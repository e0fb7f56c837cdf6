"""A step in ``HierarchyExplorer`` against a noise change in ``Explorer``, in real JupyterLab.

Both take a trip to the kernel. Each is timed in the browser, from a key press until every panel
that it changes is painted, and none is shown twice. Run ``python -m benchmarks.hierarchy_steps``.
It exits with 1 if a step's median is above the noise change's.
"""

import sys

from benchmarks.latency import key_presses, notebooks, spread
from benchmarks.timing import print_table

PRESSES = 25
DATA = "'moons', noise=0.06, data_seed=11"
PEER = f"ew.Explorer({DATA}, recipe='classic')"
STEPS = {
    "first merges, average": {"step": 1},
    "middle merges, single": {"linkage": "single", "step": 300},
    "last merges, average": {"linkage": "average", "step": 599 - PRESSES},
    "last merges, Ward": {"linkage": "ward", "step": 599 - PRESSES},
    "first split, DIANA": {"algorithm": "diana", "step": 1},
    "later splits, DIANA": {"step": 2000},
    "12 points with the table, DIANA": {"n_samples": 12, "step": 1},
}


def latencies(dashboard, panel, key, presses=PRESSES):
    return spread(key_presses(dashboard.settle().canvas(panel), key, presses))


def measure(open_notebook):
    def show(widget):
        tab = open_notebook(f"import eac_widgets as ew\nex = {widget}; ex").run()
        return tab, tab.dashboard()

    noise = show(PEER)[1].control("Noise").locator(".noUi-handle")
    figures = {"a noise change in Explorer": spread(key_presses(noise, "ArrowRight", PRESSES))}
    tab, dashboard = show(f"ew.HierarchyExplorer({DATA})")
    for name, settings in STEPS.items():
        left = tab.python(f"ex.set(**{settings}).wait()", "len(ex.result.steps) - ex.step")
        figures[name] = latencies(dashboard, "step", "ArrowRight", min(PRESSES, left))
    return figures


def main():
    with notebooks() as open_notebook:
        figures = measure(open_notebook)
    peer = next(iter(figures.values()))[0]
    rows = [[name, f"{a:.0f}", f"{b:.0f}", f"{a / peer:.2f}"] for name, (a, b) in figures.items()]
    print_table(["600 points", "median, ms", "95th percentile, ms", "median ÷ the first's"], rows)
    sys.exit(any(median > peer for median, _ in figures.values()))


if __name__ == "__main__":
    main()
