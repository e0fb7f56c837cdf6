"""From a clustered table on: metrics, new rows, tracks and names."""

import io
import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

import eac_widgets as ew
from eac_widgets.plots.base.marks import Bands
from tests.tables import birds, genes

SIZES = ["bill_mm", "wing_mm", "mass_g"]


@pytest.fixture
def explore():
    opened = []

    def make(*args, kind=ew.Explorer, **settings):
        opened.append(kind(*args, **settings))
        return opened[-1].wait()

    yield make
    for ex in opened:
        ex.close()


def chart(ex, name, view="panels"):
    return ex.set(view=view).wait().tab(view).board.canvases[name].frame.chart


def tracks(of):
    """The colour at each position of each track."""
    bands = (mark for mark in of.marks if isinstance(mark, Bands) and mark.label)
    return {
        band.label: np.repeat(np.append(band.palette, "")[band.styles], np.diff(band.spans)[:, 0])
        for band in bands
    }


@pytest.mark.parametrize("metric", ["cosine", "correlation", "spearman"])
def test_a_metric_gives_the_estimators_result_and_reaches_the_script(explore, metric, tmp_path):
    X = np.random.default_rng(0).normal(size=(60, 8))
    pd.DataFrame(X).add_prefix("x").to_csv(path := tmp_path / "x.csv", index=False)
    ex = explore(path, n_clusters=4, scaling="none")
    before, ex.metric = ex.result.labels, metric
    expected = ew.EAC(4, metric=metric, random_state=0).fit_predict(X)
    assert (
        adjusted_rand_score(ex.result.labels, expected) == 1 > adjusted_rand_score(before, expected)
    )
    exec(ex.to_code(), fresh := {})
    assert (fresh["labels"] == ex.result.labels).all()


def test_a_table_of_distances_is_clustered_and_extended_as_such(explore):
    X, names = ew.make_dataset("moons", 220, noise=0.04)[0], [f"p{i}" for i in range(200)]
    D = pd.DataFrame(cdist(X, X[:200]), columns=names)
    ex = explore(D[:200].set_axis(names))
    np.testing.assert_allclose(cdist(*[ex.result.leaves.points] * 2), D[:200], atol=1e-7)
    found = ex.predict(D[200:][names[::-1]])
    expected = ew.EAC(random_state=0).fit(X[:200])
    both = np.append(ex.result.labels, found["cluster"])
    assert adjusted_rand_score(both, expected.predict(X)) == 1
    assert (ex.model.predict(D[200:]) == found["cluster"]).all()
    assert ex.predict(np.full((1, 200), 50.0))["confidence"][0] < 0.01


def test_new_rows_are_matched_by_name_and_far_ones_are_doubted(explore):
    table = birds()
    ex = explore(table[table["year"] < 2009], n_clusters=3)
    new = table[table["year"] == 2009][SIZES[::-1]].assign(extra="x")
    new.iloc[0, :3], new.iloc[1, 0], new.iloc[2, 0] = np.nan, 90_000, np.nan
    found = ex.predict(new)
    assert found.index.equals(new.index)
    assert list(found) == ["cluster", "confidence"]
    assert found.iloc[0].isna().all()
    assert found["confidence"].iloc[1] < 0.01
    assert found["confidence"].iloc[2:].quantile(0.1) > 0.8
    both = np.append(ex.result.labels, found["cluster"].iloc[2:].astype(int))
    assert adjusted_rand_score(table["species"].drop(new.index[:2]), both) == 1
    np.testing.assert_allclose(ex.predict(table[:160])["confidence"], ex.result.confidence)
    with pytest.raises(ValueError, match="no column 'mass_g'"):
        ex.predict(new.drop(columns="mass_g"))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_a_matrix_takes_new_rows_by_position(explore, kind):
    X = np.repeat(ew.make_dataset("blobs", 40)[0], 3, axis=0)  # Copies leave the reach as it is.
    ex = explore(X)
    found = ex.predict(kind(np.vstack([X + 0.01, [1e3, 1e3]])))
    assert (found["cluster"][:-1] == ex.result.labels).all()
    assert found["confidence"].iloc[-1] < 0.01 < 0.9 < found["confidence"].median()
    with pytest.raises(ValueError, match="have 3 columns"):
        ex.predict(kind(np.ones((2, 3))))


def test_the_model_stands_alone(explore):
    ex = explore(table := birds())
    model, labels = ex.model, ex.result.labels
    assert (pickle.loads(pickle.dumps(model)).predict(table) == labels).all()
    assert (clone(model).fit_predict(table) == labels).all()
    model.fit(table.assign(mass_g=table["mass_g"] + 1e5))
    assert (ex.predict(table)["cluster"] == labels).all()


def test_new_samples_may_be_columns_or_rows(explore):
    table, _ = genes()
    ex = explore(table.iloc[:, :51], transposed=True)
    new = table.iloc[::-1, [0, *range(51, 61)]]
    found = ex.predict(new)
    assert list(found.index) == list(new.columns[1:])
    assert adjusted_rand_score(np.arange(60) % 3 == 0, [*ex.result.labels, *found["cluster"]]) == 1
    pd.testing.assert_frame_equal(ex.predict(ew.transpose_table(new)), found)
    assert (ex.model.predict(new) == found["cluster"]).all()


