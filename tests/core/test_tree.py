import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.core.tree import Tree

LINE = hierarchy.linkage(np.array([[0.0], [2], [7], [15]]), "single")
PAIRS = hierarchy.linkage(np.repeat(np.eye(3), 2, axis=0), "average", "chebyshev")


@given(n=st.integers(2, 60), share=st.floats(0, 1), linkage=st.sampled_from(["single", "ward"]))
def test_cuts_and_order_are_scipys(n, share, linkage):
    Z = hierarchy.linkage(np.random.default_rng(n).normal(size=(n, 2)), linkage)
    k, height = 1 + round(share * (n - 1)), share * Z[-1, 2]
    assert np.array_equal(ew.cut(Z, n_clusters=k), hierarchy.cut_tree(Z, k).ravel())
    assert (
        adjusted_rand_score(ew.cut(Z, height=height), hierarchy.fcluster(Z, height, "distance"))
        == 1
    )
    assert np.array_equal(Tree(Z).order, hierarchy.leaves_list(Z))


@pytest.mark.parametrize("k", range(1, 7))
def test_tied_heights_give_exactly_k_and_say_so(k):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert len(set(ew.cut(PAIRS, n_clusters=k))) == k
    assert [w.category for w in caught] == [ew.TiedCutWarning] * (k in (2, 4, 5))


def test_the_ends_of_the_k_range():
    assert ew.cut(LINE, n_clusters=1).tolist() == [0, 0, 0, 0]
    assert ew.cut(LINE, n_clusters=4).tolist() == [0, 1, 2, 3]
    for k in (0, 5, 2.5, True):
        with pytest.raises(ValueError, match="n_clusters must be a whole number from 1 to 4"):
            ew.cut(LINE, n_clusters=k)


def test_a_cut_exactly_at_a_merge_includes_it():
    assert ew.cut(LINE, height=5).tolist() == [0, 0, 0, 1]


def test_a_deep_tree_is_cut_and_drawn():
    Z = hierarchy.linkage(np.cumsum(np.arange(5001.0))[:, None], "single")
    assert np.bincount(ew.cut(Z, n_clusters=3)).tolist() == [4999, 1, 1]
    ax = ew.plots.dendrogram(Z, 3)
    ax.figure.draw_without_rendering()
    assert max(np.nanmax(line.get_ydata(), initial=0) for line in ax.lines) == 5000


@pytest.mark.parametrize(
    ("Z", "cause"),
    [
        (np.zeros((3, 3)), "shape"),
        ([[0, 9, 1, 2]], "Row 0"),
        ([[0, 1, np.nan, 2]], "finite height"),
        ([[0, 1, 1, 2], [0, 2, 2, 2]], "cluster 0 more than once"),
    ],
)
def test_a_broken_linkage_matrix_is_refused(Z, cause):
    with pytest.raises(ValueError, match=cause):
        ew.cut(Z, n_clusters=1)


def test_the_three_rules():
    tree = Tree([[0, 1, 0.1, 2], [2, 4, 0.15, 3], [3, 5, 0.5, 4]])
    assert lifetimes(tree, "lifetime") == pytest.approx([0.5, 0.35, 0.05, 0.1])
    assert lifetimes(tree, "gap") == pytest.approx([0, 0.35, 0.05, 0.1])
    C = np.array([0, 0.5, 0.85, 0.9, 1]) + 1e-4
    assert lifetimes(tree, "log-lifetime") == pytest.approx(np.log(C[1:] / C[:-1]))
    assert [longest_lived(lifetimes(tree, rule)) for rule in ("lifetime", "gap")] == [1, 2]


def test_no_rule_picks_every_point_alone():
    assert longest_lived(lifetimes(Tree([[0, 1, 0.9, 2], [2, 3, 0.9, 3]]), "gap")) == 1
