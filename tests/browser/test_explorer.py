"""The explorer in JupyterLab: its controls, and gestures that Python follows."""

import re

import pytest
from playwright.sync_api import expect

from eac_widgets.plots.base.style import ALERT, FAINT, INK, PALETTE
from tests.browser.waiting import until

PANELS = "partitions", "coassociation", "clusters", "dendrogram", "lifetimes"
SMALL = "n_samples=200, n_partitions=30"


def fading(dashboard):
    return dashboard.canvas("clusters").locator("..")


def test_the_first_screen_leads_from_single_linkage_to_the_repair_of_average(tab):
    d = tab.show("Explorer()")
    assert "2 clusters · ARI 1.00" in d.says("clusters")
    expect(d.control("Recipe").locator("option:checked")).to_have_text("classic")
    notebook, box = tab.page.locator(".jp-Notebook").bounding_box(), d.root.bounding_box()
    assert box["y"] + box["height"] <= notebook["y"] + notebook["height"]

    d.press("Pin")
    d.choose("Linkage", "average")
    d.comes_to_say("current", "linkage average")
    assert "ARI 1.00" in d.says("pinned")
    assert min(d.painted(name, ALERT) for name in ("pinned_tree", "current_tree")) > 20
    d.press("It misses the classes. See why")
    expect(d.root.locator(".eac-lead")).to_contain_text("reach across the gap")
    assert "mix classes" in d.says("bridging")
    d.press("Apply")
    expect(d.root).to_contain_text("The result is right: ARI 1.00")
    assert not [url for url in tab.requests if not re.match(r"(blob:)?http://127.0.0.1|data:", url)]


def test_the_controls_and_python_change_the_panels(tab):
    d = tab.show(f"Explorer({SMALL})")
    with d.repaints(*PANELS):
        d.choose("Dataset", "iris")
    with d.repaints("partitions", "coassociation", "dendrogram"):
        d.slide("Ensemble size", 0.2)
    with d.repaints("partitions", "coassociation", "dendrogram", "lifetimes"):
        d.choose("Recipe", "auto")
    handle = d.control("Noise").locator(".noUi-handle")
    handle.hover()
    box = handle.bounding_box()
    tab.page.mouse.down()
    for step in (40, 80):
        with d.repaints("clusters"):
            tab.page.mouse.move(box["x"] + step, box["y"] + 5)
    tab.page.mouse.up()

    with d.repaints(*PANELS):
        tab.python("ex.dataset = 'moons'; ex.noise = 0.0131; ex.noise = 0.0513")
    expect(d.control("Dataset").locator("option:checked")).to_have_text("moons")
    expect(d.control("Noise")).to_contain_text("0.05")
    assert tab.get("ex.noise") == 0.0513


def test_python_follows_the_cut_and_a_double_click_on_auto_k_is_the_rules_k(tab):
    d = tab.show(f"Explorer(linkage='average', {SMALL})")
    ruled = tab.get("ex.result.n_clusters")
    d.trace("dendrogram", (100, 0.8), (100, 0.5))
    k = int(re.search(r"(\d+) clusters", d.says("clusters"))[1])
    tab.comes_to("ex.n_clusters", k)
    assert k == pytest.approx(tab.get("ex.result.tree.clusters_at(0.5)"), abs=2)
    d.trace("lifetimes", (5, 0.001))
    d.keys("lifetimes", "ArrowLeft")
    tab.comes_to("ex.n_clusters", 4)
    tab.python("ex.n_clusters = 90")
    d.comes_to_say("clusters", "90 clusters · ARI")
    d.root.get_by_role("button", name="auto k").dblclick()
    d.comes_to_say("clusters", f" {ruled} clusters")
    d.settle()
    assert tab.get("ex.n_clusters") is None


def test_the_cut_moves_while_the_kernel_is_blocked(tab, tmp_path):
    d, flag = tab.show(f"Explorer(n_clusters=2, {SMALL})"), tmp_path / "go on"
    tab.start(f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.05)")
    try:
        d.keys("dendrogram", *["ArrowDown"] * 3)
        d.comes_to_say("clusters", "5 clusters · ARI")
    finally:
        flag.touch()
    tab.comes_to("ex.n_clusters", 5)
    assert "5 clusters" in d.settle().says("clusters")


