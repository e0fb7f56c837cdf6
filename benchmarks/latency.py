"""The time from an input event to the painted pictures, measured inside the browser."""

import random
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.slow_link import slow_link
from tests.browser.lab import jupyter_server, launch_chromium

ROUND_TRIP = 0.08
"""Seconds, of the slow link."""

# Starts at the next input event. Stops in the animation frame that shows the last new picture,
# be it a canvas of ours or an image from pyplot.
_STOPWATCH = """eventName => {
    window.stopwatch = new Promise(resolve => {
        let start, quiet;
        const first = {capture: true, once: true};
        addEventListener(eventName, event => (start = event.timeStamp), first);
        const painted = () => requestAnimationFrame(() => {
            const elapsed = performance.now() - start;
            clearTimeout(quiet);
            quiet = setTimeout(function stop() {
                const waiting = "[data-state=pending], [data-state=busy]";
                if (document.querySelector(waiting)) return void (quiet = setTimeout(stop, 50));
                observer.disconnect();
                resolve(elapsed);
            }, 150);
        });
        const observer = new MutationObserver(changes => {
            if (changes.some(change => change.type === "attributes")) return painted();
            const image = document.querySelector(".jp-RenderedImage img:not(.timed)");
            image?.classList.add("timed");
            image?.decode().then(painted);
        });
        document.querySelector(".jp-RenderedImage img")?.classList.add("timed");
        const watched = {subtree: true, childList: true, attributeFilter: ["data-frame"]};
        observer.observe(document.body, watched);
        setTimeout(() => resolve(NaN), 120000);
    });
}"""


@contextmanager
def notebooks():
    """Gives a function that opens cells in real JupyterLab, and closes the notebook before.

    With ``slow=True`` the page reaches the server over the slow link.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        jupyter_server(folder) as server,
        slow_link(server.port, ROUND_TRIP) as slow_port,
    ):
        browser = launch_chromium(playwright)

        def open_notebook(*cells, slow=False, **options):
            for context in browser.contexts:
                context.close()
            server.stop_kernels()
            return server.open(browser, *cells, port=slow_port if slow else None, **options)

        yield open_notebook


def milliseconds(page, event, act):
    """From the ``event`` that ``act`` causes until every picture that it changes is painted."""
    page.evaluate(_STOPWATCH, event)
    time.sleep(random.uniform(0, 1 / 60))  # A hand does not act in step with the screen's frames.
    act()
    return page.evaluate("window.stopwatch")


def key_presses(target, key, count):
    target.focus()
    page = target.page
    return [milliseconds(page, "keydown", lambda: page.keyboard.press(key)) for _ in range(count)]


def spread(times):
    """The median and the 95th percentile."""
    return np.percentile(times, [50, 95])
