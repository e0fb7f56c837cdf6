"""Merging rows with equal labels first leaves the tree exact."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage
from scipy.spatial.distance import squareform

from eac_widgets._support.memo import Memo
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.linkage import link_votes


@pytest.mark.parametrize("method", ["single", "average", "complete", "weighted"])
@pytest.mark.parametrize("weighting", [None, "local"])
@pytest.mark.parametrize("n_kinds", [1, 30])
def test_the_tree_is_scipys(method, weighting, n_kinds):
    random = np.random.default_rng(0)
    kinds = random.integers(-1, 3, (n_kinds, 30))
    partitions = kinds[(n_kinds * random.random(1000) ** 3).astype(int)]
    # Uneven weights leave no ties but those among twins.
    evidence = Coassociation(partitions, weights=random.uniform(1, 2, 30), weighting=weighting)
    Z = link_votes(evidence, Work(Memo()), method).linkage_matrix
    expected = linkage(squareform(1 - evidence.block(), checks=False), method)
    assert is_valid_linkage(Z)
    np.testing.assert_allclose(cophenet(Z), cophenet(expected), atol=1e-9)