def test_a_selection_reaches_python_and_every_tab(tab):
    d = tab.show(f"Explorer('unequal_blobs', recipe='classic', n_clusters=3, {SMALL})")
    selected = "np.bincount(ex.shown.data.truth[ex.selection], minlength=3)"
    start = tab.get("ex.shown.data.truth[ex.result.tree.order].tolist().index(1)")
    d.trace("dendrogram", (start + 30, tab.get("ex.result.tree.levels[-3]")))
    tab.comes_to(selected, [0, 60, 0])
    d.keys("dendrogram", "Escape")
    tab.comes_to(selected, [0, 0, 0])

    d.trace("clusters", tab.get("ex.shown.data.X[7]"))
    d.comes_to_say("clusters", "Who lands with row")
    d.choose("Colour by", "cluster")
    d.comes_to_say("clusters", "3 clusters")

    small = "ex.shown.data.X[ex.shown.data.truth == 2]"
    (left, bottom), (right, top) = tab.get(f"[{small}.min(0) - 0.08, {small}.max(0) + 0.08]")
    d.trace("clusters", (left, bottom), (left, top), (right, top), (right, bottom))
    tab.comes_to(selected, [0, 0, 20])
    for labels, name, lit in [
        (["Classes"], "classes", PALETTE[2]),
        (["Why?"], "merge", INK),
        (["k map"], "now", PALETTE[2]),
    ]:
        d.open(*labels)
        d.says(name)
        assert d.painted(name, FAINT) > 300
        assert d.painted(name, lit) > 30
        assert d.painted(name, PALETTE[0]) < 30
    d.comes_to_say("average", "The best")
    d.trace("average", (2.5, 0.5))
    tab.comes_to("[ex.linkage, ex.k_range and ex.k_range[0]]", ["average", 2])


def test_a_zoomed_heatmap_gets_its_single_rows(tab):
    d = tab.show("Explorer('blobs', n_samples=1000, recipe='classic', n_partitions=10)")
    d.keys("coassociation", *"++++++")
    order, middle = tab.get("ex.result.tree.order"), int(sum(d.edges("coassociation")[2:]) / 2)
    column = int(sum(d.edges("coassociation")[:2]) / 2)

    def names_both():
        d.hover("coassociation", column + 1.5, middle + 0.5)
        d.hover("coassociation", column + 0.5, middle + 0.5)
        return d.tip("coassociation").startswith(f"Rows {order[middle]} and {order[column]}\n")

    assert until(names_both)


def test_the_controls_under_more_change_nothing_by_themselves(tab):
    d = tab.show("Explorer()")
    before = d.canvas("dendrogram").bounding_box()
    d.press("More ▾")
    for dataset, points in [("wine", "178 points"), ("circles", "600 points")]:
        d.choose("Dataset", dataset)
        d.comes_to_say("clusters", points)
    assert "ARI 1.00" in d.settle().says("clusters")
    assert tab.get("[ex.k_range, ex.n_clusters, ex.n_samples]") == [None] * 3
    tab.python("ex.k_range = (150, 200)")
    expect(d.control("k range")).to_contain_text("150 – 200")
    d.settle()
    assert tab.get("ex.k_range") == [150, 200]
    d.control("k range").locator(".noUi-handle").first.press("ArrowLeft")
    tab.comes_to("ex.k_range", [149, 200])

    readout = d.control("Outliers").locator(".widget-readout")
    readout.fill("5%")
    readout.press("Enter")
    tab.comes_to("ex.outliers", 0.05)
    d.press("More ▾")
    expect(d.control("k range")).to_have_count(0)
    assert d.settle().canvas("dendrogram").bounding_box() == before


def test_the_player_the_pages_and_a_scenario(tab):
    d = tab.show("Explorer(n_samples=200)")
    for button, words in [("Rewind", "Partition 1 of 1"), ("Step forward", "Partitions 1–2 of 2")]:
        d.press(button)
        d.comes_to_say("partitions", words)
    d.press("Play")
    expect(d.canvas("partitions")).to_have_attribute("aria-label", re.compile(r"of \d\d\."))
    d.press("Go to the end")
    d.comes_to_say("partitions", "1–6 of 200")
    d.press("›")
    d.comes_to_say("partitions", "7–12 of 200")
    d.trace("partitions", (1.5, 1.5))
    d.comes_to_say("partitions", "Partition 11 of 200")
    d.choose("Scenario", "average link fails")
    d.comes_to_say("clusters", "2 clusters · ARI 0.00")
    expect(d.control("Scenario").locator("option:checked")).to_have_text("average link fails")


def test_a_panel_of_its_own_has_its_own_size_and_stays_linked(tab):
    tab.show(f"Explorer(n_clusters=2, {SMALL})", "display(ex); ex.panel('clusters')")
    main, single = tab.dashboard(0), tab.dashboard(1)
    assert single.width("clusters") > 2.5 * main.width("clusters")
    for d in (main, single):
        (left, right, top, bottom), box = d.edges("clusters"), d.canvas("clusters").bounding_box()
        assert (right - left) / box["width"] == pytest.approx((top - bottom) / box["height"], 0.01)
    main.keys("dendrogram", "ArrowDown")
    single.comes_to_say("clusters", "3 clusters")
    single.trace("clusters", (-1.05, 0), (-1.05, 1.05), (1.05, 1.05), (1.05, 0))
    assert until(lambda: main.painted("dendrogram", ALERT))


