"""A plot that cannot draw what it is given says why."""

import pytest
from sklearn.cluster import KMeans

import eac_widgets as ew


@pytest.mark.parametrize("name", ["coassociation", "dendrogram", "lifetimes", "cluster_confidence"])
def test_a_result_without_a_tree(name):
    flat = ew.consensus([[0, 0], [0, 0], [1, 1], [1, 1]], 2, method="mcla")
    with pytest.raises(ValueError, match="needs a tree, and method='mcla' builds none"):
        getattr(ew.plots, name)(flat)


def test_a_method_that_was_not_compared():
    repeats = ew.compare({"k-means": KMeans(2)}, "moons", n_repeats=1)
    with pytest.raises(ValueError, match="k-means"):
        ew.plots.repeat_grid(repeats, "kmeans")
