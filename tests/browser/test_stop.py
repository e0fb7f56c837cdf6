import pytest
from playwright.sync_api import expect

from tests.browser.lab import SLOW, Dashboard

START = "import eac_widgets as ew\nex = ew.Comparison(n_repeats=10_000); ex"
WAIT = "print('complete:', ex.result.complete)"
# Holds the kernel until the test has pressed Stop, so that the press comes before the wait.
HOLD = "import os, time\nwhile not os.path.exists('pressed'): time.sleep(0.05)"


def run_all(tab):
    tab.command("notebook:run-all-cells")
    dashboard = Dashboard(tab.page, 0)
    dashboard.status.wait_for(timeout=SLOW)
    return dashboard


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_stop_ends_the_wait_of_the_next_cell_and_resume_goes_on(lab, subshells):
    tab = lab(START, "print('waiting', flush=True)\n" + WAIT, "print('last')", subshells=subshells)
    d, outputs = run_all(tab), tab.page.locator(".jp-OutputArea")
    expect(outputs.nth(1)).to_contain_text("waiting")
    d.press("Stop")
    expect(outputs.nth(1)).to_contain_text("complete: False")
    expect(outputs.nth(2)).to_contain_text("last")
    expect(d.status).to_contain_text("before it was stopped")
    stopped_at = tab.get("len(ex.table)")
    d.press("Resume")
    tab.comes_to(f"len(ex.shown.result.runs) > {stopped_at}", True)
    d.press("Stop")
    expect(d.status).to_contain_text("before it was stopped")
    assert not tab.errors


def test_stop_waits_for_a_cell_that_is_busy_with_something_else(lab):
    tab = lab(START, HOLD, WAIT, subshells="disabled")
    run_all(tab).press("Stop")
    (tab.path.parent / "pressed").touch()
    expect(tab.page.locator(".jp-OutputArea").nth(2)).to_contain_text("complete: False")


def test_stop_is_switched_off_once_no_fit_is_left(tab):
    d = tab.show("Comparison(n_repeats=1, n_samples=60)")
    stop = d.root.get_by_role("button", name="Stop")
    expect(stop).to_be_disabled()
    expect(stop).not_to_have_css("opacity", "1")
