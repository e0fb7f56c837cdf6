import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import average
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eac_widgets as ew
from eac_widgets.widgets.base.canvas import Pointer
from eac_widgets.widgets.explorer.scenarios import SCENARIOS

X, Y = load_iris(return_X_y=True)
NAMES = ["<b>x</b>", "$a_1$", "=1+1", 'it\'s "x"']
GAPS = [3, 60, 149]
FRAME = pd.DataFrame(X, columns=NAMES, index=["p", "q"] * 75).assign(id=range(150), species=Y)
FRAME.iloc[GAPS, 1] = np.nan
VOTES = np.column_stack([KMeans(k, random_state=0).fit_predict(X) for k in range(2, 10)])
VIEWS = ("profile", "data", "draw", "export")


@pytest.fixture
def explorer():
    opened = []

    def open_explorer(*args, **settings):
        if "partitions" not in settings:
            settings.setdefault("n_partitions", 20)
        opened.append(ew.Explorer(*args, **settings))
        return opened[-1]

    yield open_explorer
    for ex in opened:
        ex.close()


def run(code, **names):
    exec(code, names)
    return names["labels"]


def words(ex, view):
    def within(widget):
        own = [widget.value] if "eac-text" in widget._dom_classes else []
        return own + [text for child in getattr(widget, "children", ()) for text in within(child)]

    return " ".join(within(ex.set(view=view).wait().tab(view).board))


SOURCES = {
    "built in": ("moons", {"noise": 0.1, "n_samples": 90, "data_seed": 3}),
    "array": (X, {"max_features": 1, "random_state": 5}),
    "float32": (X.astype("f4"), {"k_range": (5, 9), "distance_threshold": 0.6}),
    "list": (X.tolist(), {"features": [0, 1], "scaling": "range"}),
    "array with gaps": (FRAME[NAMES].to_numpy(), {"missing": "drop"}),
    "sparse": (sparse.coo_matrix(X), {"linkage": "average", "step": 7}),
    "frame": (FRAME, {"scaling": "standard"}),
    "frame, rows left out": (FRAME, {"missing": "drop", "features": NAMES[1:]}),
    "dict": ({"a": X[:, 0], "b": X[:, 2]}, {}),
    "records": (FRAME.to_records(index=False), {}),
    "repeated names": (FRAME.set_axis(["a", "a", 3, "", "id", "species"], axis=1), {}),
    "series": (FRAME["=1+1"], {}),
    "base estimator": (X, {"base_estimator": make_pipeline(StandardScaler(), KMeans(tol=0.1))}),
    "polars": (pl.from_pandas(FRAME), {"log_scale": True, "most_variable": 3}),
    "categories": (FRAME, {"features": ["species", "=1+1"]}),
    "only categories": (FRAME[NAMES].round().astype(str).radd("level "), {}),
    "transposed": (FRAME[NAMES].reset_index(drop=True).T, {"transposed": True}),
    "transposed array": (X.T, {"transposed": True}),
    "transposed sparse": (sparse.csr_array(X.T), {"transposed": True}),
    "two rows": (X[:2], {"n_clusters": 2}),
    "partitions": (None, {"partitions": VOTES, "weights": range(1, 9), "step": 5}),
    "partitions and data": (FRAME, {"partitions": VOTES, "recipe": "classic"}),
}


@pytest.mark.filterwarnings("ignore::eac_widgets.TiedCutWarning")
@pytest.mark.parametrize("kind", SOURCES)
def test_every_source_shows_exports_and_is_reproduced_by_its_code(explorer, kind):
    data, settings = SOURCES[kind]
    ex = explorer(data, **{"n_clusters": 5} | settings)
    labels = run(ex.to_code(), X=data, table=data, partitions=VOTES)
    np.testing.assert_array_equal(labels, ex.result.labels)
    np.testing.assert_array_equal(ex.labelled_table()["cluster"].fillna(-1), labels)
    for view in VIEWS:
        ex.set(view=view).wait()


def test_the_code_uses_the_notebooks_name_for_the_data(explorer, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "features", FRAME, raising=False)
    ex = explorer(FRAME)
    np.testing.assert_array_equal(run(ex.to_code(), features=FRAME), ex.result.labels)


