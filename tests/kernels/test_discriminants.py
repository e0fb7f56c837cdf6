import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine

from eac_widgets._kernels.kmeans.discriminants import discriminate, fit_discriminants


@pytest.mark.parametrize("seed", range(3))
def test_each_row_goes_to_the_nearest_mean_by_the_shrunk_shared_covariance(seed):
    X, y = load_wine(return_X_y=True)
    X, random = X - X.mean(axis=0), np.random.default_rng(seed)
    y = np.where(random.random(len(y)) < 0.3, random.integers(-1, 3, size=len(y)), y)
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    within = np.cov((X - means[y])[y >= 0].T)
    metric = np.linalg.inv(0.7 * within + 0.3 * np.diag(within.diagonal()))
    found = discriminate(X, fit_discriminants(X, y[None].astype(np.int16)))[0]
    np.testing.assert_array_equal(found, cdist(X, means, "mahalanobis", VI=metric).argmin(axis=1))
