import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from eac_widgets._kernels.neighbours.nearest_rows import first_copies, nearest_neighbours


@pytest.mark.parametrize("d", [1, 3, 12, 300])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, lambda X: X + 1.7e9])
def test_neighbours_are_those_of_a_full_sort(d, form):
    X = np.random.default_rng(d).normal(size=(150, d)) * 1000
    table = cdist(X, X)
    neighbours, distances = nearest_neighbours(form(X), 7)
    np.testing.assert_array_equal(neighbours, table.argsort(axis=1)[:, 1:8])
    expected = np.sort(table, axis=1)[:, 1:8]
    np.testing.assert_allclose(distances / distances.max(), expected / expected.max(), atol=1e-6)


@pytest.mark.parametrize("d", [8, 21, 64])
@pytest.mark.parametrize("apart", [3, 3e4, 1e9])
def test_no_neighbour_is_lost_to_pruning_or_to_single_precision(d, apart):
    random = np.random.default_rng(d)
    X = random.normal(size=(700, d))
    X[:, :2] += apart * random.integers(0, 3, (700, 2))
    X[-60:] = X[-61] + 1e-3 * random.normal(size=(60, d))  # Single precision blurs these together.
    table = cdist(X, X)
    found = np.take_along_axis(table, nearest_neighbours(X, 9)[0], axis=1)
    np.testing.assert_allclose(found, np.sort(table, axis=1)[:, 1:10], rtol=1e-4)


@pytest.mark.parametrize("order", "CF")
def test_first_copies_among_many_are_those_of_a_search(order):
    X = np.random.default_rng(0).integers(-1, 2, (300, 4)).astype(float, order=order)
    np.testing.assert_array_equal(first_copies(X), cdist(X, X).argmin(axis=1))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_equal_rows_point_to_the_first(form):
    X = np.array([[0.0, 1], [1, 0], [-0.0, 1], [0, 0], [1, 0], [0, 0]])
    assert first_copies(form(X)).tolist() == [0, 1, 0, 3, 1, 3]
