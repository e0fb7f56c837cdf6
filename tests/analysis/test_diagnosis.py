import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew

pytestmark = pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
AVERAGE = {"linkage": "average", "n_clusters": 2}


def case(name, data, **settings):
    X, y = ew.make_dataset(name, **data)
    model = ew.EAC(recipe="classic", random_state=0, **settings).fit(X)
    return X, y, model, ew.diagnose(model, y)


def score(model, X, y, **settings):
    labels = clone(model).set_params(**settings).fit_predict(X)
    return adjusted_rand_score(y[y >= 0], labels[y >= 0])


@pytest.mark.parametrize(
    ("name", "data", "settings", "cause"),
    [
        ("circles", {}, AVERAGE, "bridging"),
        ("circles", {}, {"linkage": "average"}, "bridging"),
        ("circles", {"factor": 0.87}, AVERAGE, "bridging"),
        ("circles", {"factor": 0.7, "n_samples": 1100}, AVERAGE, "bridging"),
        ("circles", {"factor": 0.9, "n_samples": 200}, AVERAGE, "bridging"),
        ("circles", {}, {"n_clusters": 2, "k_range": (2, 10)}, "bridging"),
        ("spirals", {}, AVERAGE, "bridging"),
        ("bridge", {}, {"n_clusters": 2}, "chaining"),
        (
            "circles",
            {"factor": 0.5, "noise": 0.08},
            {"n_clusters": 2, "k_range": (24, 47)},
            "chaining",
        ),
        ("blobs", {"outliers": 0.05}, {"n_clusters": 3}, "outliers"),
        ("circles", {}, {"k_rule": "lifetime"}, "cut"),
        ("blobs", {}, AVERAGE, "cut"),
    ],
)
def test_the_cause_is_found_and_its_repair_holds_on_other_seeds(name, data, settings, cause):
    X, y, model, diagnosis = case(name, data, **settings)
    finding = diagnosis.findings[0]
    assert finding.cause == cause
    assert score(model, X, y, **finding.settings) == pytest.approx(finding.score)
    repaired = [score(model, X, y, **finding.settings, random_state=seed) for seed in range(10, 15)]
    assert min(repaired) >= (0.9 if name == "bridge" else 0.95)  # A bridge has no clear middle.


def test_the_evidence_on_the_circles_is_what_the_ensemble_holds():
    _, y, model, diagnosis = case("circles", {}, **AVERAGE)
    evidence, C = diagnosis.evidence, model.coassociation_
    bridges = [bool(set(p[y == 0]) & set(p[y == 1])) for p in model.partitions_.T]
    assert (evidence.bridging.mixed > 0).tolist() == bridges
    assert f"{sum(bridges)} of the 200 partitions" in diagnosis.findings[0].text
    assert evidence.across.mean() == pytest.approx(C[np.ix_(y == 0, y == 1)].mean())

    merge = evidence.wrong_merge
    before = hierarchy.cut_tree(model.linkage_matrix_, merge.n_left).ravel()
    for group in (merge.made.a, merge.made.b, merge.right.b):
        assert set(group) == set(np.flatnonzero(before == before[group[0]]))
    assert set(y[merge.made.a]) == set(y[merge.right.b]) != set(y[merge.made.b])
    assert merge.made.mean == pytest.approx(C[np.ix_(merge.made.a, merge.made.b)].mean())
    assert merge.made.mean > merge.right.mean
    assert merge.made.strongest < merge.right.strongest


def test_the_chain_is_strong_at_every_step_and_crosses_over():
    _, y, model, diagnosis = case("bridge", {}, n_clusters=2)
    chain, merge = diagnosis.evidence.chain, diagnosis.evidence.wrong_merge
    assert y[chain[0]] != y[chain[-1]]
    assert model.coassociation_[chain[:-1], chain[1:]].min() >= merge.made.strongest - 1e-9


def test_the_repair_for_far_outliers_is_not_luck():
    X, y = make_blobs(450, centers=[[0, 0], [8, 0], [4, 7]], random_state=1)
    X, y = np.vstack([X, [[60, 60], [-70, 40], [10, -80]]]), np.append(y, [0, 0, 0])
    model = ew.EAC(3, recipe="classic", random_state=3).fit(X)
    finding = ew.diagnose(model, y).findings[0]
    assert finding.cause == "outliers"
    assert min(score(model, X, y, **finding.settings, random_state=s) for s in range(20, 26)) > 0.95


def test_settings_changed_since_the_fit_do_not_count():
    _, y, model, before = case("blobs", {}, **AVERAGE)
    assert (
        ew.diagnose(model.set_params(n_clusters=3, k_range=(9, 9)), y).findings == before.findings
    )


def test_a_right_result_has_no_findings():
    assert case("circles", {})[3].findings == []


def test_it_says_when_nothing_helps():
    (finding,) = case("circles", {"noise": 0.2}, **AVERAGE)[3].findings
    assert (finding.settings, finding.score) == ({}, None)
    assert "Nothing that was tried helps" in finding.text


def test_without_labels_it_finds_disagreement_and_instability():
    X, _, model, _ = case("circles", {}, **AVERAGE)
    assert [finding.cause for finding in ew.diagnose(model).findings] == ["linkage", "seed"]
    X, _ = ew.make_dataset("blobs")
    assert ew.diagnose(ew.EAC(3, recipe="classic").fit(X)).findings == []


def test_given_partitions_get_repairs_that_need_no_data():
    _, y, model, _ = case("circles", {})
    finding = ew.diagnose(ew.consensus(model.partitions_, 2), y).findings[0]
    assert finding.settings == {"linkage": "single"}


def test_under_the_default_recipe_a_cut_scores_what_a_fit_with_that_k_does():
    X, y = ew.make_dataset("iris")
    model = ew.EAC(random_state=0).fit(X)
    diagnosis = ew.diagnose(model, y)
    expected = [score(model, X, y, n_clusters=k) for k in range(1, 6)]
    assert diagnosis.evidence.cut_scores[:5] == pytest.approx(expected)
    finding = diagnosis.findings[0]
    assert finding.settings["n_clusters"] == 3
    assert finding.score <= score(model, X, y, **finding.settings)
