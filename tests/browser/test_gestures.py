"""Every gesture that needs no kernel, on a saved page, in Chromium and in Firefox."""

import re
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.plots.base.style import ALERT, FAINT, PALETTE
from tests.browser.lab import Page
from tests.browser.panels import Panels
from tests.browser.waiting import until

X, Y = ew.make_dataset("unequal_blobs", 120)
NAMES = [f"<b>{i}</script>北京" for i in range(len(X))]
MARKUP = "</script><img src=x onerror='document.title=1'>"
METHOD = {"recipe": "classic", "linkage": "average", "n_partitions": 50, "random_state": 0}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The page's address, and the result that it opens on."""
    table = pd.DataFrame(X, columns=[MARKUP, "$data"]).assign(name=NAMES)
    columns = {"features": [MARKUP, "$data"], "name_column": "name", "scaling": "none"}
    with closing(ew.Explorer(table, true_labels=Y, n_clusters=3, **columns, **METHOD)) as ex:
        vary = {"linkage": ["single", "average"], "n_partitions": [50, 7]}
        return ex.save_html(tmp_path_factory.mktemp("page") / "p.html", vary).as_uri(), ex.result


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request):
    if request.param == "firefox":
        yield request.getfixturevalue("firefox")
        return
    with request.getfixturevalue("browser").new_context() as context:
        yield context.new_page()


@pytest.fixture
def panels(page, saved):
    page.goto(saved[0])
    (opened := Panels(page)).says("lifetimes")
    return opened


def test_a_cut_by_drag_key_or_bar_gives_pythons_clusters(panels, saved):
    tree = saved[1].tree

    def shows(k):
        ari = adjusted_rand_score(Y, tree.labels(k))
        panels.comes_to_say("clusters", f"{k} clusters · ARI {ari:.2f}")
        assert f"with {k} clusters" in panels.says("coassociation")
        assert f"k = {k}," in panels.says("lifetimes")
        for name in ("clusters", "dendrogram"):
            used = [panels.painted(name, colour) > 40 for colour in PALETTE[:5]]
            assert used == [i < k for i in range(5)]

    shows(3)
    k = 4 + int(saved[1].lifetimes[3:11].argmax())
    panels.trace("dendrogram", (60, 0.1), (60, tree.levels[-k:][:2].mean()))
    shows(k)
    panels.trace("lifetimes", (2, 0.01))
    shows(2)
    panels.keys("dendrogram", "ArrowDown", "ArrowDown")
    shows(4)
    panels.keys("lifetimes", "a")
    shows(3)


def test_a_lasso_a_branch_and_a_block_select_the_same_cluster(panels, saved):
    result = saved[1]
    rows = result.labels == np.bincount(result.labels).argmin()
    (left, bottom), (right, top) = X[rows].min(axis=0) - 0.05, X[rows].max(axis=0) + 0.05
    start, stop = np.flatnonzero(rows[result.tree.order])[[0, -1]] + [0, 1]
    gestures = [
        ("clusters", (left, bottom), (left, top), (right, top), (right, bottom)),
        ("dendrogram", ((start + stop) / 2, result.tree.levels[-3])),
        ("coassociation", (start + 0.2, start + 0.2), (stop - 0.2, stop - 0.2)),
    ]
    for gesture in gestures:
        panels.trace(*gesture)
        until(lambda: panels.painted("dendrogram", ALERT) > 100)
        assert [panels.painted("clusters", c) > 40 for c in PALETTE[:3]] == [False, False, True]
        assert panels.painted("coassociation", ALERT) > 100
        assert panels.painted("partitions", FAINT) > 300
        panels.keys(gesture[0], "Escape")
        until(lambda: not panels.painted("dendrogram", ALERT))


def test_the_pointer_names_a_point_and_a_pair_in_plain_text(panels, saved):
    row = int(X[:, 1].argmax())
    panels.hover("clusters", *X[row])
    assert until(lambda: panels.tip("clusters")) == f"Row {row} ({NAMES[row]})"
    panels.hover("coassociation", 40, 45)
    words = until(lambda: panels.tip("coassociation"))
    a, b, votes = map(int, re.match(r"Rows (\d+) .* and (\d+) .*\n(\d+) of 50", words).groups())
    assert votes == round(50 * saved[1].coassociation[a, b])
    assert not panels.page.evaluate("() => document.querySelectorAll('b, img').length")


