"""A class in ``eac-widgets app``: all arrive at once, and then move the Noise slider.

Give the number of visitors, 30 by default. Each is a page of Chromium on this computer, and moves
the slider at random moments. Linux only, for its count of memory. Exits with 1 if a page fails.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import numpy as np
import psutil
from playwright.sync_api import Error, sync_playwright

from benchmarks.latency import spread
from benchmarks.timing import print_table
from tests.browser.lab import COMMAND, SLOW, Page, app_server, kernels_of, launch_chromium

MOVES = 20
MEAN_PAUSE_MS = 3000

# The pages run this side by side. A delay lasts from the key to the frame with the new clusters,
# and is NaN if none comes.
_STUDENT = """([moves, pause]) => {
    const sliders = [...document.querySelectorAll(".eac-dashboard .widget-slider")];
    const noise = sliders.find(slider => slider.querySelector("label").textContent === "Noise");
    const clusters = document.querySelector("[data-panel=clusters]");
    const move = () => new Promise(resolve => {
        const start = performance.now();
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => resolve(performance.now() - start));
        }).observe(clusters, {attributeFilter: ["data-frame"]});
        const key = new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true});
        noise.querySelector(".noUi-handle").dispatchEvent(key);
        setTimeout(() => resolve(NaN), 60000);
    });
    window.delays = (async () => {
        const delays = [];
        while (delays.length < moves && !delays.includes(NaN)) {
            await new Promise(resolve => setTimeout(resolve, 2 * pause * Math.random()));
            delays.push(await move());
        }
        return delays;
    })();
}"""


def arrive(browser, url, count):
    """The visitors who get a picture, and the seconds until the last of them has it."""
    size = {"width": 1366, "height": 768}
    visitors = [Page(browser.new_context(viewport=size).new_page()) for _ in range(count)]
    start, served = time.monotonic(), []
    for visitor in visitors:
        visitor.page.evaluate("url => { setTimeout(() => location.assign(url)) }", url)
    for visitor in visitors:
        with suppress(Error):
            visitor.page.locator("[data-panel=clusters][data-frame]").wait_for(timeout=SLOW)
            served.append(visitor)
    return served, time.monotonic() - start


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def fault_of(visitor, delays):
    """Empty if the page worked throughout."""
    shown = visitor.page.locator("[data-state=error], [data-state=gone]").all_inner_texts()
    lost = [f"Move {len(delays)} got no picture."] * bool(np.isnan(delays).any())
    return " ".join(map(str, [*lost, *shown, *visitor.errors]))


def lesson(browser, count):
    """The row of the table, and whether a page failed."""
    with (
        tempfile.TemporaryDirectory() as folder,
        app_server(folder, f"--max-visitors={count}") as (url, server),
    ):
        visitors, arrival = arrive(browser, url, count)
        if not visitors:
            sys.exit("No visitor got a picture.")
        for visitor in visitors:
            visitor.dashboard()
        kernels = kernels_of(server)
        cpu_before = cpu_seconds([server, *kernels])
        for visitor in visitors:
            visitor.page.evaluate(_STUDENT, [MOVES, MEAN_PAUSE_MS])
        delays = [visitor.page.evaluate("window.delays") for visitor in visitors]
        faults = [fault_of(*each) for each in zip(visitors, delays, strict=True)]
        good = faults.count("")
        print(*filter(None, faults), sep="\n", file=sys.stderr)
        everyone = np.concatenate(delays)
        cpu = (cpu_seconds([server, *kernels]) - cpu_before) / len(everyone)
        # The proportional size counts a library that the kernels share only once.
        memory = np.mean([kernel.memory_full_info().pss for kernel in kernels])
        for context in browser.contexts:
            context.close()
    delay = "{:.0f} / {:.0f}".format(*spread(everyone[np.isfinite(everyone)]))
    figures = f"{arrival:.0f}", f"{memory / 1e6:.0f}", delay, f"{1000 * cpu:.0f}"
    return [count, count - good, *figures], good < count


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 30
    subprocess.run([COMMAND, "compile"], check=True, capture_output=True)
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        rows, failed = zip(*(lesson(browser, n) for n in sorted({1, count})), strict=True)
    header = ["visitors", "pages that failed", "until all have a picture, s", "MB each"]
    print_table([*header, "delay, median / 95th percentile, ms", "server's CPU a move, ms"], rows)
    print(f"On {psutil.cpu_count()} cores, which the pages share with the server.")
    sys.exit(int(any(failed)))


if __name__ == "__main__":
    main()
