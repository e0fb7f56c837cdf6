"""A step in ``HierarchyExplorer`` against a moved cut in ``Explorer``, in real JupyterLab.

Each is timed in the browser, from a key press until every panel that it changes is painted. No
step or cut is shown twice. Run ``python -m benchmarks.hierarchy_steps``; it exits with 1 if a
step's median is above the cut's.
"""

import sys
import tempfile

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import print_table
from tests.browser.lab import jupyter_server, launch_chromium

PRESSES = 25
DATA = "'moons', noise=0.06, data_seed=11"
CUT = f"ew.Explorer({DATA}, recipe='classic', linkage='average', n_clusters=2)"
STEPS = {
    "first merges, average": {"step": 1},
    "middle merges, single": {"linkage": "single", "step": 300},
    "last merges, average": {"linkage": "average", "step": 599 - PRESSES},
    "last merges, Ward": {"linkage": "ward", "step": 599 - PRESSES},
    "first split, DIANA": {"algorithm": "diana", "step": 1},
    "later splits, DIANA": {"step": 2000},
    "12 points with the table, DIANA": {"n_samples": 12, "step": 1},
}
# Resolves in the first animation frame after the pictures that go with the key press have arrived.
TIME_A_PRESS = """(canvas, key) => new Promise(resolve => {
    const root = canvas.closest(".eac-dashboard"), start = performance.now();
    let painted = 0, quiet = 0;
    const observer = new MutationObserver(() => requestAnimationFrame(() => {
        painted = performance.now();
        clearTimeout(quiet);
        quiet = setTimeout(() => (observer.disconnect(), resolve(painted - start)), 120);
    }));
    observer.observe(root, {subtree: true, attributeFilter: ["data-frame"]});
    canvas.dispatchEvent(new KeyboardEvent("keydown", {key}));
})"""


def latencies(dashboard, panel, key, presses=PRESSES):
    canvas = dashboard.settle().canvas(panel)
    return [canvas.evaluate(TIME_A_PRESS, key) for _ in range(presses)]


def measure(server, browser):
    def show(widget):
        tab = server.open(browser, f"import eac_widgets as ew\nex = {widget}; ex").run()
        return tab, tab.dashboard()

    tab, dashboard = show(CUT)
    times = {"a moved cut in Explorer": latencies(dashboard, "dendrogram", "ArrowDown")}
    tab.page.close()
    tab, dashboard = show(f"ew.HierarchyExplorer({DATA})")
    for name, settings in STEPS.items():
        left = tab.python(f"ex.set(**{settings}).wait()", "len(ex.result.steps) - ex.step")
        times[name] = latencies(dashboard, "step", "ArrowRight", min(PRESSES, left))
    return times


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        jupyter_server(folder) as server,
    ):
        times = measure(server, launch_chromium(playwright))
    figures = {name: np.percentile(values, [50, 95]) for name, values in times.items()}
    cut = next(iter(figures.values()))[0]
    rows = [[name, f"{a:.0f}", f"{b:.0f}", f"{a / cut:.2f}"] for name, (a, b) in figures.items()]
    print_table(["600 points", "median, ms", "95th percentile, ms", "median ÷ the cut's"], rows)
    sys.exit(any(median > cut for median, _ in figures.values()))


if __name__ == "__main__":
    main()
