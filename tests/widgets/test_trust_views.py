"""The tabs "Choose k" and "Trust", without a browser."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eac_widgets as ew
from eac_widgets.widgets.base import worker
from eac_widgets.widgets.base.canvas import Pointer

X, _ = ew.make_dataset("blobs", 60, spread=0.3)
QUICK = {"recipe": "classic", "linkage": "average", "n_partitions": 20}


def board_of(explorer):
    return explorer.wait().tab(explorer.view).board


def words(board):
    return " ".join(
        part.value for part in board.children if isinstance(getattr(part, "value", 0), str)
    )


def test_a_click_chooses_k_without_repeating_the_analysis():
    with closing(ew.Explorer("blobs", n_samples=60, view="choose_k", **QUICK)) as ex:
        canvases = board_of(ex).canvases
        assert "favours k = 3" in canvases["pac"].description
        before = canvases["cdf"].frame
        canvases["silhouette"].on_pointer(Pointer("click", np.array([[5.2, 0.3]])))
        assert ex.result.n_clusters == 5
        assert "k = 5" in words(board_of(ex))
        assert canvases["cdf"].frame is before


def test_a_moved_cut_settles_as_a_fit_with_that_cut_does():
    with closing(ew.Explorer(X, view="trust", random_state=0, **QUICK)) as ex:
        for k in None, 7:
            expected = ew.settling(ew.EAC(k, random_state=0, **QUICK).fit(X)).verdict
            assert expected in words(board_of(ex.set(n_clusters=k)))


def test_on_many_rows_trust_shows_every_other_size_and_says_so():
    data, _ = ew.make_dataset("moons", 2100, noise=0.05)
    full = ew.settling(ew.EAC(2, random_state=0, **QUICK).fit(data)).table
    with closing(ew.Explorer(data, view="trust", n_clusters=2, random_state=0, **QUICK)) as ex:
        board = board_of(ex)
        shown = board.canvases["settling"].frame.call[1].table
        assert f"Only the {len(shown)} sizes" in words(board)
    assert len(shown) < len(full)
    pd.testing.assert_frame_equal(shown, full.merge(shown[["n_partitions"]]))


def test_pac_says_why_it_misses_the_rings():
    with closing(ew.Explorer("circles", recipe="auto", view="choose_k")) as ex:
        board = board_of(ex)
        assert "separated groups" in ex.status.summary
        assert "PAC: no stable round clusters" in board.canvases["pac"].description
        assert "does hold separated groups, but PAC" in words(board)


@pytest.mark.parametrize("view", ["why", "choose_k", "trust"])
@pytest.mark.parametrize("truth", [None, np.arange(60) % 2])
def test_drafts_end_in_what_quick_work_shows_at_once(view, truth, monkeypatch):
    ends, updates = [], []
    for delay in 0, np.inf:
        monkeypatch.setattr(worker, "_DRAFTS_FROM", 0)
        monkeypatch.setattr(worker, "_DRAFT_DELAY", delay)
        ex = ew.Explorer(X, true_labels=truth, view=view, synchronous=True, **QUICK)
        with closing(ex):
            board = board_of(ex)
            shown = board.children[0].shown
            ends.append([words(board), *(board.canvases[name].description for name in shown)])
            updates.append(ex._worker.handovers)
            assert ex.set(selection=[1]).wait()._worker.handovers == updates[-1] + 2
    assert ends[0] == ends[1]
    assert updates[0] > updates[1] == 2  # The main panels, and then this tab.


def test_the_button_selects_the_doubtful_rows_of_the_users_table():
    frame = pd.DataFrame(X, [f"<b>{i}</b>" for i in range(60)], ["a", "b"])
    frame.iloc[0, 0] = np.nan
    with closing(ew.Explorer(frame, view="trust", n_clusters=3, missing="drop", **QUICK)) as ex:
        board = board_of(ex)
        board.children[-1].children[0].click()
        doubtful = ex.result.most_doubtful(20)
        np.testing.assert_array_equal(ex.selection, np.sort(doubtful))
        assert f"<td>&lt;b&gt;{doubtful[0]}&lt;/b&gt;</td>" in words(board)


@pytest.mark.parametrize(
    ("arguments", "on_k", "on_trust"),
    [
        ({"partitions": np.arange(60)[:, None] // [20, 10, 20]}, "needs the data", "resamples"),
        ({"data": X[:2], **QUICK}, "4 rows or more", "partitions"),
        ({"data": X, "n_clusters": 1, **QUICK}, "k = 1", "With one cluster"),
        ({"data": X, "n_clusters": 60, **QUICK}, "k = 60", "there are 60"),
        ({"data": sparse.csr_array(X), **QUICK}, "round clusters", "most doubtful"),
    ],
)
def test_awkward_cases_are_explained(arguments, on_k, on_trust):
    with closing(ew.Explorer(**arguments, view="choose_k")) as ex:
        assert on_k in words(board_of(ex))
        assert on_trust in words(board_of(ex.set(view="trust")))


def test_with_no_doubtful_row_there_is_no_button_to_select_them():
    with closing(ew.Explorer(X, view="trust", n_clusters=1, **QUICK)) as ex:
        button = board_of(ex).children[-1].children[0]
        assert button.layout.display == "none"
        ex.set(n_clusters=3).wait()
        assert button.layout.display is None