def test_long_work_and_errors(tab):
    d = tab.show(f"Explorer({SMALL})")
    tab.python("ex.set(dataset='uniform', n_features=60, n_samples=15000, n_partitions=5000)")
    expect(d.root.locator("progress")).to_be_visible()
    expect(fading(d)).to_have_css("opacity", "0.35")
    assert tab.get("1 + 1") == 2
    tab.python("ex.set(dataset='iris', n_samples=None, n_partitions=20)")
    assert "150 points" in d.settle().says("clusters")
    expect(fading(d)).to_have_css("opacity", "1")

    tab.python("ex.k_range = (2, 999)")
    expect(d.settle("error").status).to_contain_text("Out of date. The largest k of k_range")
    expect(fading(d)).to_have_css("opacity", "0.35")


def test_on_a_small_screen_the_sliders_are_usable_and_no_words_are_cut(tab):
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    try:
        d = tab.show(f"Explorer(recipe='auto', {SMALL})")
        rows = [d.control(label).bounding_box()["y"] for label in ("Recipe", "Linkage")]
        assert rows[0] == rows[1]
        d.press("More ▾")
        expect(d.control("k range")).to_be_visible()
        tracks = d.root.locator(".noUi-base:visible")
        assert min(track.bounding_box()["width"] for track in tracks.all()) >= 80
        words = d.root.locator("label, .widget-readout, button, .eac-status span")
        overflowing = (
            "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
        )
        assert words.evaluate_all(overflowing) == []
    finally:
        tab.page.set_viewport_size({"width": 1366, "height": 768})


def test_the_keyboard_works_the_controls(tab):
    d, keys = tab.show(f"Explorer({SMALL})"), tab.page.keyboard
    d.control("Dataset").locator("select").focus()
    keys.type("moons")  # To JupyterLab, "m" turns the cell into Markdown.
    tab.comes_to("ex.dataset", "moons")
    tooltip = tab.get("ex.status.tooltips['Dataset']")
    assert d.control("Dataset").get_attribute("title") == tooltip

    keys.press("Tab")  # Upload
    keys.press("Tab")
    expect(d.root.get_by_role("slider", name="Noise")).to_be_focused()
    keys.press("ArrowUp")
    tab.comes_to("ex.noise", 0.002)
    for key, name, panel in [("Enter", "Profile", "profile"), ("Space", "Panels", "clusters")]:
        d.root.get_by_role("button", name=name, exact=True).press(key)
        expect(d.canvas(panel)).to_be_visible()
    prompt = tab.page.locator(".jp-InputPrompt").first
    before = prompt.inner_text()
    d.settle().canvas("dendrogram").press("Shift+Enter")
    expect(prompt).not_to_have_text(before)


def test_choose_k_and_then_select_the_doubtful_rows(tab):
    d = tab.show("Explorer('blobs', n_samples=150, noise=0.2, recipe='classic', linkage='average')")
    d.open("How sure?")
    assert "favours k = 3" in d.says("silhouette")
    with d.settle().repaints("lifetime", "pac", "silhouette", "agreement"):
        d.trace("silhouette", (6, 0.2))
    assert tab.get("ex.result.n_clusters") == 6

    d.open("Trust")
    assert "ARI with the result" in d.says("settling")
    doubtful = tab.get("ex.result.most_doubtful(20)")
    expect(d.root.locator("td").first).to_have_text(str(doubtful[0]))
    with d.settle().repaints("confidence"):
        d.press("Select")
    assert tab.get("ex.selection") == sorted(doubtful)


def test_the_export_tab_has_the_page(tab):
    d = tab.show(f"Explorer(view='export', {SMALL})")
    with tab.page.expect_download() as pending:
        d.root.get_by_title("Web page as .html").click()
    assert pending.value.suggested_filename == "circles_page.html"
    assert 'id="eac-page"' in pending.value.path().read_text("utf-8")


def test_the_comparison_fills_its_grids_and_sweeps(tab):
    d = tab.show("Comparison(n_repeats=3, sweep_repeats=1, n_samples=400)")
    d.comes_to_say("method1", "EAC-SL: ARI")
    assert d.painted("method1", PALETTE[1]) > 50
    d.choose("Vary", "noise")
    until(lambda: (d.painted("sweep", PALETTE[1]) or 0) > 100)
    tab.python("ex.set(vary=None, n_repeats=5000)")
    expect(d.status).to_contain_text("of 20000")
    d.press("Stop")
    expect(d.status).to_contain_text("before it was stopped")