def test_the_tree_and_the_heatmap_zoom_and_pan_together_down_to_single_rows(panels, saved):
    def leaves_at_the_middle():
        panels.page.mouse.move(*panels.point("dendrogram", 0.53, 0.5))
        return int(re.match(r"Row (\d+)", until(lambda: panels.tip("dendrogram")))[1])

    def spans():
        return [np.ptp(panels.edges(name)[:2]) for name in ("dendrogram", "coassociation")]

    whole = spans()
    panels.hover("dendrogram", 30, 0.5)
    panels.page.mouse.wheel(0, -300)
    until(lambda: all(np.divide(spans(), whole) < 0.6))
    panels.keys("dendrogram", "+", "+", "+")
    until(lambda: spans()[0] < 8)
    left = panels.edges("dendrogram")[0]
    panels.page.keyboard.down("Shift")
    panels.trace("dendrogram", (left + 4, 0.5), (left + 2, 0.5))
    panels.page.keyboard.up("Shift")
    until(lambda: panels.edges("dendrogram")[0] == pytest.approx(left + 2, abs=0.1))
    left, right = panels.edges("dendrogram")[:2]
    assert leaves_at_the_middle() == saved[1].tree.order[int(left + 0.53 * (right - left))]
    assert "3 clusters" in panels.says("clusters")
    panels.keys("coassociation", "0")
    until(lambda: spans() == whole)


def test_a_panel_fills_the_board_and_goes_back(panels):
    usual = panels.width("coassociation")
    panels.keys("coassociation", "f")
    until(lambda: panels.width("coassociation") > 2.9 * usual)
    panels.keys("coassociation", "Escape")
    until(lambda: panels.width("coassociation") == usual)


def test_the_page_has_each_setting_and_asks_for_nothing(browser, saved):
    with browser.new_context(offline=True) as context:
        opened = Page(context.new_page())
        opened.page.goto(saved[0])
        opened.page.get_by_label("linkage").select_option("single")
        opened.page.get_by_label("n partitions").select_option("7")
        (panels := Panels(opened.page)).comes_to_say("partitions", "of 7.")
        model = ew.EAC(3, **METHOD | {"linkage": "single", "n_partitions": 7}).fit(X)
        assert f"ARI {adjusted_rand_score(Y, model.labels_):.2f}" in panels.says("clusters")
        assert "7 partitions" in opened.page.locator(".eac-summary").inner_text()
        assert (opened.requests, opened.errors) == ([saved[0]], [])


def test_fingers_cut_name_and_pinch(browser, saved):
    with browser.new_context(has_touch=True) as context:
        page = context.new_page()
        page.goto(saved[0])
        (panels := Panels(page)).says("lifetimes")
        session = context.new_cdp_session(page)

        def touch(*moments):
            for i, places in enumerate([*moments, []]):
                kind = "touchEnd" if not places else "touchMove" if i else "touchStart"
                points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(places)]
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch(*([panels.place("dendrogram", 60, height)] for height in (0.9, 0.5, 0.2)))
        until(lambda: not panels.says("clusters").count(" 3 clusters"))
        touch([panels.place("clusters", *X[X[:, 1].argmax()])])
        assert until(lambda: panels.tip("clusters")).startswith(f"Row {X[:, 1].argmax()} ")
        cut = panels.says("dendrogram")
        touch(
            *([panels.place("dendrogram", 60 + s * d, 0.5) for s in (-1, 1)] for d in (10, 20, 40))
        )
        until(lambda: np.ptp(panels.edges("dendrogram")[:2]) < 50)
        assert panels.says("dendrogram") == cut


def test_jupyterlab_in_firefox_follows_a_gesture_and_a_setting(firefox, server):
    cell = "import eac_widgets as ew\nex = ew.Explorer(n_samples=200, n_clusters=2); ex"
    path = server.write(cell)
    firefox.goto(server.url(f"lab/workspaces/firefox/tree/{path.name}"))
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    run = "() => { window.jupyterapp.commands.execute('notebook:run-cell') }"
    try:
        until(lambda: firefox.evaluate(f"() => {kernel}?.status === 'idle'"), 180)
        firefox.evaluate(run)
        (panels := Panels(firefox)).comes_to_say("clusters", "2 clusters")
        # Python scores only the first cuts ahead, so this score shows that it has followed.
        panels.keys("dendrogram", *["ArrowDown"] * 40)
        panels.comes_to_say("clusters", "42 clusters · ARI")
        firefox.evaluate(f"code => {{ {kernel}.requestExecute({{code}}) }}", "ex.dataset = 'iris'")
        panels.comes_to_say("clusters", "150 points")
    finally:
        firefox.goto("about:blank")
        server.stop_kernels(path.name)
