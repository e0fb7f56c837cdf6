from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.cluster import contingency_matrix

import eac_widgets as ew


def test_ward_on_iris():
    X, y = ew.make_dataset("iris")
    found = ew.confusion(ew.cut(ew.agnes(X, "ward"), 4), y, ("setosa", "versicolor", "virginica"))
    assert found.counts.tolist() == [[50, 0, 0], [0, 25, 1], [0, 1, 35], [0, 24, 14]]
    assert found.table["size"].tolist() == [50, 26, 36, 38]
    assert found.table["matched class"].tolist()[:3] == ["setosa", "versicolor", "virginica"]
    assert found.accuracy == 110 / 150


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_no_other_matching_agrees_on_more_points(pairs):
    labels, truth = np.array(pairs).T
    found = ew.confusion(labels, truth)
    most = max((np.array(renaming)[labels] == truth).sum() for renaming in permutations(range(4)))
    assert found.accuracy == most / len(pairs)
    np.testing.assert_array_equal(found.counts, contingency_matrix(labels, truth)[found.clusters])


def test_points_without_a_class_or_a_cluster():
    found = ew.confusion([0, 0, 1, 1, -1], ["size", "size", "b", None, "b"])
    assert found.class_names == ("b", "size", "no class")
    assert found.cluster_names == ("1", "0", "no cluster")
    assert found.counts.tolist() == [[1, 0, 1], [0, 2, 0], [1, 0, 0]]
    assert found.accuracy == 3 / 4
    assert found.table.shape == (3, 5)
    assert np.isnan(ew.confusion([0, 1], [-1, -1]).accuracy)


def test_bad_labels_are_refused():
    with pytest.raises(ValueError, match="each of the 3 rows"):
        ew.confusion([0, 1, 1], [0, 1])
    with pytest.raises(ValueError, match="3,000 clusters by 3,000 classes"):
        ew.confusion(np.arange(3000), np.arange(3000))