def test_an_array_is_clustered_as_by_the_estimator_even_if_edited_later(explorer):
    data = X * [1, 1000, 1, 1]
    expected = ew.EAC(n_partitions=20, random_state=1).fit(data).labels_
    ex = explorer(data)
    data[:] = 0
    np.testing.assert_array_equal(ex.set(random_state=1).result.labels, expected)


@pytest.mark.parametrize("data", [X, FRAME[NAMES]])
def test_the_code_says_when_the_data_was_edited_since(explorer, data):
    data = data.copy()
    ex = explorer(data)
    assert "edited" not in ex.to_code()
    data[:5] = 0
    assert "edited" in ex.to_code()


def test_what_would_be_misread_is_refused(explorer):
    with pytest.raises(ValueError, match="masked"):
        explorer(np.ma.masked_greater(X, 7))
    with pytest.raises(ValueError, match="in another order"):
        explorer(pd.DataFrame(X), true_labels=pd.Series(Y).iloc[::-1])


def test_a_class_is_one_in_any_letter_case_but_a_genotype_is_not(explorer):
    names = np.array(["setosa", "versicolor", "virginica"], object)[Y]
    names[1::7] = [f"{name.title()} " for name in names[1::7]]
    ex = explorer(FRAME.assign(species=names, gene=["AA", "Aa", "aa"] * 50)).wait()
    np.testing.assert_array_equal(pd.factorize(ex.shown.data.truth)[0], Y)
    assert ex.set(label_column="gene").wait().shown.data.class_names == ("AA", "Aa", "aa")


def test_drawing_with_the_keyboard(explorer):
    ex = explorer(view="draw").wait()
    pad = ex.tab("draw").board.canvases["pad"]
    for key in ("Enter", *["ArrowRight"] * 6, *["ArrowDown"] * 4, "Enter"):
        pad.on_pointer(Pointer("key", np.zeros((1, 2)), key))
    blobs = ex.wait().shown.data.X.reshape(2, -1, 2)
    np.testing.assert_allclose(blobs.mean(axis=1), [[5, 5], [8, 3]], atol=0.15)
    assert "x = 8, y = 3" in pad.description


def test_the_guess_is_used_shown_and_can_be_overruled(explorer):
    ex = explorer(FRAME).wait()
    assert ex.shown.data.feature_names == tuple(NAMES)
    np.testing.assert_array_equal(ex.shown.data.truth, Y)
    assert "4 features, unscaled · set aside: id, species · 3 rows imputed" in ex.status.summary
    ex.set(features=["id", "=1+1"], label_column="").wait()
    assert ex.shown.data.truth is None
    assert "2 features, standardised" in ex.status.summary
    assert ex.load(FRAME, true_labels="=1+1").wait().shown.data.X.shape == (150, 3)


def test_results_and_selection_count_the_tables_rows(explorer):
    ex = explorer(FRAME, missing="drop", n_clusters=3)
    complete = FRAME.notna().all(axis=1).to_numpy()
    model = ew.EAC(3, n_partitions=20, random_state=0).fit(X[complete])
    result = ex.result
    assert np.flatnonzero(result.labels < 0).tolist() == GAPS
    np.testing.assert_array_equal(result.labels[complete], model.labels_)
    np.testing.assert_array_equal(result.confidence[complete], model.confidence_)
    np.testing.assert_array_equal(result.cluster_confidence, model.result_.cluster_confidence)
    assert np.isnan(result.coassociation_of_rows([3, 4])).tolist() == [[True, True], [True, False]]

    around_setosa = np.array([[-9, -9], [-2, -9], [-2, 9], [-9, 9]])
    ex.board.canvases["clusters"].on_pointer(Pointer("lasso", around_setosa))
    assert ex.selection.tolist() == [row for row in range(50) if row != 3]
    table = ex.labelled_table()
    pd.testing.assert_frame_equal(table[FRAME.columns], FRAME)
    np.testing.assert_array_equal(np.flatnonzero(table["selected"]), ex.selection)
    ex.set(focus=148).wait()
    assert "row 148 (p)" in ex.board.canvases["clusters"].description


