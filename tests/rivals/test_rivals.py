"""Each method against a slow version with dense matrices, written from its paper."""

import pickle
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari

import eac_widgets as ew
from eac_widgets.core.weighting import list_votes
from eac_widgets.rivals import mcla, spectral
from eac_widgets.rivals.hypergraph import Hypergraph
from eac_widgets.rivals.voting import elect

RIVALS = ["cspa", "mcla", "hbgf", "lwgp", "voting"]
each_method = pytest.mark.parametrize("method", RIVALS)


def planted(seed, n=90, k=3, count=9, wrong=0.25, gaps=0.0):
    """Copies of one partition, each with labels of its own and some of them wrong."""
    random = np.random.default_rng(seed)
    truth = random.permutation(np.arange(n) % k)
    P = np.where(
        random.random((n, count)) < wrong, random.integers(k, size=(n, count)), truth[:, None]
    )
    P = np.column_stack([random.permutation(k)[column] for column in P.T])
    return np.where(random.random(P.shape) < gaps, random.choice([-1, -2], P.shape), P), truth


def clusters_of(P, weights):
    pairs = [(p == c, w) for p, w in zip(P.T, weights, strict=True) for c in np.unique(p[p >= 0])]
    return np.array([rows for rows, _ in pairs], float), np.array([w for _, w in pairs])


def embedding(A, k):
    degrees = A.sum(axis=1)
    return np.linalg.eigh(A / np.sqrt(np.outer(degrees, degrees)))[1][:, -k:]


def kmeans(vectors):
    points = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return KMeans(vectors.shape[1], n_init=5, random_state=0).fit_predict(points)


def bipartite(B, k):
    m, n = B.shape
    return embedding(np.block([[np.zeros((n, n)), B.T], [B, np.zeros((m, m))]]), k)[:n]


def naive_cspa(P, weights, k):
    together = (P[:, None] == P[None]) & (P[:, None] >= 0)
    return embedding(together @ weights, k)


def naive_hbgf(P, weights, k):
    H, w = clusters_of(P, weights)
    return bipartite(H * w[:, None], k)


def naive_lwgp(P, weights, k):
    def entropy(labels):
        sizes = [*np.unique(labels[labels >= 0], return_counts=True)[1], *[1] * sum(labels == -1)]
        return -sum(size / sum(sizes) * np.log2(size / sum(sizes)) for size in sizes)

    H, w = clusters_of(P, weights)
    spread = [np.average([entropy(p[rows > 0]) for p in P.T], weights=weights) for rows in H]
    return bipartite(H * (w * np.exp(-np.array(spread) / 0.4))[:, None], k)


def naive_mcla(P, weights, k):
    H, w = clusters_of(P, weights)
    jaccard = np.array([[np.minimum(a, b).sum() / np.maximum(a, b).sum() for a in H] for b in H])
    meta = kmeans(embedding(jaccard * np.outer(w, w), k))
    return np.argmax([np.average(H[meta == m], 0, w[meta == m]) for m in range(k)], axis=0)


def naive_voting(P, weights, k):
    labels = P[:, 0]
    for _ in range(10):
        tally = np.zeros((len(P), k))
        for p, weight in zip(P.T, weights, strict=True):
            options = [np.array(order)[p[p >= 0]] for order in permutations(range(k))]
            best = max(options, key=lambda named: (named == labels[p >= 0]).sum())
            tally[p >= 0, best] += weight
        labels = tally.argmax(axis=1)
    return labels


