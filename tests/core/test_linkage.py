import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from eac_widgets._support.memo import Memo
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.linkage import link_votes

AGGLOMERATIVE = ["single", "average", "complete", "weighted", "ward"]


def naive_coassociation(partitions):
    return (partitions[:, None] == partitions[None]).mean(axis=2)


@given(
    n=st.integers(1, 150), count=st.sampled_from([1, 7, 255, 256]), k=st.sampled_from([1, 4, 300])
)
def test_votes_are_those_counted_pair_by_pair(n, count, k):
    partitions = np.random.default_rng(n).integers(k, size=(n, count)).astype(np.int16)
    assert np.array_equal(Coassociation(partitions).block(), naive_coassociation(partitions))


@pytest.mark.parametrize("linkage", AGGLOMERATIVE)
@given(n=st.integers(2, 45), count=st.integers(1, 12), seed=st.integers(0, 99))
def test_each_merge_is_a_closest_pair(linkage, n, count, seed):
    partitions = np.random.default_rng(seed).integers(3, size=(n, count)).astype(np.int16)
    evidence = Coassociation(partitions)
    Z = link_votes(evidence, Work(Memo()), linkage).linkage_matrix
    assert hierarchy.is_valid_linkage(Z)
    D = 1 - naive_coassociation(partitions)

    def distance(a, b):
        across = D[np.ix_(a > 0, b > 0)]
        if linkage == "ward":
            m, k = across.shape
            inside = D[np.ix_(a > 0, a > 0)].mean() + D[np.ix_(b > 0, b > 0)].mean()
            return np.sqrt(max(0, 2 * m * k / (m + k) * (across.mean() - inside / 2)))
        rules = {"single": across.min, "complete": across.max, "average": across.mean}
        return rules[linkage]() if linkage in rules else a @ D @ b

    clusters = dict(enumerate(np.eye(n)))  # Each leaf's weight, halved at every merge.
    known = {(a, b): distance(clusters[a], clusters[b]) for b in clusters for a in range(b)}
    for node, (a, b, height, _) in enumerate(Z, n):
        assert known[a, b] == pytest.approx(height, abs=1e-7)
        assert min(known.values()) == pytest.approx(height, abs=1e-7)
        merged = (clusters.pop(a) + clusters.pop(b)) / 2
        known = {pair: value for pair, value in known.items() if not {a, b} & set(pair)}
        known |= {(other, node): distance(merged, rest) for other, rest in clusters.items()}
        clusters[node] = merged


@pytest.mark.parametrize("linkage", AGGLOMERATIVE)
def test_without_ties_the_tree_is_scipys(linkage):
    random = np.random.default_rng(0)
    partitions = random.integers(3, size=(300, 60)).astype(np.int16)
    evidence = Coassociation(partitions, weights=random.uniform(size=60))
    distances = squareform(1 - evidence.block(), checks=False)
    expected = hierarchy.linkage(np.sqrt(distances) if linkage == "ward" else distances, linkage)
    assert np.allclose(link_votes(evidence, Work(Memo()), linkage).linkage_matrix, expected)