def test_an_ambiguous_file_is_settled_by_an_option_that_the_code_keeps(explorer, tmp_path):
    path = tmp_path / "it's.csv"
    pd.DataFrame(X + 1).add_prefix("x").to_csv(path, sep=";", index=False, float_format="%.3f")
    ex = explorer(path)
    with pytest.raises(ValueError, match="ambiguous"):
        ex.wait()
    assert "decimal" in ex.status.error
    ex.read_options = {"decimal": "."}
    np.testing.assert_array_equal(run(ex.to_code()), ex.result.labels)
    with pytest.raises(FileNotFoundError, match=r"nothing\.csv"):
        explorer("nothing.csv")


def test_names_stay_text(explorer):
    ex = explorer(FRAME, n_clusters=3)
    for view in ("data", "profile", "export"):
        assert "&lt;b&gt;x&lt;/b&gt;" in words(ex, view)
        assert "<b>x</b>" not in words(ex, view)


def test_a_profile_is_in_the_features_own_units(explorer):
    ex = explorer(FRAME, features=NAMES[2:], scaling="standard", n_clusters=2)
    assert "low =1+1: 1.46 against 3.76" in words(ex, "profile")


def test_a_drawing_is_clustered_and_reproduced(explorer):
    blob = np.random.default_rng(0).normal(0, 0.2, (30, 2))
    ex = explorer(n_clusters=2).draw(blob + 2).draw(blob + 7, true_class=4)
    assert ex.result.labels.tolist() == [0] * 30 + [1] * 30
    assert ex.labelled_table()["class"].tolist() == ["0"] * 30 + ["4"] * 30
    np.testing.assert_array_equal(run(ex.to_code()), ex.result.labels)


def test_saving(explorer, tmp_path):
    ex = explorer(FRAME)
    C = np.load(ex.save_coassociation(tmp_path / "c.npy"))
    np.testing.assert_array_equal(C, ex.result.coassociation)
    Z = np.loadtxt(ex.save_linkage(tmp_path / "z.csv"), delimiter=",")
    np.testing.assert_array_equal(Z, ex.result.linkage_matrix)
    saved = pd.read_excel(ex.save_table(tmp_path / "t.xlsx"), engine="openpyxl")
    np.testing.assert_array_equal(saved["cluster"], ex.result.labels)
    assert ex.save_figure(tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(FileExistsError):
        ex.save_figure(tmp_path / "f.pdf")


def test_uploads_arrive_whole_or_are_refused(explorer):
    ex, content = explorer().wait(), FRAME.to_csv().encode()
    button = ex.data_controls.upload

    def send(offset, end, size=len(content)):  # noqa: B008
        request = {"id": 1, "name": "../a.csv", "size": size, "offset": offset}
        button._handle_custom_msg(request, [memoryview(content[offset:end])])

    send(0, 100, size=10**9)
    assert "give its path" in ex.status.error
    send(0, 100)
    send(200, None)
    assert "interrupted" in ex.status.error
    assert ex.dataset == "circles"
    send(100, None)
    path = ex.wait().source.opened_table.input.content
    assert path.read_bytes() == content
    assert path.resolve().parent.parent.name.startswith("eac-uploads-")


def test_an_axis_says_when_its_feature_is_scaled(explorer):
    ex = explorer(pd.DataFrame({"age": X[:, 0], "income": 1e4 * X[:, 2]})).wait()
    assert ex.shown.points.ylabel == "income, scaled"
    assert ex.set(scaling="none").wait().shown.points.ylabel == "income"


def upload(ex, name, content):
    request = {"id": 1, "name": name, "size": len(content), "offset": 0}
    ex.data_controls.upload._handle_custom_msg(request, [memoryview(content)])


def choose(ex, option, value):
    ex.tab("data")._reading[option].control.value = value


def test_a_refused_upload_changes_nothing_until_an_option_opens_it(explorer, tmp_path, monkeypatch):
    ex = explorer(FRAME, features=NAMES[:2], view="data").wait()
    content = b"x;y\n1.234;2\n5.678;3\n1.345;5\n"
    for refused, cause in ((b"", "empty"), (content, "ambiguous")):
        upload(ex, "odd.csv", refused)
        assert cause in ex.status.error
        assert ex.wait().shown.data.feature_names == ex.features == tuple(NAMES[:2])
    choose(ex, "decimal", ",")
    assert ex.labelled_table()["x"].tolist() == [1234, 5678, 1345]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "odd.csv").write_bytes(content)
    assert "read_table('odd.csv', decimal=',')" in ex.to_code()
    np.testing.assert_array_equal(run(ex.to_code()), ex.result.labels)


