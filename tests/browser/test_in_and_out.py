import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from tests.browser.lab import SLOW

OPEN = "import eac_widgets as ew\nex = ew.Explorer()\nex"


def download(dashboard, title, folder):
    with dashboard.page.expect_download() as pending:
        dashboard.root.get_by_title(title, exact=True).click()
    pending.value.save_as(path := folder / pending.value.suggested_filename)
    return path


def field_notes(path):
    iris = load_iris()
    table = pd.DataFrame(iris.data, columns=["<b>x</b>", "$a_1$", "Länge", 'it\'s "x"'])
    table.insert(0, "Plant ID", 1000 + 3 * np.arange(150))
    table["species"] = iris.target_names[iris.target]
    table.iloc[[4, 70], 3] = table.iloc[120, 1] = np.nan
    text = "Field notes, spring\n\n" + table.to_csv(sep=";", decimal=",", index=False)
    path.write_text(text, encoding="cp1252")
    return table


def test_from_a_spreadsheet_to_labelled_rows_and_a_script(lab, tmp_path, monkeypatch):
    table = field_notes(tmp_path / "notes.csv")
    tab = lab(OPEN).run()
    d = tab.dashboard()
    with d.repaints("clusters"):
        d.upload(tmp_path / "notes.csv")
    expect(d.status).to_contain_text("set aside: Plant ID, species · 3 rows imputed")
    assert "ARI" in d.says("clusters")
    with d.repaints("clusters"):
        d.drag("clusters", (0.55, 0.2), (0.75, 0.2), (0.75, 0.8), (0.55, 0.8))
    selection = tab.get("ex.selection")
    assert 0 < len(selection) < 100

    d.press("Export")
    saved = pd.read_csv(download(d, "Labelled table as .csv", tmp_path), sep=";", decimal=",")
    pd.testing.assert_frame_equal(saved[table.columns], table)
    assert adjusted_rand_score(saved["species"], saved["cluster"]) > 0.5
    assert np.flatnonzero(saved["selected"]).tolist() == selection
    assert saved["confidence"].between(0, 1).all()
    book = pd.read_excel(download(d, "Labelled table as .xlsx", tmp_path), engine="openpyxl")
    pd.testing.assert_frame_equal(book, saved)
    assert download(d, "Figure as .svg", tmp_path).read_bytes().startswith(b"<?xml")
    assert np.load(download(d, "Co-association as .npy", tmp_path)).shape == (150, 150)
    code = download(d, "Script as .py", tmp_path).read_text("utf-8")
    assert code == tab.get("ex.to_code()")
    monkeypatch.chdir(tmp_path)
    exec(code, fresh := {})
    assert fresh["labels"].tolist() == saved["cluster"].tolist()

    d.press("Data")
    d.root.get_by_role("checkbox", name="<b>x</b>").uncheck()
    d.choose("Gaps", "leave the row out")
    expect(d.status).to_contain_text("2 rows left out")
    assert tab.get("ex.features") == list(table.columns[2:5])
    tab.python("ex.set(features=None, n_clusters=2)")
    expect(d.root.get_by_role("checkbox", name="<b>x</b>")).to_be_checked()
    d.open("Result", "Profile")
    expect(d.root.get_by_text("low Länge")).to_be_visible()
    assert d.settle().pixels("profile").std() > 5
    assert not tab.errors


def test_an_ambiguous_upload_is_settled_in_the_widget_and_50_mb_arrive(lab, tmp_path):
    (tmp_path / "odd.csv").write_text("x;y\n1.234;2\n5.678;3\n1.345;4\n")
    rng = np.random.default_rng(0)
    large = pd.DataFrame(
        {"x": rng.random(500), "text": [rng.bytes(50_000).hex() for _ in range(500)]}
    )
    large.to_csv(tmp_path / "large.csv", index=False)
    assert (tmp_path / "large.csv").stat().st_size > 50e6

    tab = lab(OPEN).run()
    d = tab.dashboard()
    d.upload(tmp_path / "odd.csv")
    expect(d.status).to_contain_text("ambiguous")
    d.press("Data")
    d.choose("Decimal mark", "comma")
    expect(d.root.get_by_role("cell", name="5678")).to_be_visible()

    d.upload(tmp_path / "large.csv")
    expect(d.root.get_by_text("large.csv: 500 rows")).to_be_visible(timeout=SLOW)
    d.press("Export")
    saved = pd.read_csv(download(d, "Labelled table as .csv", tmp_path))
    pd.testing.assert_frame_equal(saved[large.columns], large)


def test_drawing_in_two_classes(lab):
    tab = lab(OPEN).run()
    d = tab.dashboard()
    d.open("Data", "Draw")
    d.says("found")
    d.settle()
    with d.repaints("pad", "found"):
        d.drag("pad", (0.3, 0.25), (0.8, 0.25))
    d.choose("Class", "1, orange")
    with d.repaints("pad", "found"):
        d.drag("pad", (0.3, 0.7), (0.8, 0.7))
    assert "2 clusters · ARI 1.00" in d.says("found")
    with d.repaints("pad"):
        d.press("Undo")
    assert set(tab.get("list(ex.labelled_table()['class'])")) == {"0"}
    with d.repaints("pad"):
        d.press("Clear")
    assert tab.get("ex.dataset") == "circles"
    with d.repaints("pad"):
        d.press("Undo")
    assert tab.get("ex.dataset") == "your drawing"


def test_samples_in_columns_with_a_second_table_and_answers_in_words(lab, tmp_path):
    rng, kinds = np.random.default_rng(0), np.arange(60) % 2
    samples = [f"s{i}" for i in range(60)]
    levels = rng.normal(8, rng.uniform(0.2, 1.5, (120, 1)), (120, 60))
    levels[:20] += 5 * kinds
    genes = pd.DataFrame(levels, [f"g{i}" for i in range(120)], samples)
    genes.round(2).to_csv(tmp_path / "genes.csv", index_label="gene")
    about = pd.DataFrame({"sample": samples, "tissue": np.array(["liver", "lung"])[kinds]})
    about[::-1].to_csv(tmp_path / "about.csv", index=False)
    answers = np.where(kinds[:, None] ^ (rng.random((60, 12)) < 0.1), "yes", "no")
    pd.DataFrame(answers).add_prefix("q").to_csv(tmp_path / "poll.csv", index=False)

    tab = lab(OPEN).run()
    d = tab.dashboard()
    with d.repaints("clusters"):
        d.upload(tmp_path / "genes.csv")
    d.press("Data")
    d.choose("Cluster the", "columns")
    expect(d.status).to_contain_text("120 features, unscaled")
    d.choose("Keep", "50 most variable")
    expect(d.status).to_contain_text("50 features")
    d.upload(tmp_path / "about.csv", "Annotate from a file…")
    expect(d.control("Annotations").locator("option:checked")).to_have_text("tissue")
    assert adjusted_rand_score(kinds, tab.get("ex.result.labels.tolist()")) == 1

    (tmp_path / "empty.csv").touch()
    d.upload(tmp_path / "empty.csv")
    expect(d.status).to_contain_text("The file is empty")
    assert tab.get("[ex.transposed, ex.most_variable]") == [True, 50]

    d.upload(tmp_path / "poll.csv")
    expect(d.status).to_contain_text("12 features, 12 categorical")
    d.choose("Annotations", "add q3")
    expect(d.control("Annotations").locator("option:checked")).to_have_text("q3")
    assert not tab.errors
