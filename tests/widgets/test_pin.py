"""Pinning a result, and what the comparison finds."""

from contextlib import closing

import numpy as np
import pytest
from scipy.cluster import hierarchy

import eac_widgets as ew
from eac_widgets.core.tree import Tree
from eac_widgets.widgets.explorer import differences


def groups(Z):
    members = [frozenset([i]) for i in range(len(Z) + 1)]
    for a, b in Z[:, :2].astype(int):
        members.append(members[a] | members[b])
    return members[len(Z) + 1 :]


@pytest.mark.parametrize("seed", range(5))
def test_the_first_merges_that_differ_are_those_of_a_search_over_sets(seed):
    X = np.random.default_rng(seed).normal(size=(25, 2))
    A, B = hierarchy.single(X), hierarchy.average(X)
    foreign = next(i for i, group in enumerate(groups(B)) if group not in groups(A))
    assert differences.first_foreign_merge(Tree(B), Tree(A)) == foreign
    assert differences.first_foreign_merge(Tree(A), Tree(A)) is None
    labels = hierarchy.fcluster(A, 6, "maxclust")
    mixed = [i for i, group in enumerate(groups(B)[:-2]) if len(set(labels[list(group)])) > 1]
    assert differences.first_crossing_merge(Tree(B), 3, labels) == mixed[0]


def test_renamed_clusters_move_no_row():
    before = np.array([0, 0, 0, 1, 1, 2])
    assert differences.moved_rows(before, 2 - before).tolist() == []
    assert differences.moved_rows(before, np.array([1, 1, 0, 0, 0, 0])).tolist() == [2, 5]


def test_the_pinned_result_stays_while_the_current_one_changes():
    with closing(ew.Explorer()) as ex:
        assert ex.pinned is None
        single = ex.result
        ex.pin().set(linkage="average", n_clusters=2).wait()
        assert ex.pinned is single
        assert ex.result.ensemble is single.ensemble
        says = {name: c.description for name, c in ex.tab("pinned").board.canvases.items()}
        assert "linkage single" in says["pinned"]
        assert "ARI 1.00" in says["pinned"]
        assert "linkage average" in says["current"]
        agree = (single.labels == ex.result.labels).sum()
        assert f"{min(agree, 600 - agree)} of 600" in says["moved"]
        assert ex.set(selection=[3]).wait().tab("pinned").board.picture().startswith(b"\x89PNG")
        ex.set(dataset="iris", selection=[3]).wait()
        assert "no comparison" in ex.tab("pinned").board.canvases["moved"].description
        assert (ex.unpin().pinned, ex.view) == (None, "panels")