def test_chosen_columns_survive_another_encoding_and_a_scenario(explorer, tmp_path):
    pd.DataFrame(X, columns=["длина", "b", "c", "d"]).to_csv(tmp_path / "a.csv", encoding="cp1251")
    ex = explorer(tmp_path / "a.csv", features=["äëèíà", "c"], view="data").wait()
    choose(ex, "encoding", "cp1251")
    ex.set(scenario=next(iter(SCENARIOS))).set(dataset="your data")
    assert ex.wait().shown.data.feature_names == ("длина", "c")
    assert ex.set(label_column="c").wait().shown.data.feature_names == ("длина",)


def test_the_good_sheet_can_be_chosen_beside_a_bad_one(explorer, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"x": ["1,5", "2.5"] * 3}).to_excel(book, sheet_name="raw", index=False)
        pd.DataFrame(X).add_prefix("x").to_excel(book, sheet_name="tidy", index=False)
    ex = explorer(tmp_path / "a.xlsx", view="data")
    with pytest.raises(ValueError, match="sheet 'raw'"):
        ex.wait()
    choose(ex, "sheet", "tidy")
    assert len(ex.result.labels) == 150


def test_new_rows_are_placed_in_the_tables_own_units(explorer):
    frame = pd.DataFrame(X * [1, 1000, 1, 1], columns=NAMES)
    result = explorer(frame, n_clusters=3).result
    np.testing.assert_array_equal(result.predict(frame[NAMES[::-1]]), result.labels)
    np.testing.assert_array_equal(result.predict(frame.to_numpy()), result.labels)


def test_axes_and_annotations_leave_the_clustering_alone(explorer):
    ex = explorer(FRAME.assign(u=-X[:, 0]), features=NAMES, scaling="standard").wait()
    result = ex.shown.result
    ex.set(x_column="u", y_column=NAMES[2], annotations=pd.Series({"q": 2.5, "p": 1.5}, name="w"))
    scene = ex.wait().shown
    np.testing.assert_array_equal(scene.points.xy, X[:, [0, 2]] * [-1, 1])
    assert ex.source.annotations(scene.data, scene.settings)["w"].values.tolist() == [1.5, 2.5] * 75
    assert scene.result is result


def test_a_transposed_table_has_its_columns_names_and_its_markers(explorer):
    genes = pd.DataFrame(np.random.default_rng(0).normal(8, 0.3, (40, 12))).add_prefix("s")
    genes.iloc[7, :6] += 9
    ex = explorer(
        genes.assign(gene=[f"g{i}" for i in range(40)]).set_index("gene"), transposed=True
    )
    table = ex.set(n_clusters=2).labelled_table()
    assert table["cluster"].to_dict() == {f"s{i}": int(i >= 6) for i in range(12)}
    assert "markers: g7," in words(ex, "profile")


def test_a_table_of_distances_is_not_taken_for_points(explorer):
    D = squareform(pdist(np.random.default_rng(0).random((15, 2))))
    scene = explorer(pd.DataFrame(D)).wait().shown
    assert scene.data.is_distances
    np.testing.assert_allclose(squareform(pdist(scene.points.xy)), D, atol=1e-6)
    tree = ew.HierarchyExplorer(pd.DataFrame(D))
    np.testing.assert_allclose(tree.result.linkage_matrix[:, 2], average(squareform(D))[:, 2])
    np.testing.assert_array_equal(run(tree.to_code(), table=pd.DataFrame(D)), tree.result.labels)
    tree.close()


def test_clearing_a_drawing_can_be_undone(explorer):
    ex = explorer(view="draw").draw(X[:, :2]).wait()
    ex.tab("draw")._clear()
    assert ex.dataset == "circles"
    ex.tab("draw")._undo()
    np.testing.assert_array_equal(ex.wait().shown.data.X, X[:, :2])
