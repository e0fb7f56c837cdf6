"""The course's pages, opened as files in a browser without a network."""

import pytest
from playwright.sync_api import expect

from eac_widgets.course.pages import write_pages
from tests.browser.lab import Page
from tests.browser.panels import Panels


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return write_pages(tmp_path_factory.mktemp("pages"), progress=False)


@pytest.fixture
def page(index, browser):
    with browser.new_context(offline=True) as context:
        watched = Page(context.new_page())
        watched.page.goto(index.as_uri())
        yield watched.page
    assert not watched.errors
    assert all(url.startswith(("file:", "data:")) for url in watched.requests)


def test_the_links_lead_through_all_lessons_and_each_shows_its_dashboards(page):
    page.get_by_role("link", name="How far apart").click()
    for lesson in range(1, 9):
        expect(page.locator("h1")).to_contain_text(f"{lesson}. ")
        expect(page.locator("figure:visible, iframe:visible").first).to_be_visible()
        expect(page.get_by_text("Solution", exact=True)).to_have_count(3)
        page.locator("main a").last.click()
    assert page.url.endswith("index.html")


def test_the_panels_are_live(page):
    panels = Panels(page.frames[1])
    panels.comes_to_say("clusters", "2 clusters · ARI 1.00")
    page.frame_locator("iframe").locator("[data-panel=lifetimes]").press("ArrowRight")
    panels.comes_to_say("clusters", "3 clusters")


def test_the_lists_step_through_agnes(page):
    page.get_by_role("link", name="How far apart").click()
    steps = page.locator(".pictures").first
    expect(steps.locator("figure:visible")).to_contain_text("max d(p, q)")
    steps.get_by_label("linkage").select_option("average")
    steps.get_by_label("step").select_option("1")
    expect(steps.locator("figure:visible")).to_contain_text("÷ (1 × 1)")
