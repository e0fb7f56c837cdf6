import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from eac_widgets._kernels.linkage.greedy import Graph, merge_greedily
from eac_widgets._kernels.votes import links
from eac_widgets._support.progress import no_progress
from eac_widgets.core.coassociation import Coassociation


def evidence_of(seed, n, count, k, **options):
    return Coassociation(np.random.default_rng(seed).integers(-2, k, (n, count)), **options)


def links_and_block(evidence):
    source = evidence.distances()
    return links.links_of(source, source.total), evidence.block() * (1 - np.eye(len(evidence)))


@pytest.mark.parametrize("weighting", [None, "local"])
def test_links_are_the_coassociation(weighting):
    evidence = evidence_of(0, 80, 9, 12, weighting=weighting)
    graph, C = links_and_block(evidence)
    np.testing.assert_allclose(graph.toarray(), C, atol=1e-6)
    assert graph.nnz == np.count_nonzero(C)


def test_too_many_links_are_sampled_alike_from_both_ends(monkeypatch):
    monkeypatch.setattr(links, "MOST_LINKS", 20_000)
    evidence = evidence_of(0, 300, 30, 2)
    graph = links_and_block(evidence)[0].toarray()
    assert np.count_nonzero(graph) == pytest.approx(20_000, rel=0.1)
    np.testing.assert_array_equal(graph, graph.T)
    np.testing.assert_allclose(graph[graph > 0], evidence.block()[graph > 0], atol=1e-6)


@given(st.integers(0, 10**6), st.integers(2, 30), st.sampled_from([0, 0.5, 2.5]))
def test_each_greedy_merge_is_of_the_strongest_linked_pair(seed, n, exponent):
    random, floor = np.random.default_rng(seed), 0.01
    flows = np.triu(random.uniform(size=(n, n)) * (random.random((n, n)) < 0.3), 1)
    flows += 0.1 * np.eye(n, k=1)
    flows += flows.T
    volumes, groups = random.uniform(1, 2, n), random.uniform(0.1, 0.5, (n, 4))
    graph = Graph(sparse.csr_array(flows), volumes, sparse.csr_array(groups), np.ones(n))
    pairs, strengths = merge_greedily(graph, floor, exponent, n - 1, no_progress)

    labels, lowest = np.arange(n), np.inf
    for (a, b), strength in zip(pairs, strengths, strict=True):
        names, places = np.unique(labels, return_inverse=True)
        members = labels == names[:, None]
        between, means = members @ flows @ members.T, members @ groups / members.sum(1)[:, None]
        table = between / np.outer(members @ volumes, members @ volumes) + floor
        table *= (means @ means.T) ** exponent * (between > 0) * (1 - np.eye(len(names)))
        assert table[places[a], places[b]] == pytest.approx(table.max(), rel=1e-4)
        assert strength == pytest.approx(lowest := min(lowest, table.max()), rel=1e-4)
        labels[labels == labels[b]] = labels[a]
