import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from eac_widgets._kernels.linkage.greedy import Graph, merge_greedily
from eac_widgets._kernels.linkage.trees import link
from eac_widgets._kernels.votes import links
from eac_widgets._support.progress import no_progress
from eac_widgets.core.coassociation import Coassociation


def evidence_of(seed, n, count, k, **options):
    return Coassociation(np.random.default_rng(seed).integers(-2, k, (n, count)), **options)


def links_and_block(evidence):
    source = evidence.distances()
    return links.links_of(source, source.total)[0], np.maximum(
        evidence.block(), np.eye(len(evidence))
    )


@pytest.mark.parametrize("weighting", [None, "local"])
def test_links_are_the_coassociation(weighting):
    evidence = evidence_of(0, 80, 9, 12, weighting=weighting)
    graph, C = links_and_block(evidence)
    np.testing.assert_allclose(graph.toarray(), C, atol=1e-6)
    assert graph.nnz == np.count_nonzero(C)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("lowest", [0, -1, -2])
def test_counts_and_lists_of_alike_rows_agree_with_a_plain_count(lowest, weighted):
    """Neighbours share most labels, so the kernels skip partitions and carry sums over."""
    random = np.random.default_rng(0)
    line, ks = random.random((700, 1)), random.integers(2, 600, 40)
    partitions = (line * ks + random.random(40)).astype(int)
    partitions[(random.random(partitions.shape) < 0.05) & (lowest < 0)] = lowest
    weights = random.random(40) if weighted else np.ones(40)
    together = ((partitions[:, None] == partitions) & (partitions >= 0)) @ weights
    C = together / (((partitions[:, None] != -2) & (partitions != -2)) @ weights)
    np.fill_diagonal(C, 1)
    for found in links_and_block(Coassociation(partitions, weights if weighted else None)):
        np.testing.assert_allclose(sparse.csr_array(found).toarray(), C, atol=1e-6)


def test_single_linkage_breaks_ties_alike_on_counts_and_on_lists():
    evidence = Coassociation(np.random.default_rng(0).integers(-1, 6, (300, 7)))
    counted, listed = (link(each, "single") for each in (evidence.distances(), evidence.listed()))
    np.testing.assert_array_equal(counted, listed)
    distances = squareform(7 * (1 - evidence.block()), checks=False)
    np.testing.assert_allclose(counted[:, 2], linkage(distances, "single")[:, 2])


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