def weighted_case(seed, **size):
    P, _ = planted(seed, wrong=0.35, gaps=0.1, **size)
    return P, np.random.default_rng(seed).uniform(0.5, 2, P.shape[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("method", "naive"), [("mcla", naive_mcla), ("voting", naive_voting)])
def test_the_labels_are_those_of_a_naive_version(method, naive, seed):
    P, weights = weighted_case(seed)
    assert ari(ew.consensus(P, 3, method=method, weights=weights).labels, naive(P, weights, 3)) == 1


@pytest.mark.parametrize("solver", ["lapack", "lanczos"])
@pytest.mark.parametrize("size", [{"n": 90}, {"n": 30, "count": 14}], ids=["rows", "clusters"])
@pytest.mark.parametrize(
    ("method", "naive"), [("cspa", naive_cspa), ("hbgf", naive_hbgf), ("lwgp", naive_lwgp)]
)
def test_the_cut_is_that_of_the_dense_graph(method, naive, size, solver, monkeypatch):
    seen, own = [], spectral._kmeans
    monkeypatch.setattr(spectral, "_kmeans", lambda vectors: own(seen.append(vectors) or vectors))
    if solver == "lanczos":
        monkeypatch.setattr(spectral, "_MOST_FOR_LAPACK", 0)
        monkeypatch.setattr(spectral, "_MOST_FORMED", 0)
    P, weights = weighted_case(1, **size)
    labels, expected = (
        ew.consensus(P, 3, method=method, weights=weights).labels,
        naive(P, weights, 3),
    )
    # Runs of k-means differ on a few rows of a border, but none would move from these labels.
    assert ari(labels, kmeans(expected)) > 0.85
    points = expected / np.linalg.norm(expected, axis=1, keepdims=True)
    centres = np.array([points[labels == label].mean(axis=0) for label in range(3)])
    assert (KMeans(3, init=centres).fit_predict(points) == labels).all()
    # The labels of the three methods nearly coincide here, but their eigenvectors do not.
    expected = expected / np.linalg.norm(expected, axis=0)
    assert np.allclose(seen[0] @ seen[0].T, expected @ expected.T, atol=1e-4)


@each_method
@pytest.mark.parametrize(("n", "k", "count"), [(60, 2, 25), (400, 8, 30), (300, 6, 250)])
def test_a_planted_partition_is_recovered_through_noise_and_gaps(method, n, k, count):
    P, truth = planted(0, n, k, count, gaps=0.2)
    assert ari(truth, ew.consensus(P, k, method=method).labels) == 1


@each_method
def test_partitions_that_are_all_too_fine_are_joined(method):
    X, truth = ew.make_dataset("blobs", 200)
    P = (
        ew.EAC(recipe="classic", k_range=(8, 12), n_partitions=20, random_state=0)
        .fit(X)
        .partitions_
    )
    assert ari(truth, ew.consensus(P, truth.max() + 1, method=method).labels) > 0.95


@each_method
def test_weights_decide_between_two_camps(method):
    a, b = np.arange(40) // 20, np.arange(40) % 2
    P = np.column_stack([a, a, b])
    for weights, winner in [(None, a), ([1, 1, 5], b), ([0, 0, 1], b)]:
        assert ari(winner, ew.consensus(P, 2, method=method, weights=weights).labels) == 1


@each_method
def test_a_row_without_votes_has_no_cluster_and_takes_none_from_the_others(method):
    P, truth = planted(0, wrong=0.05)
    P[0], P[1] = -1, -2
    found = ew.consensus(P, 3, method=method)
    assert found.labels[:3].tolist() == [-1, -1, 0]
    assert ari(truth[2:], found.labels[2:]) == 1
    assert np.isnan(found.confidence).tolist() == [True] * 2 + [False] * 88
    assert np.isfinite(found.cluster_confidence).all()
    assert "2 rows without a vote" in found.explanation


@each_method
def test_without_k_it_takes_that_of_eac_and_says_so(method):
    P, _ = planted(0, k=4, wrong=0.05)
    found, eac = pickle.loads(pickle.dumps(ew.consensus(P, method=method))), ew.consensus(P)
    assert found.n_clusters == eac.n_clusters == 4
    assert "k = 4 is EAC's choice" in found.explanation
    assert "EAC" not in ew.consensus(P, 4, method=method).explanation
    assert found.linkage_matrix is None
    local = ew.consensus(P, 4, weighting="local" if method == "lwgp" else None)
    assert np.allclose(found.confidence, local.confidence)
    assert (found.most_doubtful(1) == local.most_doubtful(1)).all()


@each_method
@pytest.mark.parametrize("copies", [1, 400])
def test_more_clusters_than_the_votes_can_tell_apart_are_not_invented(method, copies):
    truth = np.arange(300) % 3
    found = ew.consensus(np.tile(truth[:, None], copies), 5, method=method)
    assert (found.labels == truth).all()
    assert "found only 3 clusters" in found.explanation


@each_method
def test_any_small_ensemble_gives_sound_labels(method):
    random = np.random.default_rng(0)
    for _ in range(60):
        n, count = random.integers(1, 14), random.integers(1, 6)
        P, k = random.integers(-2, random.integers(1, 7), (n, count)), random.integers(1, n + 1)
        P[0, 0] = 0
        found = ew.consensus(P, k, method=method)
        unplaced, voteless = found.labels == -1, (P < 0).all(axis=1)
        assert unplaced[voteless].all()
        assert method == "voting" or not unplaced[~voteless].any()  # Its clusters may abstain.
        assert set(found.labels) - {-1} == set(range(found.n_clusters))
        assert found.n_clusters <= k
        assert not (found.confidence > 1 + 1e-9).any()


@each_method
def test_no_array_of_all_pairs_is_built(method):
    P, truth = planted(0, n=6000, wrong=0.05)
    ew.consensus(P[:50], 3, method=method).most_doubtful()
    tracemalloc.start()
    found = ew.consensus(P, 3, method=method)
    found.most_doubtful()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 / 4
    assert ari(truth, found.labels) > 0.99


def test_very_many_rows_go_through_representatives():
    P, truth = planted(0, n=21_000, count=5, wrong=0.02)
    found = ew.consensus(P, 3, method="hbgf")
    assert ari(truth, found.labels) > 0.99
    assert len(found.confidence) == 21_000
    assert "representative" in found.note


def test_clusters_outside_the_sample_of_mcla_join_the_right_meta_cluster(monkeypatch):
    graph = Hypergraph.of(list_votes(planted(0, count=40)[0]))
    whole = mcla.meta_clusters(graph, 3).of_cluster
    monkeypatch.setattr(mcla, "GRAPH_CLUSTERS", 0)
    assert len(mcla._sample(graph)) == 90
    assert ari(whole, mcla.meta_clusters(graph, 3).of_cluster) == 1


def test_strays_do_not_take_a_meta_cluster():
    random, truth = np.random.default_rng(0), np.arange(120) // 60
    # Stretches of a line, which seldom bridge its middle, and two rows that stay apart.
    cuts = [np.sort([*random.integers(120, size=6), *[60] * (i > 0)]) for i in range(20)]
    P = np.column_stack([[*np.searchsorted(c, np.arange(120), "right"), 9, 9] for c in cuts])
    assert ari(truth, ew.consensus(P, 2, method="mcla").labels[:120]) == 1


def test_a_cluster_left_over_votes_for_what_it_overlaps_most():
    P = np.array([[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1], [2, 2, 1, 0, 0, 0]]).T
    election = elect(Hypergraph.of(list_votes(P)), 2)
    assert election.votes_for[-3:].tolist() == [1, 0, 0]
    assert election.matched[-3:].tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "metis"}, "method must be one of 'eac', 'cspa'"),
        ({"distance_threshold": 0.5}, "no tree to cut"),
        ({"n_clusters": 2, "linkage": "single"}, "only say how EAC chooses k"),
        ({"n_clusters": 91}, "n_clusters must be"),
        ({"n_clusters": 2, "weighting": "global"}, "weighting must be"),
        ({"n_clusters": 2, "weights": [0] * 9}, "all 0"),
        ({"n_clusters": 2, "partitions": [[-1], [-1]]}, "no clusters to combine"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(options, cause):
    with pytest.raises(ValueError, match=cause):
        ew.consensus(**{"partitions": planted(0)[0], "method": "cspa"} | options)
