import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine

from eac_widgets._kernels.kmeans.discriminants import refine_by_discriminants


@pytest.mark.parametrize("seed", range(3))
def test_each_row_goes_to_the_nearest_mean_by_the_shrunk_shared_covariance(seed):
    X, y = load_wine(return_X_y=True)
    X, random = X - X.mean(axis=0), np.random.default_rng(seed)
    y = np.where(random.random(len(y)) < 0.3, random.integers(-1, 3, size=len(y)), y)
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    within = np.cov((X - means[y])[y >= 0].T)
    metric = np.linalg.inv(0.7 * within + 0.3 * np.diag(within.diagonal()))
    nearest = cdist(X, means, "mahalanobis", VI=metric).argmin(axis=1)
    refine_by_discriminants(X, found := y[None].astype(np.int16), 1)
    np.testing.assert_array_equal(found[0], np.where(y < 0, y, nearest))


def test_partitions_that_settle_early_do_not_disturb_the_others():
    X, y = load_wine(return_X_y=True)
    X = X - X.mean(axis=0)
    together = np.vstack([y, np.random.default_rng(0).integers(0, 5, (3, len(y)))]).astype(np.int16)
    alone = together.copy()
    refine_by_discriminants(X, together, 8)
    for labels in [*alone] * 8:
        refine_by_discriminants(X, labels[None], 1)
    np.testing.assert_array_equal(together, alone)
