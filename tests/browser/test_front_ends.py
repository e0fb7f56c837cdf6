"""Notebook 7, Voilà, and what happens to a notebook in the course of a lesson."""

import re

import psutil
from playwright.sync_api import expect

from tests.browser.lab import COMMAND, SLOW, Page, free_port, serving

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


def test_two_explorers_are_independent(lab):
    tab = lab(CELL.format("one", "moons"), CELL.format("two", "blobs"), size=(1366, 1600))
    first, second = tab.run(0).dashboard(0), tab.run(1).dashboard(1)
    before = first.settle().canvas("clusters").get_attribute("data-frame")
    responds(second)
    assert tab.get("[one.dataset, two.dataset]") == ["moons", "iris"]
    assert first.canvas("clusters").get_attribute("data-frame") == before
    responds(first)
    assert not tab.errors


def test_a_cell_run_again_a_reload_and_a_restart(lab):
    tab = lab(CELL.format("ex", "moons")).run()
    page, dashboard = tab.page, tab.dashboard()
    on_moons = dashboard.says("clusters")

    def run_again():
        tab.run()
        expect(dashboard.canvas("clusters")).to_have_attribute("aria-label", on_moons, timeout=SLOW)
        expect(page.locator(".eac-dashboard")).to_have_count(1)
        responds(tab.dashboard())
        assert tab.get("ex.dataset") == "iris"

    responds(dashboard)
    run_again()

    on_iris = dashboard.says("clusters")
    page.evaluate("() => window.jupyterapp.commands.execute('docmanager:save')")
    page.reload()
    tab.wait_for_kernel()
    assert tab.dashboard().says("clusters") == on_iris != on_moons
    with dashboard.repaints("dendrogram"):
        dashboard.choose("Linkage", "average")
    assert tab.get("ex.linkage") == "average"

    tab.restart_kernel()
    assert not tab.get("'ex' in globals()")
    run_again()


def test_the_app_serves_three_dashboards_from_loopback_alone(browser, tmp_path):
    port = free_port()
    base = f"http://127.0.0.1:{port}/"
    command = [COMMAND, "app", "--no-browser", "--port", str(port)]
    with (
        serving(command, f"{base}voila/templates/lab/static/voila.js", tmp_path / "log") as process,
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        sockets = psutil.Process(process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        app = Page(context.new_page())
        app.page.goto(base, timeout=SLOW)
        responds(app.dashboard())
        app.page.get_by_role("tab", name="Compare methods").click()
        assert "k-means" in app.dashboard(1).says("method0")
        app.page.get_by_role("tab", name="Hierarchical clustering").click()
        with (hierarchy := app.dashboard(2)).repaints("step"):
            hierarchy.choose("Linkage", "single")

        assert "import" not in app.page.locator("body").inner_text()
        assert not [url for url in app.requests if re.match(f"(?!{base})http", url)]
        assert not app.errors


def test_the_keyboard_works_the_controls_and_a_large_screen_gets_large_text(lab):
    tab = lab("import eac_widgets as ew\nex = ew.Explorer(); ex", "", size=(1920, 1080)).run()
    d, keys = tab.dashboard(), tab.page.keyboard
    assert tab.get("ex.board.canvases['clusters'].size[2]") > 1.3

    dataset = d.control("Dataset").locator("select")
    dataset.focus()
    with d.repaints("clusters"):
        keys.type("moons")  # To JupyterLab, "m" turns the cell into Markdown.
    assert tab.get("ex.dataset") == "moons"
    assert d.control("Dataset").get_attribute("title") == tab.get(
        "ex.dataset_control.control.tooltip"
    )

    keys.press("Tab")  # Upload
    keys.press("Tab")
    expect(d.root.get_by_role("slider", name="Noise")).to_be_focused()
    before = tab.get("ex.noise")
    with d.repaints("clusters"):
        keys.press("ArrowUp")
    assert tab.get("ex.noise") > before

    for key, name, panel in [("Enter", "Profile", "profile"), ("Space", "Panels", "clusters")]:
        d.root.get_by_role("button", name=name).press(key)
        expect(d.canvas(panel)).to_be_visible()
    d.settle().canvas("dendrogram").press("Shift+Enter")
    expect(tab.page.locator(".jp-InputPrompt").first).to_have_text("[2]:")
