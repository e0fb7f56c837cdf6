import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import jupyter_server, launch_chromium


# Module scope: Playwright keeps an event loop running, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        if chromium is None:
            reason = "No Chromium: put one on PATH, or run `playwright install chromium`."
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with jupyter_server(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def lab(browser, server):
    """Opens a notebook of the given cells in JupyterLab."""
    tabs = []

    def open_notebook(*cells, **options):
        tabs.append(server.open(browser, *cells, **options))
        return tabs[-1]

    yield open_notebook
    for tab in tabs:
        tab.page.context.close()
    server.stop_kernels()
