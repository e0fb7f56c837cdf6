import sys

import numpy as np
import pandas as pd
import pytest

import eac_widgets as ew

ARFF = """% rows=3, features=2
@relation birds
@attribute 'wing span'\tnumeric
@ATTRIBUTE eggs integer
@attribute seen date "yyyy-MM-dd"
@attribute note string
@attribute kind {1,2}
@data
1.5,2,2024-01-31,'Zoë, twice',1
?,3,2024-02-01,x,2
% a remark
4.25,5,2024-02-02,y,2
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_arff(ending):
    frame = ew.read_table(ARFF.replace("\n", ending).encode())
    assert list(frame) == ["wing span", "eggs", "seen", "note", "kind"]
    np.testing.assert_array_equal(frame.iloc[:, :2], [[1.5, 2], [np.nan, 3], [4.25, 5]])
    assert frame["note"][0] == "Zoë, twice"
    guess = ew.guess_columns(frame)
    assert (guess.features, guess.true_labels) == (("wing span", "eggs"), "kind")


def test_sparse_and_broken_arff():
    head = b"@relation r\n@attribute a real\n@attribute b real\n@data\n"
    assert ew.read_table(head + b"{1 2.5}\n{0 1}\n").to_numpy().tolist() == [[0, 2.5], [1, 0]]
    with pytest.raises(ValueError, match=r"r\.arff: .*line 6"):
        ew.read_table(head + b"1,2\n3\n", "r.arff")


def test_arff_quotes_and_what_a_sparse_row_leaves_out():
    head = (
        "@relation r\n@attribute a real [0,9]\n@attribute k{'x, y',z}\n@attribute s string\n@data\n"
    )
    rows = ["1 , 'x, y' , 'it\\'s'", '2,z,"?"', "{0 3, 2 '{a, b}'}", "{1 z}", "5,?,"]
    frame = ew.read_table((head + "\n".join(rows)).encode())
    assert frame.astype(object).where(frame.notna(), None).to_numpy().tolist() == [
        *([1, "x, y", "it's"], [2, "z", "?"], [3, "x, y", "{a, b}"]),
        *([0, "z", None], [5, None, None]),
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [("one,x", "'one'"), ("1,w", "'w' is not among"), ("1,'x", "quotes"), ("{2 1}", "'2 1'")],
)
def test_a_bad_arff_row_is_named(row, words):
    head = "@relation r\n@attribute a real\n@attribute k {x,y}\n@data\n1,x\n"
    with pytest.raises(ValueError, match=f"line 6: .*{words}"):
        ew.read_table((head + row).encode())


def test_orange_gives_each_column_its_role():
    rows = [f"{i % 2}\t{i * i / 7:.2f}\t{i % 3}\t{i * 1.5}\t{i % 4}" for i in range(24)]
    head = ["sick\tdose\tstents\tweight\tward", "0 1\tcontinuous\tc\tc\td", "class\t\t\tmeta"]
    frame = ew.read_table("\n".join(head + rows).encode())
    guess = ew.guess_columns(frame)
    assert (len(frame), guess.features, guess.true_labels) == (24, ("dose", "stents"), "sick")


def test_eurostat_flags_are_no_part_of_the_numbers():
    text = (
        "unit,geo\\TIME_PERIOD\t2021 \t2022 \nT,AT\t1.5 bp\t: c\nT,BE\t: \t-3 e\nT,CY\t2.125 \t4 \n"
    )
    frame = ew.read_table(text.encode())
    np.testing.assert_array_equal(
        frame[["2021", "2022"]], [[1.5, np.nan], [np.nan, -3], [2.125, 4]]
    )


def test_a_geo_series_has_its_samples_in_the_columns():
    lines = [
        '!Series_title\t"Two mice"\n\n!Sample_geo_accession\t"GSM7"\t"GSM8"',
        '!series_matrix_table_begin\n"ID_REF"\t"GSM7"\t"GSM8"',
        "101\t1.5\t2.5\n102\tnull\t4.5\n!series_matrix_table_end\n",
    ]
    samples = ew.transpose_table(ew.read_table("\n".join(lines).encode()))
    expected = pd.DataFrame([[1.5, np.nan], [2.5, 4.5]], ["GSM7", "GSM8"], ["101", "102"])
    pd.testing.assert_frame_equal(samples, expected.rename_axis("name"))


def test_h5ad_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(ValueError, match="pip install anndata"):
        ew.read_table(b"\x89HDF\r\n\x1a\n")
