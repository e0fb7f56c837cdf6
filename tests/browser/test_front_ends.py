"""Notebook 7, other hosts, and what happens to a notebook in the course of a lesson."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import jupyter_server

CELL = """import eac_widgets as ew
{0} = ew.Explorer("{1}", n_samples=200, recipe="classic")
{0}"""


def responds(dashboard):
    with dashboard.repaints("clusters"):
        dashboard.choose("Dataset", "iris")


def test_notebook_7(lab):
    tab = lab(CELL.format("ex", "moons"), app="notebook")
    tab.errors.clear()  # Notebook raises one of its own while it starts.
    responds(tab.run().dashboard())
    assert tab.get("len(ex.result.labels)") == 150
    assert not tab.errors


def test_two_explorers_are_independent_dark_dense_and_large(lab):
    cells = CELL.format("one", "moons"), CELL.format("two", "blobs")
    tab = lab(*cells, size=(1920, 1800), dark=True, density=1.5, subshells="disabled")
    first, second = tab.run(0).dashboard(0), tab.run(1).dashboard(1)
    before = first.settle().canvas("clusters").get_attribute("data-frame")
    responds(second)
    assert tab.get("[one.dataset, two.dataset]") == ["moons", "iris"]
    assert first.canvas("clusters").get_attribute("data-frame") == before

    pixels = first.pixels("clusters")
    assert np.median(pixels) < 30
    assert (np.abs(pixels - [0xD8, 0x70, 0]).max(axis=2) < 40).sum() > 500  # Orange, not brown.
    canvas = first.canvas("clusters")
    assert canvas.evaluate("c => c.width / c.clientWidth") == pytest.approx(1.5, 0.01)
    assert canvas.evaluate("c => c.getContext('2d').getTransform().a") > 1.3 * 1.5
    assert not tab.errors


def test_a_reload_a_restart_and_the_saved_picture(lab):
    tab = lab(CELL.format("ex", "moons")).run()
    page, dashboard = tab.page, tab.dashboard()

    def reopen():
        page.evaluate("() => window.jupyterapp.commands.execute('docmanager:save')")
        page.reload()
        tab.wait_for_kernel()

    responds(dashboard)
    on_iris = dashboard.says("clusters")
    reopen()
    assert tab.dashboard().says("clusters") == on_iris
    expect(page.locator(".jp-OutputArea img")).to_have_count(0)
    dashboard.keys("dendrogram", "ArrowDown")
    tab.comes_to("ex.n_clusters is not None", True)

    tab.restart_kernel()
    expect(dashboard.status).to_contain_text("Run the cell")
    expect(dashboard.root.locator(".eac-row").first).to_have_css("opacity", "0.35")
    with_kernel = dashboard.says("clusters")
    dashboard.keys("dendrogram", "ArrowDown")
    assert dashboard.says("clusters") != with_kernel

    reopen()
    expect(page.locator(".jp-OutputArea img")).to_be_visible()
    expect(page.locator(".jp-OutputArea")).not_to_contain_text("model not found")
    output = json.loads(tab.path.read_text("utf-8"))["cells"][0]["outputs"][-1]
    assert base64.b64decode(output["data"]["image/png"]).startswith(b"\x89PNG")
    responds(tab.run().dashboard())
    expect(page.locator(".jp-OutputArea img")).to_have_count(0)


def test_the_first_run_says_that_it_is_compiling(lab, tmp_path):
    cache = f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(tmp_path)!r}"
    tab = lab(f"{cache}\n{CELL.format('ex', 'moons')}").run()
    expect(tab.page.locator(".jp-OutputArea")).to_contain_text("Compiling", timeout=90_000)
    tab.dashboard()
    expect(tab.page.locator(".jp-OutputArea")).not_to_contain_text("Compiling")


def test_the_explorer_under_a_url_prefix_as_on_jupyterhub(browser, tmp_path):
    (tmp_path / "sizes.csv").write_text("a,b\n" + "".join(f"{i},{i % 7}.5\n" for i in range(40)))
    with jupyter_server(tmp_path, prefix="/user/ada/") as server:
        tab = server.open(browser, CELL.format("ex", "moons")).run()
        responds(dashboard := tab.dashboard())
        with dashboard.repaints("clusters"):
            dashboard.upload(tmp_path / "sizes.csv")
        assert tab.get("len(ex.result.labels)") == 40
        own = f"http://127.0.0.1:{server.port}/user/ada/"
        assert not [url for url in tab.requests if re.match(f"(?!{own})http", url)]
        assert not tab.errors
        server.close(tab)


def test_a_dashboard_covers_the_white_that_vs_code_puts_behind_it(lab):
    tab = lab(CELL.format("ex", "moons")).run()
    dashboard = tab.dashboard()
    tab.page.evaluate("document.body.classList.add('vscode-dark')")
    shot = np.asarray(Image.open(io.BytesIO(dashboard.root.screenshot())).convert("L"))
    assert (shot < 70).mean() > 0.7
    assert (shot == 255).mean() < 0.01
    for words in (dashboard.status, dashboard.control("Noise").locator("label")):
        expect(words).to_have_css("color", "rgb(221, 221, 221)")
