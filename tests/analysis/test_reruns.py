"""The evidence for k, settling and the embedding, against fits that are made one by one."""

import threading
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import eac_widgets as ew
from eac_widgets._support.progress import no_progress
from eac_widgets.analysis.embedding import embed
from eac_widgets.analysis.parallel import map_concurrently

pytestmark = pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
X, Y = ew.make_dataset("blobs", 90)
MODEL = ew.EAC(recipe="classic", linkage="average", n_partitions=40, k_range=(2, 6), random_state=5)


def refit(data=X, **changes):
    return clone(MODEL).set_params(**changes).fit(data)


def test_the_evidence_is_that_of_separate_fits():
    model = refit()
    evidence = ew.evidence_for_k(model, (2, 5), n_seeds=3)
    for row in evidence.table.itertuples():
        cuts = [refit(n_clusters=row.k, random_state=seed).labels_ for seed in (5, 6, 7)]
        assert row.silhouette == pytest.approx(silhouette_score(X, cuts[0]))
        assert row.agreement == pytest.approx(np.mean([ari(*two) for two in combinations(cuts, 2)]))
        assert row.lifetime == model.lifetimes_[row.k - 1]
    assert [evidence.choices[name] for name in ("lifetime", "pac", "silhouette")] == [3, 3, 3]


def test_without_data_the_silhouette_is_on_the_coassociation():
    result = ew.consensus(refit().partitions_, 3, weights=np.arange(40))
    evidence = ew.evidence_for_k(result)
    expected = silhouette_score(1 - result.coassociation, result.labels, metric="precomputed")
    assert evidence.table["silhouette"][1] == pytest.approx(expected)
    assert evidence.table["pac"].isna().all()
    assert "PAC needs the data" in evidence.note
    assert ew.settling(result).table["n_partitions"].iloc[[0, -1]].tolist() == [2, 40]


def test_settling_is_that_of_separate_fits():
    model = refit()
    settled = ew.settling(model, n_seeds=2)
    for row in settled.table.itertuples():
        own, other = (refit(n_partitions=row.n_partitions, random_state=s) for s in (5, 6))
        assert row.n_clusters == own.n_clusters_
        assert row.ari == pytest.approx(ari(model.labels_, own.labels_))
        assert row.ari_other_seeds == pytest.approx(ari(model.labels_, other.labels_))
    assert 1 < settled.enough < 40
    assert "40 partitions are enough" in settled.verdict


def test_fits_side_by_side_give_the_same_answers():
    data, truth = ew.make_dataset("circles", 900)
    models = [refit(data, n_clusters=2, k_range=None, n_jobs=n_jobs) for n_jobs in (1, 3)]
    for analysis in ew.settling, ew.diagnose, partial(ew.diagnose, y=truth):
        alone, together = (repr(analysis(model)) for model in models)
        assert alone == together


def test_stopping_reaches_the_fits_that_are_under_way():
    both, ended = threading.Barrier(2), threading.Semaphore(0)

    def work(item, n_jobs, progress):
        both.wait()
        try:
            while item:
                progress("", 0.0)
        finally:
            ended.release()

    found = map_concurrently(work, [0, 1], 2, 2, "", no_progress)
    next(found)
    found.close()
    assert ended.acquire()
    assert ended.acquire(timeout=60)


def test_arbitrary_clusters_do_not_settle():
    settled = ew.settling(refit(np.random.default_rng(0).normal(size=(200, 8)), n_clusters=5))
    assert settled.enough is None
    assert settled.table["ari"].iloc[-1] == 1


def test_large_data_is_repeated_on_a_sample():
    model = refit(
        ew.make_dataset("blobs", 6500)[0], n_partitions=2, k_range=(3, 3), linkage="single"
    )
    assert "6,000 of the 6,500 rows" in ew.settling(model, n_seeds=2).note


@pytest.mark.parametrize("analysis", [ew.settling, ew.evidence_for_k])
def test_progress_can_stop_the_work_and_a_fit_is_needed(analysis):
    def stop(stage, done):
        if done > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analysis(refit(), progress=stop)
    with pytest.raises(ValueError, match="fitted EAC"):
        analysis(MODEL)


def test_the_embedding_keeps_clusters_apart_and_is_repeatable():
    data, truth = ew.make_dataset("circles", 900, factor=0.6)
    rings = refit(data, k_range=(25, 50)).result_.evidence
    classes = np.arange(1200) % 12
    for evidence, labels in (rings, truth), (ew.consensus(classes[:, None]).evidence, classes):
        xy = embed(evidence)
        assert cross_val_score(KNeighborsClassifier(), xy, labels).mean() > 0.98
        np.testing.assert_array_equal(xy, embed(evidence))


@pytest.mark.parametrize("column", [[0], [0, 0], [0, 1], [-1] * 400, range(400)])
def test_degenerate_evidence_has_distinct_finite_places(column):
    xy = embed(ew.consensus(np.c_[column]).evidence)
    assert np.isfinite(xy).all()
    assert len(np.unique(xy, axis=0)) == len(column)
