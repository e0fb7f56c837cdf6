import base64
import io
import json
import re

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect

from eac_widgets.plots.base.style import ALERT, PALETTE

PANELS = "partitions", "coassociation", "clusters", "dendrogram", "lifetimes"


def cell(arguments="recipe='classic'"):
    return f"import eac_widgets as ew\nex = ew.Explorer({arguments}); ex"


def painted(pixels, colour):
    """How many pixels have about that colour."""
    return int((np.abs(pixels - 255 * np.array(to_rgb(colour))).max(axis=2) < 40).sum())


def fading(dashboard):
    return dashboard.canvas("clusters").locator("..")


@pytest.mark.parametrize("subshells", ["perCommTarget", "disabled"])
def test_the_four_controls_change_the_panels(lab, subshells):
    tab = lab(cell(""), subshells=subshells).run()
    d = tab.dashboard()
    assert "2 clusters · ARI 1.00" in d.says("clusters")
    assert min(painted(d.pixels("clusters"), colour) for colour in PALETTE[:2]) > 500
    notebook, box = tab.page.locator(".jp-Notebook").bounding_box(), d.root.bounding_box()
    assert box["y"] + box["height"] <= notebook["y"] + notebook["height"]

    for dataset, share in [("iris", 0.9), ("circles", 0.1)]:
        with d.repaints(*PANELS):
            d.choose("Dataset", dataset)
        with d.repaints(*PANELS):
            d.slide("Noise", share)
        with d.repaints("partitions", "coassociation", "dendrogram", "lifetimes"):
            d.slide("Ensemble size", share)
        for linkage in ("complete", "recipe's choice"):
            with d.repaints("coassociation", "dendrogram", "lifetimes"):
                d.choose("Linkage", linkage)
    expect(d.control("Linkage").locator("option:checked")).to_have_text("recipe's choice")

    with d.repaints(*PANELS):
        tab.python("ex.dataset = 'moons'; ex.noise = 0.0131; ex.noise = 0.0513")
    expect(d.control("Dataset").locator("option:checked")).to_have_text("moons")
    expect(d.control("Noise")).to_contain_text("0.05")
    assert tab.get("ex.noise") == 0.0513
    assert tab.errors == []
    assert [
        url for url in tab.requests if not re.match(r"(blob:)?http://127.0.0.1|data:", url)
    ] == []


def test_panels_follow_a_moving_slider_and_the_cut(lab):
    tab = lab(cell("recipe='classic', linkage='average'")).run()
    d, mouse = tab.dashboard(), tab.page.mouse
    handle = d.control("Noise").locator(".noUi-handle")
    handle.hover()
    box = handle.bounding_box()
    mouse.down()
    for step in (20, 40, 60):
        with d.repaints("clusters"):
            mouse.move(box["x"] + step, box["y"] + 5, steps=5)
    mouse.up()

    with d.repaints("dendrogram", "clusters", "coassociation", "lifetimes"):
        d.drag("dendrogram", (0.5, 0.2), (0.5, 0.5))
    assert tab.get("ex.result.cut.height") == pytest.approx(0.49, abs=0.04)
    tab.python("ex.n_clusters = 2; ex.wait()")
    with d.settle().repaints("clusters"):
        x = tab.get("(5 - (m := ex.board.canvases['lifetimes'].frame.to_data)[0, 2]) / m[0, 0]")
        d.click("lifetimes", x, 0.7)
    assert "5 clusters" in d.says("clusters")
    with d.repaints("clusters"):
        d.canvas("lifetimes").press("ArrowLeft")
    assert tab.get("ex.n_clusters") == 4
    with d.repaints("clusters"):
        d.press("auto k")
    assert tab.get("ex.n_clusters") is None


def test_the_pictures_stay_in_sight_under_the_open_fold(lab):
    tab = lab(cell("'three_rings', recipe='classic'")).run()
    d, notebook = tab.dashboard(), tab.page.locator(".jp-WindowedPanel-outer").bounding_box()
    before = d.canvas("dendrogram").bounding_box()
    d.press("More ▾")
    expect(d.control("Gap")).to_be_visible()
    box = d.settle().canvas("dendrogram").bounding_box()
    assert box["y"] + box["height"] <= notebook["y"] + notebook["height"]
    with d.repaints(*PANELS):
        d.slide("Gap", 0.2)
    d.press("More ▾")
    expect(d.control("Gap")).to_have_count(0)
    assert d.settle().canvas("dendrogram").bounding_box() == before


def test_a_selection_lights_up_in_every_panel(lab):
    tab = lab(cell("'unequal_blobs', recipe='classic', n_clusters=3")).run()
    d, linked = tab.dashboard(), PANELS[:4]

    def selected_classes():
        return tab.get(
            "__import__('numpy').bincount(ex.shown.data.truth[ex.selection], minlength=3)"
        )

    with d.repaints(*linked):
        d.drag("clusters", (0.2, 0.11), (0.95, 0.11), (0.95, 0.33), (0.2, 0.33))
    assert selected_classes() == [0, 0, 60]
    assert min(painted(d.pixels(name), ALERT) for name in ("dendrogram", "coassociation")) > 40
    assert painted(d.pixels("clusters"), PALETTE[0]) == 0
    with d.repaints(*linked):
        d.canvas("clusters").press("Escape")

    def place(name, x, y):
        frame = f"ex.board.canvases[{name!r}].frame"
        return tab.get(f"__import__('numpy').linalg.solve({frame}.to_data, [{x}, {y}, 1])[:2]")

    start = tab.get("ex.shown.data.truth[ex.result.tree.order].tolist().index(1)")
    with d.repaints(*linked):
        d.click("dendrogram", *place("dendrogram", start + 90, "ex.result.cut.height - 0.03"))
    assert selected_classes() == [0, 180, 0]
    with d.repaints(*linked):
        corners = (place("coassociation", start + i, start + i) for i in (40, 140))
        d.drag("coassociation", *corners)
    assert selected_classes() == [0, pytest.approx(100, abs=8), 0]

    with d.repaints("clusters"):
        tab.page.mouse.move(
            *d.point("coassociation", *place("coassociation", start + 30, start + 90))
        )
    words = d.root.locator(".eac-tip:visible").inner_text()
    a, b, votes = map(int, re.match(r"Rows (\d+) and (\d+)\s+(\d+) of 200", words).groups())
    assert votes == round(200 * tab.get(f"ex.result.coassociation[{a}, {b}]"))

    with d.repaints("clusters"):
        d.click("clusters", *place("clusters", *tab.get("ex.shown.data.X[7]")))
    assert f"Who lands with row {tab.get('ex.focus')}" in d.says("clusters")
    with d.repaints("partitions"):
        d.press("›")
    with d.repaints("partitions"):
        d.click("partitions", 0.5, 0.8)
    assert "Partition 11 of 200" in d.says("partitions")


