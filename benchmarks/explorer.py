"""The explorer against ``interact`` on scikit-learn and pyplot, in real JupyterLab.

600 circle points and 200 classic partitions, at 1366 × 768. No setting is shown twice. The peer
runs on one thread, its best at this size. Exits with 1 if a target is missed.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.latency import key_presses, milliseconds, notebooks, spread
from benchmarks.timing import print_table

REPEATS = 20
OURS = "import eac_widgets as ew\nex = ew.Explorer(recipe={!r}); ex"
PEER = f"""import os, sys
os.environ["OMP_NUM_THREADS"] = "1"
sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks.plain import interact_explorer
interact_explorer()"""
MEMORY = """import gc, psutil
def megabytes_after(updates):
    for i in updates:
        ex.set(noise=0.01 + i * 1e-5, n_clusters=2 + i % 7).wait()
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6"""


def first_picture(tab):
    tab.page.locator(".jp-Cell .jp-InputPrompt").first.click()
    return milliseconds(tab.page, "keydown", lambda: tab.page.keyboard.press("Control+Enter"))


def time_peer(open_notebook):
    starts = [first_picture(tab := open_notebook(PEER)) for _ in range(3)]
    noise, k = tab.page.locator(".noUi-handle").all()
    return {
        "first picture": starts,
        "noise change": key_presses(noise, "ArrowRight", REPEATS),
        "moved cut": key_presses(k, "ArrowRight", REPEATS),
    }


def time_noise(dashboard):
    return key_presses(dashboard.control("Noise").locator(".noUi-handle"), "ArrowRight", REPEATS)


def time_pointer(dashboard):
    page = dashboard.page
    mouse, shares = page.mouse, np.linspace(0.35, 0.65, REPEATS)

    def hover(share):
        place = dashboard.point("coassociation", share, 1 - share)
        return milliseconds(page, "pointermove", partial(mouse.move, *place))

    def lasso(share):
        mouse.move(*dashboard.point("clusters", 0.2, 0.1))
        mouse.down()
        for place in [(share + 0.15, 0.1), (share + 0.15, 0.8), (0.2, 0.8)]:
            mouse.move(*dashboard.point("clusters", *place))
        return milliseconds(page, "pointerup", mouse.up)

    return {"hover": [hover(s) for s in shares], "lasso": [lasso(s) for s in shares]}


def time_ours(open_notebook):
    open_notebook(OURS.format("classic")).run().dashboard()  # Compiles, if need be.
    starts = [first_picture(tab := open_notebook(OURS.format("classic"))) for _ in range(3)]
    dashboard = tab.dashboard()
    times = {"first picture": starts, "noise change": time_noise(dashboard)}
    tab.python("ex.n_clusters = 2; ex.wait()")
    times["moved cut"] = key_presses(dashboard.settle().canvas("dendrogram"), "ArrowDown", REPEATS)
    tab.python("ex.n_clusters = 2; ex.wait()")
    times |= time_pointer(dashboard.settle())
    tab.python("ex.set(recipe='auto', noise=0, n_clusters=None, selection=[]).wait()")
    times["noise change, default recipe"] = time_noise(dashboard.settle())
    tab.python(MEMORY + "\nex.recipe = 'classic'")
    memory = tab.get("[megabytes_after(range(a, b)) for a, b in [(0, 100), (100, 1100)]]")
    return times, memory


def main():
    with notebooks() as open_notebook:
        peer = time_peer(open_notebook)
        ours, (before, after) = time_ours(open_notebook)
    targets = {"first picture": 1 / 1.5, "noise change": 10, "moved cut": 20}
    rows, missed = [], after > 1.05 * before
    for name, times in ours.items():
        row = [name, "{:.0f} / {:.0f}".format(*spread(times)), "", "", ""]
        if name in peer:
            ratio = np.median(peer[name]) / np.median(times)
            row[2:] = (
                "{:.0f} / {:.0f}".format(*spread(peer[name])),
                f"{ratio:.1f}×",
                f"{targets[name]:.2g}×",
            )
            missed |= not ratio >= targets[name]
        rows.append(row)
    print_table(["median / 95th percentile", "ours, ms", "interact, ms", "ratio", "target"], rows)
    print(f"The kernel holds {before:.0f} MB, and {after:.0f} MB after 1,000 more updates.")
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
