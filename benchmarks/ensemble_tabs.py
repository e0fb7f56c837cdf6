"""The Ensemble tabs under the noise slider in JupyterLab: ``python -m benchmarks.ensemble_tabs``.

600 circle points and 200 partitions, at 1366 × 768. Exits with 1 if a median misses the target.
"""

import sys

from benchmarks.latency import key_presses, notebooks, spread
from benchmarks.timing import print_table

TABS = ("Methods", "Voting", "MCLA", "Members")
REPEATS, TARGET_MS = 12, 150


def main():
    times = {}
    with notebooks() as open_notebook:
        notebook = open_notebook("import eac_widgets as ew\nex = ew.Explorer(view='methods'); ex")
        dashboard = notebook.run().dashboard()
        handle = dashboard.control("Noise").locator(".noUi-handle")
        for recipe in "classic", "auto":
            for tab in TABS:
                dashboard.open(tab)
                notebook.python(f"ex.set(recipe={recipe!r}, noise=0).wait()")
                dashboard.settle()
                times[tab, recipe] = spread(key_presses(handle, "ArrowRight", REPEATS))
    print(f"Milliseconds from key to picture: median (95th percentile), target {TARGET_MS}\n")
    cells = {key: "{:.0f} ({:.0f})".format(*pair) for key, pair in times.items()}
    rows = [[tab, cells[tab, "classic"], cells[tab, "auto"]] for tab in TABS]
    print_table(["tab", "classic", "auto"], rows)
    return int(any(median > TARGET_MS for median, _ in times.values()))


if __name__ == "__main__":
    sys.exit(main())