def test_stepping_scenarios_and_repairs(lab):
    tab = lab(cell()).run()
    d = tab.dashboard()
    for button, words in [("Rewind", "Partition 1 of 1"), ("Step forward", "Partitions 1–2 of 2")]:
        with d.repaints("partitions", "coassociation", "dendrogram"):
            d.press(button)
        assert words in d.says("partitions")
    d.press("Play")
    expect(d.canvas("partitions")).to_have_attribute("aria-label", re.compile(r"of \d\d\."))
    d.press("Go to the end")
    assert tab.get("ex.step") is None

    with d.settle().repaints("clusters"):
        d.choose("Scenario", "noise breaks single link")
    expect(d.control("Scenario").locator("option:checked")).to_have_text("noise breaks single link")
    with d.repaints("clusters"):
        d.choose("Scenario", "average link fails")
    assert "ARI 0.00" in d.says("clusters")
    d.press("Why?")
    expect(d.root).to_contain_text("partitions hold a cluster that bridges two classes")
    with d.settle().repaints("bridging", "merge"):
        d.press("Apply")
    expect(d.root).to_contain_text("The result is right: ARI 1.00")

    d.press("k map")
    expect(d.canvas("average")).to_have_attribute("aria-label", re.compile("45 of 45"))
    with d.settle().repaints("now"):
        d.click("average", 0.32, 0.1)
    assert tab.get("ex.k_range") == [2, 10]


def test_long_work_and_errors(lab):
    tab = lab(cell()).run()
    d = tab.dashboard()
    tab.python("ex.set(dataset='uniform', n_features=60, n_samples=15000, n_partitions=5000)")
    expect(d.root.locator("progress")).to_be_visible()
    expect(fading(d)).to_have_css("opacity", "0.35")
    assert tab.get("1 + 1") == 2
    expect(d.root.locator("progress")).to_be_visible()
    tab.python("ex.set(dataset='iris', n_samples=None, n_partitions=20)")
    assert "150 points" in d.settle().says("clusters")
    expect(fading(d)).to_have_css("opacity", "1")

    tab.python("ex.k_range = (2, 999)")
    expect(d.settle("error").status).to_contain_text("Out of date. The largest k of k_range")
    expect(fading(d)).to_have_css("opacity", "0.35")


def test_dark_and_dense_a_panel_of_its_own_and_the_saved_picture(lab):
    tab = lab(cell(), "ex.panel('dendrogram')", dark=True, density=2).run()
    d = tab.dashboard()
    pixels = d.pixels("clusters")
    assert np.median(pixels) < 30
    assert (pixels.min(axis=2) > 180).sum() > 500
    assert painted(pixels, "#d87000") > 500  # Orange, not brown.
    assert d.canvas("clusters").evaluate("canvas => canvas.width / canvas.clientWidth") == 2

    single = tab.run(1).dashboard(1)
    with single.repaints("dendrogram"):
        single.drag("dendrogram", (0.5, 0.5), (0.5, 0.1))
    assert "1 cluster " in d.says("clusters")

    tab.command("docmanager:save")
    expect(tab.page.locator(".jp-mod-dirty")).to_have_count(0)
    output = json.loads(tab.path.read_text("utf-8"))["cells"][0]["outputs"][-1]
    picture = Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"])))
    assert painted(np.asarray(picture.convert("RGB")), PALETTE[1]) > 2000


def test_the_first_run_says_that_it_is_compiling(lab, tmp_path):
    tab = lab(f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(tmp_path)!r}\n{cell()}").run()
    expect(tab.page.locator(".jp-OutputArea")).to_contain_text("Compiling", timeout=90_000)
    tab.dashboard()
    expect(tab.page.locator(".jp-OutputArea")).not_to_contain_text("Compiling")


def test_the_comparison_fills_its_grids_and_sweeps(lab):
    tab = lab("import eac_widgets as ew\nc = ew.Comparison(n_repeats=10, sweep_repeats=1); c").run()
    d = tab.dashboard()
    assert "EAC-SL: ARI 1.00 ± 0.00" in d.says("method1")
    assert painted(d.pixels("method1"), PALETTE[1]) > 300
    d.choose("Vary", "noise")
    expect(d.root).to_contain_text("EAC-SL breaks at noise")
    assert painted(d.settle().pixels("sweep"), PALETTE[1]) > 100
    tab.python("c.set(vary=None, n_repeats=5000)")
    expect(d.status).to_contain_text("of 20000")
    d.press("Stop")
    expect(d.status).to_contain_text("before it was stopped")
