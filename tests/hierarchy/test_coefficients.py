import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform

import eac_widgets as ew
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES

X = np.random.default_rng(0).normal(size=(90, 4))


@pytest.mark.parametrize("linkage", CLUSTER_DISTANCES)
def test_cophenetic_correlation_is_scipys(linkage):
    Z = ew.agnes(X, linkage)
    expected = cophenet(Z, pdist(X))[0]
    assert ew.cophenetic_correlation(Z, X) == pytest.approx(expected, abs=1e-12)
    given = squareform(pdist(X) + 1e6)
    assert ew.cophenetic_correlation(Z, given, "precomputed") == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("metric", "name"), [("manhattan", "cityblock"), ("cosine", "cosine")])
def test_cophenetic_correlation_under_other_metrics(metric, name):
    Z = ew.diana(X, metric)
    assert ew.cophenetic_correlation(Z, X, metric) == pytest.approx(cophenet(Z, pdist(X, name))[0])


def test_the_coefficient_by_hand():
    Z = ew.agnes([[0], [2], [7], [15]], "single")
    assert ew.agglomerative_coefficient(Z) == pytest.approx(1 - (2 + 2 + 5 + 8) / 4 / 8)


def test_a_statistic_of_no_spread_is_nan():
    same = np.ones((5, 2))
    assert np.isnan(ew.divisive_coefficient(ew.diana(same)))
    assert np.isnan(ew.cophenetic_correlation(ew.agnes(same), same))
    assert np.isnan(ew.cophenetic_correlation(ew.agnes(X[:5]), np.eye(5)))
    assert np.isnan(ew.cophenetic_correlation(ew.agnes(X[:2]), X[:2]))


def test_the_tree_must_fit_the_data():
    with pytest.raises(ValueError, match="90 leaves, but the data has 5 rows"):
        ew.cophenetic_correlation(ew.agnes(X), X[:5])
