import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy

from eac_widgets._kernels.votes import links
from eac_widgets.core.coassociation import Coassociation


def evidence_of(seed, n, count, k, **options):
    return Coassociation(np.random.default_rng(seed).integers(-2, k, (n, count)), **options)


@pytest.mark.parametrize("weighting", [None, "local"])
def test_links_are_the_coassociation(weighting):
    evidence = evidence_of(0, 80, 9, 12, weighting=weighting)
    graph = links.links_of(evidence.source, evidence.scale)
    np.testing.assert_allclose(graph.toarray(), evidence.block(), atol=1e-6)
    assert graph.nnz == np.count_nonzero(evidence.block())


def test_too_many_links_are_sampled_alike_from_both_ends(monkeypatch):
    monkeypatch.setattr(links, "MOST_LINKS", 20_000)
    evidence = evidence_of(0, 300, 30, 2)
    graph = links.links_of(evidence.source, evidence.scale).toarray()
    assert np.count_nonzero(graph) == pytest.approx(20_000, rel=0.1)
    np.testing.assert_array_equal(graph, graph.T)
    np.testing.assert_allclose(graph[graph > 0], evidence.block()[graph > 0], atol=1e-6)


@given(st.integers(0, 10**6), st.integers(2, 40), st.integers(1, 6), st.integers(1, 20))
def test_each_merge_is_of_a_strongest_pair(seed, n, count, k):
    C = evidence_of(seed, n, count, k).block()
    Z = links.link_by_volume(sparse.csr_array(C.astype(np.float32)))
    assert hierarchy.is_valid_linkage(Z)
    C = C**1.5
    volumes = C.sum(axis=1) / C.sum(axis=1).mean()
    clusters = dict(enumerate(np.eye(n)))
    for merge, (a, b, height, _) in enumerate(Z):
        members = np.array(list(clusters.values()))
        strengths = members @ C @ members.T / np.outer(members @ volumes, members @ volumes)
        np.fill_diagonal(strengths, 0)
        own = strengths[list(clusters).index(a), list(clusters).index(b)]
        assert own == pytest.approx(strengths.max(), rel=1e-4)
        assert height == pytest.approx(np.exp(-(own ** (2 / 3))), rel=1e-3)
        clusters[n + merge] = clusters.pop(a) + clusters.pop(b)