def test_given_partitions_have_no_model(explore):
    ex = explore(partitions=np.repeat([[0, 0], [1, 1]], 4, axis=0))
    with pytest.raises(ValueError, match="no model"):
        ex.predict([[0, 1]])


def test_tracks_follow_the_trees_order_and_match_their_legend(explore):
    table = birds()
    table.loc[5, SIZES], table.loc[7, "sex"] = np.nan, None
    ex = explore(table, annotations=["island", "sex"])
    rows = ex.result.leaf_rows[ex.result.tree.order]
    words = {key.colour: key.label for key in chart(ex, "dendrogram").legend} | {"": "missing"}
    for panel in ("coassociation", "dendrogram"):
        found = tracks(chart(ex, panel))
        assert list(found) == ["island", "sex"]
        for name, colours in found.items():
            assert [words[c] for c in colours] == table[name].fillna("missing")[rows].tolist()
    ex.annotations = []
    assert not tracks(chart(ex, "dendrogram"))
    other = explore(table, kind=ew.HierarchyExplorer, annotations=["sex"])
    assert list(tracks(chart(other, "dendrogram", "clusters"))) == ["sex"]


def test_any_column_colours_the_points(explore):
    table = birds().assign(ring=[f"r{i % 40}" for i in range(240)])
    ex = explore(table, features=SIZES, colour_by="island")
    drawn = chart(ex, "clusters")
    assert [drawn.legend[s].label for s in drawn.marks[0].styles] == table["island"].tolist()
    styles = chart(ex.set(colour_by="mass_g"), "clusters").marks[0].styles
    assert np.corrcoef(styles, table["mass_g"])[0, 1] > 0.99
    assert chart(ex.set(colour_by="ring"), "clusters").legend[-1].label == "29 others"
    with pytest.raises(ValueError, match="no column 'beak'"):
        ex.set(colour_by="beak").wait()
    assert ex.set(dataset="iris").wait().colour_by == "cluster"


def test_a_name_stays_with_its_rows(explore):
    ex = explore(table := birds(), n_clusters=3)
    ex.cluster_names = {2: "Coot"}
    for k, expected in ((2, {1: "Coot"}), (1, {}), (3, {2: "Coot"})):
        labelled = ex.set(n_clusters=k).labelled_table()
        assert ex.cluster_names == expected
        if expected:
            assert (labelled["cluster_name"] == "Coot").equals(table["species"] == "Coot")
    assert ex.load(table[::-1]).wait().cluster_names == {}
    with pytest.raises(ValueError, match="A named cluster must be a whole number"):
        ex.cluster_names = {"Coot": 0}


def test_names_reach_the_panels_and_the_exports_as_text(explore, tmp_path):
    ex, name = explore(table := birds()), "=<b>$a^$"
    ex.set(n_clusters=3, cluster_names={2: name})
    assert [key.label for key in chart(ex, "clusters").legend] == ["0", "1", name]
    for axis in (chart(ex, "coassociation").y, chart(ex, "dendrogram").x):
        ((middle, text),) = axis.ticks
        assert (text, ex.result.labels[ex.result.tree.order[int(middle)]]) == (name, 2)
    assert name in chart(ex, "confusion", "classes").description
    assert name in chart(ex, "profile", "profile").description
    ex.figure().savefig(io.BytesIO())
    assert (ex.predict(table)["cluster_name"] == name).sum() == 80
    saved = pd.read_csv(ex.save_table(tmp_path / "table.csv"))
    assert set(saved["cluster_name"]) == {"0", "1", f"'{name}"}
    assert f"cluster_names = {{2: {name!r}}}" in ex.to_code()

    def report(**options):
        page = ex.save_html(tmp_path / "page.html", overwrite=True, **options).read_text("utf-8")
        return json.loads(re.search(r'id="eac-page">(.*?)</script>', page)[1])["results"][0][
            "report"
        ]

    assert "<b>=&lt;b&gt;$a^$</b>, 80 rows" in report()
    assert report(profiles=False) == ""


@pytest.mark.parametrize("k", [None, 3])
@pytest.mark.parametrize(
    ("name", "words"), [("blobs", "separated groups"), ("uniform", "told from one cloud")]
)
def test_the_status_line_gives_the_structure(explore, name, words, k):
    ex = explore(name, n_samples=150, n_clusters=k)
    assert words in ex.status.summary


def test_the_default_recipes_panels_say_what_they_show(explore):
    ex = explore("circles", noise=0.05)
    assert chart(ex, "dendrogram").y.label == "1 / (1 + link strength)"
    result, captions = ex.result, chart(ex, "partitions").marks[1].captions
    for caption, k, labels in zip(captions, result.partition_ks, result.partitions.T, strict=False):
        assert list(map(int, re.findall(r"\d+", caption))) == [
            *dict.fromkeys([k, len(set(labels))])
        ]
    assert any("pieces" in caption for caption in captions)
