"""The explorer in real JupyterLab: its gestures, and a new result against ``interact``.

Circles and 200 classic partitions, at 1366 × 768. No setting is shown twice. The peer uses
scikit-learn and pyplot, in one process or with its partitions in one on each core, whichever is
quicker for each figure. Give "gestures", "results" or "start" to run only that part. Exits with 1
if a target is missed.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.latency import key_presses, milliseconds, notebooks, spread
from benchmarks.timing import print_table

REPEATS = 20
GESTURE_MS = {600: 25, 5000: 40}
CUT_KB, NOISE_KB = 10, 100
RATIOS = {"first picture": 1 / 1.5, "noise change": 30}
COLD_RATIO = 2.5
STARTS = {"Explorer()": "", "the default recipe": "recipe='auto'"}
OURS = "import eac_widgets as ew\nex = ew.Explorer(); ex"
PEER = f"""import os, sys
os.environ["OMP_NUM_THREADS"] = "1"
sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks.plain import interact_explorer
interact_explorer(processes={{}})"""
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
    runs = {"first picture": [], "noise change": []}
    for processes in {1, os.cpu_count()}:
        starts = [first_picture(tab := open_notebook(PEER.format(processes))) for _ in range(3)]
        noise = tab.page.locator(".noUi-handle").first
        runs["first picture"].append(starts)
        runs["noise change"].append(key_presses(noise, "ArrowRight", REPEATS))
    return {name: min(times, key=np.median) for name, times in runs.items()}


def with_kilobytes(tab, measure):
    """The times, and what the page receives for each of them."""
    before, times = tab.received, measure()
    tab.python("ex.wait()")
    return times, (tab.received - before) / len(times) / 1000


def time_noise(tab):
    handle = tab.dashboard().control("Noise").locator(".noUi-handle")
    return with_kilobytes(tab, partial(key_presses, handle, "ArrowRight", REPEATS))


def time_gestures(dashboard):
    page = dashboard.page
    mouse, shares = page.mouse, np.linspace(0.35, 0.55, REPEATS)

    def hover(share):
        place = dashboard.point("coassociation", share, 1 - share)
        return milliseconds(page, "pointermove", partial(mouse.move, *place))

    def lasso(share):
        mouse.move(*dashboard.point("clusters", 0.2, 0.12))
        mouse.down()
        for place in [(share + 0.15, 0.12), (share + 0.15, 0.8), (0.2, 0.8)]:
            mouse.move(*dashboard.point("clusters", *place))
        return milliseconds(page, "pointerup", mouse.up)

    def zoom(turn):
        mouse.move(*dashboard.point("dendrogram", 0.5, 0.5))
        return milliseconds(page, "wheel", partial(mouse.wheel, 0, turn))

    times = {"moved cut": key_presses(dashboard.canvas("dendrogram"), "ArrowDown", REPEATS)}
    times |= {"hover": [hover(s) for s in shares], "lasso": [lasso(s) for s in shares]}
    dashboard.keys("clusters", "Escape")
    times["zoom by wheel"] = [zoom(-60) for _ in range(REPEATS)]
    dashboard.keys("dendrogram", "0")
    tree = dashboard.canvas("dendrogram")
    times["zoom by key"] = [t for key in "+-+-" for t in key_presses(tree, key, REPEATS // 4)]
    return times


def gestures(open_notebook):
    """Prints the table, and returns whether a target is missed."""
    rows, missed = [], False
    for n, target in GESTURE_MS.items():
        cell = f"import eac_widgets as ew\nex = ew.Explorer(n_samples={n}, n_clusters=2); ex"
        for case in ("one computer", "a cell runs", "slow link"):
            if case != "a cell runs":
                tab = open_notebook(cell, slow=case == "slow link").run()
                dashboard = tab.dashboard()
            else:
                tab.python("ex.set(n_clusters=2).wait()")
                tab.start("import time; time.sleep(3600)")
            times = time_gestures(dashboard)
            missed |= not all(np.median(each) <= target for each in times.values())
            figures = ["{:.0f} / {:.0f}".format(*spread(each)) for each in times.values()]
            rows.append([f"{n:,} points, {case}", *figures, target])
        tab.python("ex.set(n_clusters=2).wait()")
        moves = partial(key_presses, dashboard.canvas("dendrogram"), "ArrowDown", REPEATS)
        size = with_kilobytes(tab, moves)[1]
        print(f"At {n:,} points a moved cut receives {size:.1f} kB; the target is {CUT_KB}.")
        missed |= size > CUT_KB
    print_table(["median / 95th percentile, ms", *times, "target"], rows)
    return missed


def results(open_notebook):
    """Prints the table, and returns whether a target is missed."""
    peer = time_peer(open_notebook)
    slow = time_noise(open_notebook(OURS, slow=True).run())[0]  # Compiles too, if need be.
    ours = {"first picture": [first_picture(tab := open_notebook(OURS)) for _ in range(3)]}
    ours["noise change"], size = time_noise(tab)
    ours["noise change, slow link"] = slow
    tab.python("ex.set(recipe='auto', noise=0).wait()")
    ours["noise change, default recipe"] = time_noise(tab)[0]
    tab.python(MEMORY + "\nex.recipe = 'classic'")
    before, after = tab.get("[megabytes_after(range(a, b)) for a, b in [(0, 100), (100, 1100)]]")

    rows, missed = [], after > 1.05 * before or size > NOISE_KB
    for name, times in ours.items():
        row = [name, "{:.0f} / {:.0f}".format(*spread(times)), "", "", ""]
        if name in peer:
            ratio = np.median(peer[name]) / np.median(times)
            theirs = "{:.0f} / {:.0f}".format(*spread(peer[name]))
            row[2:] = theirs, f"{ratio:.1f}×", f"{RATIOS[name]:.2g}×"
            missed |= not ratio >= RATIOS[name]
        rows.append(row)
    print_table(["median / 95th percentile", "ours, ms", "interact, ms", "ratio", "target"], rows)
    print(f"A noise change receives {size:.0f} kB; the target is {NOISE_KB}.")
    print(f"The kernel holds {before:.0f} MB, and {after:.0f} MB after 1,000 more updates.")
    return missed


def cold_and_warm(open_notebook, arguments):
    """The first picture of two fresh kernels that share a cache, which starts empty."""
    with tempfile.TemporaryDirectory() as cache:
        cell = f"import os; os.environ['NUMBA_CACHE_DIR'] = {cache!r}\n"
        cell += f"import eac_widgets as ew\new.Explorer({arguments})"
        return [first_picture(open_notebook(cell)) for _ in range(2)]


def start(open_notebook):
    """Prints the table, and returns whether a target is missed."""
    rows, missed = [], False
    for name, arguments in STARTS.items():
        cold, warm = np.median([cold_and_warm(open_notebook, arguments) for _ in range(3)], axis=0)
        rows.append([name, f"{cold:.0f}", f"{warm:.0f}", f"{cold / warm:.1f}×", f"{COLD_RATIO}×"])
        missed |= not cold <= COLD_RATIO * warm
    print_table(["first picture of", "nothing compiled, ms", "later, ms", "ratio", "at most"], rows)
    return missed


def main():
    parts = {"gestures": gestures, "results": results, "start": start}
    with notebooks() as open_notebook:
        missed = [parts[name](open_notebook) for name in sys.argv[1:] or parts]
    sys.exit(int(any(missed)))


if __name__ == "__main__":
    main()
