import numpy as np
from playwright.sync_api import expect

OPEN = "import eac_widgets as ew\nex = ew.HierarchyExplorer({}); ex"


def red(pixels):
    return (np.abs(pixels - [0xC1, 0x27, 0x2D]).max(axis=2) < 25).sum()


def test_stepping_and_playing_by_hand(lab):
    tab = lab(OPEN.format("")).run()
    d = tab.dashboard()
    box = d.root.bounding_box()
    assert box["y"] + box["height"] < 740
    words, player = d.root.locator(".eac-step"), d.root.locator(".eac-player")

    d.press("By hand")
    expect(player).to_contain_text("Merge 1 of 7")
    d.settle()
    with d.repaints("step", "tree", "table"):
        d.press("Step forward")
    with d.repaints("step"):
        d.choose("Linkage", "complete")
    height = tab.get("ex.result.linkage_matrix[1, 2]")
    expect(words).to_contain_text("max d(p, q)")
    expect(words).to_contain_text(f"= {height:.4g}")
    assert all(red(d.pixels(name)) > 20 for name in ("step", "tree", "table"))

    d.choose("Algorithm", "DIANA: split")
    d.press("Rewind")
    expect(words).to_contain_text("largest diameter")
    d.settle()
    with d.repaints("step", "table"):
        d.canvas("step").press("ArrowRight")
    assert tab.get("ex.step") == 2
    last = tab.get("len(ex.result.steps)")
    tab.python(f"ex.step = {last - 2}")
    expect(player).to_contain_text(f"Step {last - 2} of {last}")
    d.press("Play")
    expect(player).to_contain_text(f"Step {last} of {last}")
    expect(words).to_contain_text("is the last point of R")
    assert not tab.errors


def test_iris_the_cut_and_all_linkages_in_the_dark(lab):
    tab = lab(OPEN.format("'iris', linkage='ward', n_clusters=4"), dark=True).run()
    d = tab.dashboard()
    d.press("Clusters")
    d.canvas("confusion").wait_for()
    assert "[0, 24, 14]" in d.settle().says("confusion")
    assert np.median(d.pixels("clusters")) < 40
    with d.repaints("clusters", "dendrogram", "confusion"):
        d.drag("dendrogram", (0.5, 0.7), (0.5, 0.45))
    assert tab.get("ex.n_clusters") == 2

    d.choose("Metric", "cosine")
    expect(d.status).to_contain_text("centroids")
    d.choose("Metric", "Euclidean")
    d.press("Side by side")
    d.canvas("single").wait_for()
    d.settle()
    with d.repaints("single", "ward", "diana"):
        d.slide("Outliers", 0.3)
    with d.repaints("diana"):
        d.click("diana", 0.5, 0.5)
    assert tab.get("ex.algorithm") == "diana"
    assert not tab.errors
