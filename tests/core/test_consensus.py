"""Consensus of given partitions, against the definitions written out naively."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.options import Options
from eac_widgets.recipes.planning import LINKAGES, pipeline_for_partitions

NAN = np.nan
tables = arrays(int, st.tuples(st.integers(2, 14), st.integers(1, 6)), elements=st.integers(-2, 3))


def reliability(members, partitions, weights):
    total = 0.0
    for column, weight in zip(partitions.T, weights, strict=True):
        split = column[members]
        sizes = [*np.unique(split[split >= 0], return_counts=True)[1], *[1] * (split == -1).sum()]
        shares = np.divide(sizes, sum(sizes))
        total -= weight * (shares * np.log2(shares)).sum()
    return np.exp(-total / (0.4 * sum(weights)))


def naive_coassociation(partitions, weights, local):
    together, held = np.zeros((2, len(partitions), len(partitions)))
    for column, weight in zip(partitions.T, weights, strict=True):
        held += weight * np.outer(column != -2, column != -2)
        for label in np.unique(column[column >= 0]):
            members = column == label
            vote = reliability(members, partitions, weights) if local else 1
            together += weight * vote * np.outer(members, members)
    C = np.divide(together, held, out=np.zeros_like(held), where=held > 0)
    np.fill_diagonal(C, 1)
    return C


@given(tables, st.booleans(), st.booleans(), st.integers(0, 99))
def test_coassociation_follows_its_definition(partitions, local, weighted, seed):
    partitions[0, 0] = 0
    count = partitions.shape[1]
    weights = np.random.default_rng(seed).uniform(0.1, 3, count) if weighted else None
    C = ew.consensus(
        partitions, weights=weights, weighting="local" if local else None
    ).coassociation
    expected = naive_coassociation(partitions, weights if weighted else np.ones(count), local)
    np.testing.assert_allclose(C, expected, atol=1e-12)
    np.testing.assert_array_equal(C, C.T)


@pytest.mark.parametrize("method", ["single", "average", "complete", "weighted", "ward"])
@pytest.mark.parametrize("lowest", [0, -2])
def test_weighted_trees_match_scipy(method, lowest):
    random = np.random.default_rng(0)
    partitions, weights = random.integers(lowest, 4, (40, 25)), random.uniform(0.5, 2, 25)
    result = ew.consensus(partitions, linkage=method, weights=weights, weighting="local")
    distances = squareform(1 - naive_coassociation(partitions, weights, True), checks=False)
    expected = linkage(np.sqrt(distances) if method == "ward" else distances, method)
    np.testing.assert_allclose(cophenet(result.linkage_matrix), cophenet(expected), atol=1e-9)


@pytest.mark.parametrize("weighting", [None, "local"])
def test_a_whole_weight_repeats_a_partition(weighting):
    partitions, weights = np.random.default_rng(1).integers(-2, 3, (30, 4)), [3, 0, 1, 2]
    weighed = ew.consensus(partitions, weights=weights, weighting=weighting)
    repeated = ew.consensus(np.repeat(partitions, weights, axis=1), weighting=weighting)
    np.testing.assert_allclose(weighed.coassociation, repeated.coassociation, atol=1e-12)
    restored = pickle.loads(pickle.dumps(weighed))
    np.testing.assert_array_equal(restored.coassociation, weighed.coassociation)


@pytest.mark.parametrize("method", LINKAGES)
def test_every_linkage_finds_what_most_partitions_say(method):
    truth, random = np.arange(90) // 30, np.random.default_rng(0)
    partitions = np.where(
        random.random((90, 25)) < 0.1, random.integers(0, 3, (90, 25)), truth[:, None]
    )
    k = 3 if method == "robust" else None  # Its rule looks for gaps that only fine votes have.
    np.testing.assert_array_equal(ew.consensus(partitions, k, linkage=method).labels, truth)


def test_noise_is_not_a_cluster():
    C = ew.consensus(np.transpose([[0, 0, 1, 1, -1, -1], [0, 0, 1, 1, 1, 2]])).coassociation
    assert (C[4, 5], C[3, 4]) == (0, 0.5)


def test_votes_count_over_the_partitions_that_hold_both():
    C = ew.consensus(np.transpose([[0, 1, 0, NAN], [0, NAN, 1, 1]])).coassociation
    assert (C[0, 2], C[2, 3], C[1, 3]) == (0.5, 1, 0)


@pytest.mark.parametrize(
    "column",
    [
        ["a", "a", "b", -1, None],
        ["a", "a", "b", "-1", NAN],
        np.array(["a", "a", "b", -1.0, NAN]),
        [7e12, 7e12, 0.5, -1, NAN],
        pd.array([5, 5, -7, -1, None], "Int64"),
        pd.Categorical(["z", "z", "y", "-1", None]),
    ],
)
def test_labels_of_any_type(column):
    expected = [[0, 0], [0, 0], [1, 1], [-1, 1], [-2, 1]]
    frame = pd.DataFrame({"first": column, "second": [True, True, False, False, False]})
    assert ew.consensus(frame).partitions.tolist() == expected
    assert ew.consensus(frame.to_numpy().tolist()).partitions.tolist() == expected


def test_a_list_of_partitions_is_not_silently_taken_for_rows():
    with pytest.warns(UserWarning, match="column_stack"):
        ew.consensus([np.arange(50) // 10, np.arange(50) // 25])


def test_weights_in_a_series_go_by_column_name():
    frame = pd.DataFrame({"a": [0, 0, 1], "b": [0, 1, 1]})
    assert ew.consensus(frame, weights=pd.Series({"b": 1, "a": 3})).coassociation[0, 1] == 0.75
    assert ew.consensus(dict(frame), weights={"b": 1, "a": 3}).coassociation[0, 1] == 0.75
    with pytest.raises(ValueError, match="no entry for the partition 'a'"):
        ew.consensus(frame, weights=pd.Series({"b": 1, "c": 3}))


@pytest.mark.parametrize("weighting", [None, "local"])
@pytest.mark.parametrize("k_range", [(3, 6), (2, 23), (12, 36)])
def test_plain_blobs_are_counted_from_coarse_and_fine_partitions(k_range, weighting):
    X, y = ew.make_dataset("blobs", 150)
    partitions = ew.EAC(recipe="classic", k_range=k_range, random_state=0).fit(X).partitions_
    assert adjusted_rand_score(y, ew.consensus(partitions, weighting=weighting).labels) == 1


def test_many_clusters_with_a_few_wrong_labels_are_counted():
    random, truth = np.random.default_rng(0), np.arange(400) % 20
    wrong = random.random((400, 10)) < 0.1
    partitions = np.where(wrong, random.integers(0, 20, wrong.shape), truth[:, None])
    assert ew.consensus(partitions).n_clusters == 20


def test_a_models_own_partitions_give_its_tree():
    X, _ = ew.make_dataset("moons", 120, noise=0.05)
    model = ew.EAC(recipe="classic", subsample=0.7, n_partitions=40, random_state=0).fit(X)
    result = ew.consensus(model.partitions_, linkage="single", k_rule="gap")
    np.testing.assert_array_equal(result.linkage_matrix, model.linkage_matrix_)


def test_n_partitions_takes_the_first_columns():
    partitions = np.random.default_rng(2).integers(0, 3, (20, 9))
    stages, weights = (
        pipeline_for_partitions(GivenPartitions(partitions, np.arange(1, 10))),
        np.arange(1, 5),
    )
    stages.run(Options())
    expected = naive_coassociation(partitions[:, :4], weights, False)
    np.testing.assert_allclose(stages.run(Options(n_partitions=4)).coassociation, expected)


@pytest.mark.slow
def test_very_many_rows_run_on_representatives():
    random = np.random.default_rng(3)
    truth = random.integers(0, 3, 60_000)
    truth[[11, 222, 3333]] = 3
    partitions = truth[:, None] * 2 + random.integers(0, 2, (len(truth), 8)) * (truth < 3)[:, None]
    result = ew.consensus(partitions, 4)
    assert "representative" in result.note
    assert adjusted_rand_score(truth, result.labels) == 1


@pytest.mark.parametrize(
    ("partitions", "settings", "message"),
    [
        ([0, 1, 1], {}, "a column for each partition"),
        (np.empty((0, 3)), {}, r"shape \(0, 3\)"),
        (np.zeros((2, 10_001)), {}, "transpose"),
        (np.full((3, 2), NAN), {}, "Every label"),
        (np.linspace(0, 1, 40).reshape(20, 2), {}, "Column 0 holds measurements"),
        (np.linspace(0, 1, 40).reshape(20, 2).tolist(), {}, "Column 0 holds measurements"),
        (np.eye(3), {"weights": "equal"}, "weights must be numbers"),
        (np.eye(3), {"weights": [1, 1]}, "each of the 3 partitions"),
        (np.eye(3), {"weights": [1, -1, 1]}, "partition 1"),
        (np.eye(3), {"weights": [0, 0, 0]}, "all 0"),
        (np.eye(3), {"weighting": "global"}, "weighting"),
        (np.eye(3), {"n_clusters": 4}, "n_clusters"),
    ],
)
def test_bad_input_is_named(partitions, settings, message):
    with pytest.raises(ValueError, match=message):
        ew.consensus(partitions, **settings)
