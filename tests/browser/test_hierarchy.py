from playwright.sync_api import expect

from eac_widgets.plots.base.style import ALERT
from tests.browser.waiting import until


def test_stepping_and_playing_by_hand(tab):
    d = tab.show("HierarchyExplorer()")
    box = d.root.bounding_box()
    assert box["y"] + box["height"] < 740
    words, player = d.root.locator(".eac-step"), d.root.locator(".eac-player")

    d.press("By hand")
    expect(player).to_contain_text("Merge 1 of 7")
    with d.settle().repaints("step", "tree", "table"):
        d.press("Step forward")
    with d.repaints("step"):
        d.choose("Linkage", "complete")
    height = tab.get("ex.result.linkage_matrix[1, 2]")
    expect(words).to_contain_text("max d(p, q)")
    expect(words).to_contain_text(f"= {height:.4g}")
    assert all(d.painted(name, ALERT) > 20 for name in ("step", "tree", "table"))
    d.trace("tree", (4, tab.get("ex.result.linkage_matrix[-1, 2]")))
    tab.comes_to("ex.step", 7)

    d.choose("Algorithm", "DIANA: split")
    expect(player).to_contain_text("Step")
    d.press("Rewind")
    expect(words).to_contain_text("largest diameter")
    with d.settle().repaints("step", "table"):
        d.canvas("step").press("ArrowRight")
    assert tab.get("ex.step") == 2
    last = tab.get("len(ex.result.steps)")
    tab.python(f"ex.step = {last - 2}")
    expect(player).to_contain_text(f"Step {last - 2} of {last}")
    d.press("Play")
    expect(player).to_contain_text(f"Step {last} of {last}")
    expect(words).to_contain_text("is the last point of R")


def test_iris_the_cut_and_all_linkages(tab):
    d = tab.show("HierarchyExplorer('iris', linkage='ward', n_clusters=4)")
    d.open("Clusters")
    assert "[0, 24, 14]" in d.says("confusion")
    with d.settle().repaints("clusters", "dendrogram", "confusion"):
        d.trace("dendrogram", (75, 3), (75, tab.get("ex.result.linkage_matrix[-2:, 2].mean()")))
    assert tab.get("ex.n_clusters") == 2
    d.hover("clusters", *tab.get("ex.shown.points.xy[0]"))
    assert until(lambda: d.tip("clusters")).startswith("Row ")

    d.choose("Metric", "cosine")
    expect(d.status).to_contain_text("centroids")
    d.choose("Metric", "Euclidean")
    d.open("Side by side")
    d.says("single")
    with d.settle().repaints("single", "ward", "diana"):
        d.slide("Outliers", 0.3)
    with d.repaints("diana"):
        d.click("diana", 0.5, 0.5)
    assert tab.get("ex.algorithm") == "diana"
