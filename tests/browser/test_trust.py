"""The tabs "Choose k" and "Trust" in JupyterLab."""

from playwright.sync_api import expect

CELL = """import eac_widgets as ew
ex = ew.Explorer("blobs", n_samples=150, noise=0.2, recipe="classic", linkage="average")
ex"""


def test_choose_k_and_then_select_the_doubtful_rows(lab):
    tab = lab(CELL).run()
    dashboard = tab.dashboard()
    dashboard.press("Choose k")
    tab.python("ex.wait()")
    assert "favours k = 3" in dashboard.settle().says("silhouette")
    with dashboard.repaints("lifetime", "pac", "silhouette", "agreement"):
        dashboard.click("silhouette", 0.595, 0.5)
    assert tab.get("ex.result.n_clusters") == 6

    dashboard.press("Trust")
    tab.python("ex.wait()")
    assert "ARI with the result" in dashboard.settle().says("settling")
    doubtful = tab.get("ex.result.most_doubtful(20)")
    expect(dashboard.root.locator("td").first).to_have_text(str(doubtful[0]))
    with dashboard.repaints("confidence"):
        dashboard.press("Select")
    assert tab.get("ex.selection") == sorted(doubtful)
    assert not tab.errors
