"""``eac-widgets app``, as its visitors see it."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import eac_widgets as ew
from tests.browser.lab import SLOW, Page, app_server, kernels_of
from tests.browser.waiting import until


@pytest.fixture
def visit(browser, tmp_path):
    soon = ["--Visitors.grace=2", "--Visitors.cull_interval=1", "--Visitors.cull_idle_timeout=999"]
    with (
        app_server(tmp_path, *soon) as (base, server),
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        app = Page(context.new_page())
        app.page.goto(base, timeout=SLOW)
        yield app, server


@pytest.fixture
def birds(tmp_path_factory):
    X, y = ew.make_dataset("blobs", 60)
    path = tmp_path_factory.mktemp("home") / "birds.csv"
    pd.DataFrame(X, columns=["wing", "tail"]).assign(species=y).to_csv(path, index=False)
    return path


def test_one_upload_serves_three_dashboards_from_loopback_alone(visit, birds):
    app, server = visit
    assert {s.laddr.ip for s in server.net_connections() if s.status == "LISTEN"} == {"127.0.0.1"}
    with (explorer := app.dashboard()).repaints("clusters"):
        explorer.upload(birds)
    app.page.get_by_role("tab", name="Compare methods").click()
    comparison = app.dashboard(1)
    assert "k-means" in comparison.says("method0")
    expect(comparison.control("Dataset").locator("select")).to_have_value("birds.csv")
    app.page.get_by_role("tab", name="Hierarchical clustering").click()
    with (hierarchy := app.dashboard(2)).repaints("step"):
        hierarchy.choose("Linkage", "single")
    expect(hierarchy.control("Dataset").locator("select")).to_have_value("birds.csv")

    assert "import" not in app.page.locator("body").inner_text()
    assert not [url for url in app.requests if re.match(f"(?!{app.page.url})http", url)]
    assert not app.errors


def test_an_upload_is_deleted_without_a_beacon_or_the_kernels_help(visit, birds, tmp_path):
    app, server = visit
    with (explorer := app.dashboard()).repaints("clusters"):
        explorer.upload(birds)
    (copy,), (kernel,) = tmp_path.rglob(birds.name), kernels_of(server)
    kernel.suspend()  # Like one that hangs, it can only be killed.
    app.page.close(run_before_unload=False)
    until(lambda: not copy.exists())
    assert not kernel.is_running()
