import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage

import eac_widgets as ew
from eac_widgets.data.export import table_bytes

TEXTS = ["<b>x</b>", "$a_1$", "=1+1", 'it\'s "x"', "{=A1}", "@a", "-b", "<r>&</r>", "mailto:a"]
FRAME = pd.DataFrame({"=1+1": TEXTS, "x": np.linspace(-1, 1, 9)})


def test_labels_go_to_their_rows_and_an_old_cluster_column_stays():
    frame = pd.DataFrame({"cluster": ["a", "b", "c"]}, index=["p", "p", "q"])
    table = ew.label_table(frame, [1, 0], [0.5, 1.0], rows=np.array([0, 2]))
    assert list(table) == ["cluster", "cluster (2)", "confidence"]
    assert table["cluster"].tolist() == ["a", "b", "c"]
    assert table["cluster (2)"].tolist() == [1, pd.NA, 0]
    assert list(frame) == ["cluster"]
    with pytest.raises(ValueError, match="2 values for 3"):
        ew.label_table(frame, [1, 0])


def test_labels_indexed_in_another_order_are_not_matched_by_position():
    labels = pd.Series(range(9)).iloc[::-1]
    for function in (ew.label_table, ew.profile_clusters):
        with pytest.raises(ValueError, match="in another order"):
            function(FRAME, labels)
    assert ew.label_table(FRAME, labels.loc[FRAME.index])["cluster"].tolist() == list(range(9))


def test_other_containers_and_cells(tmp_path):
    assert ew.label_table(sparse.eye(2), [1, 0]).to_dict("list") == {"cluster": [1, 0]}
    path = ew.save_matrix(pd.DataFrame(np.eye(2), columns=["a", "b"]), tmp_path / "m.csv")
    assert path.read_text() == "1,0\n0,1\n"
    path = ew.save_table(pd.DataFrame({"shape": [b"\xff", None], "x": [1, 2]}), tmp_path / "t.csv")
    assert pd.read_csv(path)["shape"].fillna("").tolist() == [r"b'\xff'", ""]


def test_text_stays_text_in_a_workbook(tmp_path):
    sheet = openpyxl.load_workbook(ew.save_table(FRAME, tmp_path / "t.xlsx")).active
    assert [cell.value for cell in sheet["A"]] == ["=1+1", *TEXTS]
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert [cell.value for cell in sheet["B"][1:]] == FRAME["x"].tolist()


def test_no_csv_cell_starts_a_formula(tmp_path):
    with ew.save_table(FRAME, tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        texts, numbers = zip(*csv.reader(file), strict=True)
    assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)
    assert list(map(float, numbers[1:])) == FRAME["x"].tolist()


@pytest.mark.parametrize("name", ["t.csv", "t.XLSX"])
def test_a_saved_table_reads_back_with_its_index(tmp_path, name):
    frame = FRAME.assign(id=2**60 + np.arange(9), gap=[np.nan, np.inf, 0.5] * 3)
    frame.index = pd.Index(list("aabcdefgh"), name="row")
    path = ew.save_table(frame, tmp_path / name)
    pd.testing.assert_frame_equal(ew.read_table(path), frame.reset_index())


def test_a_matrix_keeps_every_digit(tmp_path):
    Z = linkage(np.random.default_rng(0).random((20, 2)))
    assert (np.loadtxt(ew.save_matrix(Z, tmp_path / "z.csv"), delimiter=",") == Z).all()
    assert (np.load(ew.save_matrix(Z, tmp_path / "z.npy")) == Z).all()


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_figures(tmp_path, kind, start):
    figure = ew.plots.profiles(FRAME.rename(columns={"x": r"$\nope$"}), [0] * 4 + [1] * 5).figure
    assert ew.save_figure(figure, tmp_path / f"f.{kind}").read_bytes().startswith(start)


def test_no_file_is_replaced_unasked_or_by_a_failed_export(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        ew.save_table(FRAME, path)
    with pytest.raises(ValueError, match="Save it as CSV"):
        ew.save_table(pd.DataFrame(np.zeros((1_048_576, 1))), path, overwrite=True)
    assert path.read_text() == "mine"
    assert len(ew.read_table(ew.save_table(FRAME, path, overwrite=True))) == len(FRAME)
    with pytest.raises(ValueError, match=r"end in \.csv or \.xlsx"):
        ew.save_table(FRAME, tmp_path / "t.doc")


WORDS = st.text("ab é,;|\t\"'#\n", max_size=6).map(lambda text: f"w{text}z")
NUMBERS = st.sampled_from(["1.50", "0.25", "-3.0", "7", "1e-3", "12.3400", " 2.5", "", "NA"])


@given(
    records=st.lists(st.tuples(WORDS, NUMBERS, NUMBERS), min_size=1, max_size=12),
    style=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|."]),
    ending=st.sampled_from(["\n", "\r\n"]),
    key=st.sampled_from(["1.{}", "#k{}", "00{}", "+4915112345{}"]),
)
def test_a_file_comes_back_cell_for_cell_with_our_columns(records, style, ending, key):
    separator, mark = style
    records = [("w", "1.5", "2.5")] * 14 + records
    rows = [["id", "", "x", "x"]] + [
        [key.format(i + 1), word, *(number.replace(".", mark) for number in numbers)]
        for i, (word, *numbers) in enumerate(records)
    ]
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    table = ew.read_table(file.getvalue().encode())
    prepared = ew.prepare(table, ["x", "x (2)"], missing="drop")
    n = len(prepared.X)
    labelled = ew.label_table(table, np.ones(n, int), np.full(n, 0.5), prepared.rows)
    text = table_bytes(labelled, "csv").decode("utf-8-sig")
    saved = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    assert [row[:4] for row in saved] == rows
    ours = [["1", f"0{mark}5"] if i in prepared.rows else ["", ""] for i in range(len(records))]
    assert [row[4:] for row in saved] == [["cluster", "confidence"], *ours]


def test_an_edited_column_is_written_anew_and_the_others_follow_their_rows():
    table = ew.read_table(b"a;b\n1,50;2,50\n3,50;4,50\n")
    table.loc[0, "b"] = 9.25
    assert table_bytes(table[::-1], "csv")[3:] == b"index;a;b\n1;3,50;4,5\n0;1,50;9,25\n"


def test_a_workbook_keeps_units_and_a_sheets_own_types(tmp_path):
    table = ew.read_table(b"w,x\n3 kg,1.50\n4 kg,NA\n")
    path = ew.save_table(table, tmp_path / "a.xlsx")
    again = ew.save_table(ew.read_table(path), tmp_path / "b.xlsx")
    for saved in (path, again):
        rows = list(openpyxl.load_workbook(saved).active.values)
        assert rows == [("w", "x"), ("3 kg", 1.5), ("4 kg", None)]
