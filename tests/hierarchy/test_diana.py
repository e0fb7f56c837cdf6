import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage
from scipy.spatial.distance import pdist, squareform

import eac_widgets as ew
from eac_widgets._kernels.linkage.divisive import SPLINTER_RULES
from eac_widgets.core.tree import Tree


def splinter_group(D, members, rule):
    """The rule as the textbooks give it, with the first of equals."""
    rest = list(members)
    group = [rest.pop(int(D[np.ix_(rest, rest)].sum(axis=1).argmax()))]
    while len(rest) > 1:
        within, across = D[np.ix_(rest, rest)], D[np.ix_(rest, group)]
        if rule == "average":  # Over a common denominator, so that whole distances tie exactly.
            gains = within.sum(axis=1) * len(group) - across.sum(axis=1) * (len(rest) - 1)
            allowed = gains > 0
        else:
            np.fill_diagonal(within, np.inf)
            gains, allowed = -across.min(axis=1), across.min(axis=1) <= within.min(axis=1)
        if not allowed.any():
            break
        group.append(rest.pop(int(np.where(allowed, gains, -np.inf).argmax())))
    return sorted(group)


def assert_follows_the_rule(Z, D, rule, largest=np.inf):
    assert is_valid_linkage(Z)
    assert is_monotonic(Z)
    tree = Tree(Z)
    for merge, children in enumerate(tree.children):
        members = np.sort(tree.leaves(len(D) + merge))
        assert Z[merge, 2] == pytest.approx(D[np.ix_(members, members)].max(), abs=1e-12)
        if Z[merge, 2] > 0 and len(members) <= largest:
            assert splinter_group(D, members, rule) in [sorted(tree.leaves(c)) for c in children]


@pytest.mark.parametrize("rule", SPLINTER_RULES)
@given(arrays(float, st.tuples(st.integers(2, 25), st.integers(1, 3)), elements=st.integers(0, 4)))
def test_splits_under_ties(rule, X):
    Z = ew.diana(X, "manhattan", rule)
    assert_follows_the_rule(Z, squareform(pdist(X, "cityblock")), rule)


@pytest.mark.parametrize("rule", SPLINTER_RULES)
@pytest.mark.parametrize("shape", [(150, 2), (90, 30), (1100, 2)])
def test_splits_of_heavy_tailed_points(rule, shape):
    X = np.random.default_rng(0).standard_t(2, shape)
    assert_follows_the_rule(ew.diana(X, splinter=rule), squareform(pdist(X)), rule, largest=200)


@pytest.mark.parametrize(
    "X",
    [np.indices((60,)).T, np.indices((9, 8)).reshape(2, -1).T, np.eye(20), np.eye(3).repeat(20, 0)],
)
def test_points_follow_any_of_their_tied_neighbours(X):
    X = np.random.default_rng(0).permutation(X)
    D = squareform(pdist(X, "cityblock"))
    assert_follows_the_rule(ew.diana(X, "manhattan", "nearest"), D, "nearest")


def test_iris_matches_r():
    X, y = ew.make_dataset("iris")
    Z = ew.diana(X)
    top = [7.085196, 4.712749, 2.929164, 2.653300, 2.428992]
    np.testing.assert_allclose(Z[::-1, 2][:5], top, atol=1e-6)
    assert ew.divisive_coefficient(Z) == pytest.approx(0.953798, abs=1e-6)
    held = [np.bincount(y[ew.cut(Z, 3) == k], minlength=3).tolist() for k in range(3)]
    assert held == [[50, 3, 0], [0, 46, 14], [0, 1, 36]]


def test_the_last_point_stays():
    Z = ew.diana(np.arange(5.0)[:, None], splinter="nearest")
    assert ew.cut(Z, 2).tolist() == [0, 0, 0, 0, 1]


def test_a_chain_of_splits():
    rows = np.arange(2000.0)
    D = np.maximum.outer(rows, rows) * (1 - np.eye(len(rows)))
    Z = ew.diana(D, "precomputed")
    assert Z[:, 2].tolist() == rows[1:].tolist()
    assert Z[:, 3].tolist() == (rows[1:] + 1).tolist()


def test_diana_in_eac_divides_the_coassociation():
    X, _ = ew.make_dataset("blobs", 120, spread=0.4)
    model = ew.EAC(recipe="classic", n_partitions=16, linkage="diana", random_state=0).fit(X)
    assert_follows_the_rule(model.linkage_matrix_, 1 - model.coassociation_, "average")


def test_of_equal_diameters_the_cleanest_split_goes_first():
    chain = np.minimum(np.abs(np.subtract.outer(range(8), range(8))) / 7, 1)
    D = np.ones((14, 14))
    D[:8, :8], D[8:11, 8:11], D[11:, 11:] = chain, 0, 0
    with pytest.warns(ew.TiedCutWarning):
        labels = ew.cut(ew.diana(D, "precomputed"), 3)
    assert labels.tolist() == [0] * 8 + [1] * 3 + [2] * 3
