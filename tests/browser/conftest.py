import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.firefox import firefox_page
from tests.browser.lab import jupyter_server, launch_chromium


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


# Module scope: Playwright keeps an event loop running, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        if chromium is None:
            missing("No Chromium: put one on PATH, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """A page in Debian's Firefox."""
    executable = shutil.which("firefox-esr") or missing("No firefox-esr on PATH.")
    with firefox_page(executable, tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with jupyter_server(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def lab(browser, server):
    """Opens a notebook of the given cells in JupyterLab, with a kernel of its own."""
    tabs = []

    def open_notebook(*cells, **options):
        tabs.append(server.open(browser, *cells, **options))
        return tabs[-1]

    yield open_notebook
    for tab in tabs:
        server.close(tab)


@pytest.fixture(scope="module")
def _shared(browser, server):
    tab = server.open(browser, "")
    tab.python("import eac_widgets as ew, numpy as np; ex = None")
    yield tab
    server.close(tab)


@pytest.fixture
def tab(_shared):
    """One notebook for all of a module's tests, which each ``show`` a dashboard as ``ex``."""
    _shared.errors.clear()
    yield _shared
    _shared.python("ex and ex.close()")
    assert not _shared.errors
