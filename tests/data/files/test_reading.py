import csv
import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eac_widgets as ew

CLEAN = pd.DataFrame(
    {
        "name": ["Zoë", "O'Neil, Jo", "a; b", 'say "x"', "NA", "#5"],
        "Größe": [1.5, -2.25, 1234.5, 0.125, np.nan, 7.0],
        "count": [3, 1200, 14, 15, 92, 65],
    }
)
GERMAN = CLEAN.to_csv(index=False, sep=";", decimal=",")
PLAIN = CLEAN.to_csv(index=False)
HEADER, _, BODY = GERMAN.partition("\n")


def read(text, **options):
    return ew.read_table(text.encode(), **options)


def workbook(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SAVED = {
    "plain": PLAIN,
    "semicolons": GERMAN,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "spaces": CLEAN.to_csv(index=False, sep=" ", na_rep="NA"),
    "all quoted": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "windows": GERMAN.replace("\n", "\r\n"),
    "old mac": GERMAN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "title": "Survey of 2024, part 2\n\n" + GERMAN,
    "padded title": "Survey;;\n;;\n" + GERMAN,
    "metadata": "Site;North\nSamples;6\n\n" + GERMAN,
    "padded metadata": "Site;North;\nSamples;6;\n;;\n" + GERMAN,
    "comments": f"# made by hand\n{HEADER}\n# first batch\n{BODY}",
    "excel's hint": "sep=;\n" + GERMAN,
    "empty rows": GERMAN.replace("\n", "\n;;\n\n"),
    "empty columns": "".join(f";{line};;\n" for line in GERMAN.splitlines()),
    "rows end in a separator": HEADER + "\n" + BODY.replace("\n", ";\n"),
    "units": f"{HEADER}\n;cm;pieces\n{BODY}",
    "group titles": f";Measured;\n{GERMAN}",
    "footnote": GERMAN + "\nSource: our own survey\n",
    "joined files": GERMAN.replace("\nNA", f"\n{HEADER}\nNA"),
    "thousands": GERMAN.replace("1234,5", "1.234,5").replace("1200", "1.200"),
    "thin spaces": GERMAN.replace("1234,5", "1\u202f234,5"),
    "typeset minus": PLAIN.replace("-2.25", "−2.25"),
    "brackets": PLAIN.replace("-2.25", "(2.25)"),
    "error cell": GERMAN.replace("NA;;", "NA;#DIV/0!;"),
    "accents apart": PLAIN.replace("ë", "e\u0308"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(SAVED[form]), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings(encoding):
    pd.testing.assert_frame_equal(ew.read_table(GERMAN.encode(encoding)), CLEAN)


def test_another_code_page_keeps_its_numbers_and_can_be_named():
    data = "длина;вес\n1,5;2\n3,5;4\n".encode("cp1251")
    assert ew.read_table(data).to_numpy().tolist() == [[1.5, 2], [3.5, 4]]
    assert "encoding" in ew.read_table(data).attrs["notes"][0]
    assert list(ew.read_table(data, encoding="cp1251")) == ["длина", "вес"]


@pytest.mark.parametrize(
    ("saved", "named"), [("cp850", None), ("cp1252", "utf-8"), ("utf-8", "ascii")]
)
def test_bytes_that_the_encoding_cannot_spell_are_refused(saved, named):
    data = "n;x\nMüll;2\nb;4\n".encode(saved)
    with pytest.raises(ValueError, match=r"Line 2 is not .* Set encoding"):
        ew.read_table(data, encoding=named)
    assert ew.read_table(data, encoding=saved)["n"][0] == "Müll"


@pytest.mark.parametrize(
    "header",
    ["n,100m,400m,1500m", "n,100m,long jump,400m", "n,25%,50%,75%", "n,0,15,60", "n,9.5,8.25,7.5"],
)
def test_names_that_look_like_numbers(header):
    frame = read(f"{header}\na,0.1,0.4,0.3\nb,0.2,0.3,0.5\nc,0.3,0.1,0.1\n")
    assert list(frame) == header.split(",")
    assert frame.iloc[:, 1].tolist() == [0.1, 0.2, 0.3]


def test_a_far_first_row_is_no_header_and_a_dated_title_is_none_either():
    assert len(read("70,80,95\n0.1,0.4,0.3\n0.2,0.3,0.5\n0.3,0.1,0.1\n")) == 4
    assert list(read("Iris data, 1936\na,b\n1.5,2.5\n3.5,4.5\n")) == ["a", "b"]


def test_binary_formats_are_known_by_content(tmp_path):
    CLEAN.to_parquet(tmp_path / "a.csv")
    CLEAN.to_excel(tmp_path / "b.xlsx", index=False, startrow=2, startcol=1)
    (tmp_path / "c.gz").write_bytes(gzip.compress(GERMAN.encode()))
    for path in tmp_path.iterdir():
        pd.testing.assert_frame_equal(ew.read_table(path), CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,5;2,5\n3,5;4,5", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("1,5;2,5\n3,5;4,5", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("1,5\n3,5\n", {"column 1": [1, 3], "column 2": [5, 5]}),
        ("x\n1,5\n3,5\n", {"x": [1.5, 3.5]}),
        ("body mass\n1.5\n3.5\n", {"body mass": [1.5, 3.5]}),
        ("1.5\n3.5\n", {"column 1": [1.5, 3.5]}),
        ("# x y\n1e-3 2\n3 4\n", {"x": [0.001, 3], "y": [2, 4]}),
        ("   x     y\n 1.5   2\n13.5  -4  \n", {"x": [1.5, 13.5], "y": [2, -4]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', {"column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("x\ty\na\t1\t2\nb\t3\t4\n", {"column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ('n, x\n"a", 1\n"b", 2\n', {"n": ["a", "b"], "x": [1, 2]}),
        ('x, n\n1, "a, b"\n2, "c"\n', {"x": [1, 2], "n": ["a, b", "c"]}),
        ('n,x\n"a\nb",1\nc,2\n', {"n": ["a\nb", "c"], "x": [1, 2]}),
        ("5.5,a\n4.5,b\n", {"column 1": [5.5, 4.5], "column 2": ["a", "b"]}),
        (",1.5\n2,2.5\n3,1\n", {"column 1": [np.nan, 2, 3], "column 2": [1.5, 2.5, 1]}),
        ("0,1\n0.5,1.5\n2.5,3.5\n", {"0": [0.5, 2.5], "1": [1.5, 3.5]}),
        ("n,2019,2020\na,5,6\nb,7,8\n", {"n": ["a", "b"], "2019": [5, 7], "2020": [6, 8]}),
        ("id,2019,2020\n1,5,6\n2,7,9\n", {"id": [1, 2], "2019": [5, 7], "2020": [6, 9]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "column 3": [3]}),
        ("zip,x\n01067,1\n80331,2\n", {"zip": ["01067", "80331"], "x": [1, 2]}),
        ("a,x\n0x1F,1\n0x20,2\n", {"a": ["0x1F", "0x20"], "x": [1, 2]}),
        ("d;x\n01.02.2024;1\n02.02.2024;2\n", {"d": ["01.02.2024", "02.02.2024"], "x": [1, 2]}),
        ("p,w\n$5.50,3 kg\n$7,4 kg\n", {"p": [5.5, 7], "w": [3, 4]}),
        ("a,x\nTRUE,1\nfalse,2\n", {"a": [True, False], "x": [1, 2]}),
        ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
        ("x,y\n1.234,2\n512,3\n", {"x": [1.234, 512], "y": [2, 3]}),
        (
            "n,x,y\na,1,2\nNew York,,\n",
            {"n": ["a", "New York"], "x": [1, np.nan], "y": [2, np.nan]},
        ),
    ],
)
def test_small_files(text, expected):
    pd.testing.assert_frame_equal(read(text), pd.DataFrame(expected))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("x,y\n", "no rows"),
        ("x;y\n1.234;2\n5.678;3\n", "'1.234' on line 2.*decimal="),
        ('x,y\n"1,234",2\n512,3\n', "'1,234' on line 2.*decimal="),
        ("x;y\n1,5;2\n2.5;3\n", "mixes decimal marks: '2.5' on line 3"),
        ("x,y\n1,2\n3,4\n5,6,7\n8,9\n1,2\n", "Line 4 has 3 cells"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n1 2 3\n", "Line 3 has 2 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 names, but the rows have 4"),
        ("x,y,z\n1,5,2,5,1,1,7,7\n3,5,4,5,1,1,7,7\n", "line 1 has 3 names"),
        ('x,n\n1,a\n2,"b\n3,c\n4,d\n', "quote on line 3"),
        ("1\n3\n\nu,v,w\n5,6,1\n7,8,1\n9,9,9\n", "one table in a file"),
        ("PAR1 and no more", "data.csv: .*Parquet"),
        ("PK\x03\x04 cut short", "workbook cannot be read"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, name="data.csv")


def test_options_settle_what_is_ambiguous():
    text = "x;y\n1.234;2\n5.678;3\n"
    assert read(text, decimal=".")["x"].tolist() == [1.234, 5.678]
    assert read(text, decimal=",")["x"].tolist() == [1234, 5678]
    assert list(read("7,3\n1,2\n", header_line=1)) == ["7", "3"]
    assert len(read("0,1\n0.5,1.5\n2.5,3.5\n", header_line=0)) == 3
    assert list(read("a:b\n1:2\n", separator=":")) == ["a", "b"]
    with pytest.raises(ValueError, match=r"'1\.5' on line 2"):
        read("x;y\n1.5;2\n", decimal=",")


def test_what_may_cost_data_is_a_warning():
    with pytest.warns(UserWarning, match="Line 8 is left out as a summary"):
        pd.testing.assert_frame_equal(read(PLAIN + "Total,1241.125,1389\n"), CLEAN)
    with pytest.warns(UserWarning, match="Line 2 has no numbers"):
        read("n,a,b\nP1,low,low\nP2,1,2\nP3,3,4\nP4,5,6\n")
    with pytest.warns(UserWarning, match="'about 14' on line 4"):
        assert read(PLAIN.replace(",14", ",about 14"))["count"][2] == "about 14"
    with pytest.warns(UserWarning, match="'5 g' on line 4"):
        assert read("x,y\n3 kg,1\n4 kg,1\n5 g,1\n")["x"][2] == "5 g"


@pytest.mark.parametrize(
    ("text", "rows"), [("x;y\n1;2\n\nu;v\n5;6\n7;8\n", 4), ("x,y\n<1,<1\n2,3\n4,5\n6,7\n", 4)]
)
def test_rows_of_data_are_not_taken_for_a_title_or_units(text, rows):
    with pytest.warns(UserWarning, match="kept as text"):
        assert len(read(text)) == rows


def test_long_identifiers_keep_every_digit():
    assert read("id,x\n9007199254740993,1\n,2\n")["id"][0] == 9007199254740993


def test_sheets():
    day = datetime.datetime(2024, 2, 1)
    rows = [["x", "day", "typed"], [1.234, day, "1,5"], [512, day, "2,5"], [3, day, "3,5"]]
    data = workbook(cover=[["Read me"]], first=rows, second=[["z"], [7]])
    frame = ew.read_table(data)
    assert frame.iloc[0].tolist() == [1.234, day, 1.5]
    assert "'second'" in frame.attrs["notes"][0]
    assert ew.read_table(data, sheet="second")["z"].tolist() == [7]
    with pytest.raises(ValueError, match="no sheet 'third'"):
        ew.read_table(data, sheet="third")


@given(
    seed=st.integers(0, 10_000),
    shape=st.tuples(st.integers(3, 150), st.integers(2, 6)),
    style=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", " .", " ,", "|."]),
    header=st.booleans(),
    title=st.sampled_from(["", "Results\n", "Run 7, second try\n\n", "# a note\n"]),
)
def test_numbers_come_back_exactly(seed, shape, style, header, title):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=shape) * 10.0 ** rng.integers(-8, 8, shape[1])
    X[1:, 1:][rng.random(np.subtract(shape, 1)) < 0.05] = np.nan
    frame = pd.DataFrame(X).add_prefix("x")
    text = frame.to_csv(sep=style[0], decimal=style[1], header=header, index=False, na_rep="NA")
    np.testing.assert_array_equal(read(title * header + text), X)


@pytest.mark.parametrize(
    ("text", "first_column"),
    [
        ("n,x,note\na,1,ok\n,,\nb,2,ok\nc,,to do\nd,,to do\n", list("abcd")),
        ("n,x\na,1\n\nb,2\nc,3\nNew York,\n", [*"abc", "New York"]),
        ("n,x,y\n#a,1,2\n#b,,\n#c,3,4\n#d,,\n", ["#a", "#b", "#c", "#d"]),
        ("p,q\na,y\nb,n\nc,n\n\nSource: a poll\n", list("abc")),
        ("u,y,n\nv,n,n\nu,y,y\n", list("uvu")),
        (",p,q\na,y,n\nb,n,n\n", list("ab")),
        ("x,y\n1,2\n,\n\n3,4\n,\n", [1, np.nan, 3]),
        ("plot,x\n1.1,5\n1.8,6\n1.9,7\n1.10,8\n", ["1.1", "1.8", "1.9", "1.10"]),
        ("CaseID,x\n3.20,5\n4.5,6\n", ["3.20", "4.5"]),
        ("size,x\n1.1,5\n2.5,6\n1.10,8\n", [1.1, 2.5, 1.1]),
        ("call,x\n+4930123456,5\n+4930654321,6\n", ["+4930123456", "+4930654321"]),
    ],
)
def test_every_record_keeps_its_place_and_its_key(text, first_column):
    np.testing.assert_equal(read(text).iloc[:, 0].tolist(), first_column)


def test_a_refusal_counts_the_lines_of_the_file():
    with pytest.raises(ValueError, match=r"a\.csv: Line 3 has a NUL"):
        read("n,x\na,1\nb\0,2\n", name="a.csv")
    with pytest.raises(ValueError, match="Line 5 has 3 cells"):
        read('n,x\n"a\nb",1\nc,2\nd,3,4\ne,5\nf,6\n')


def test_a_bad_sheet_is_named_with_the_others():
    bad = [["x", "y"], ["1,5", 1], ["2.5", 2], ["3,5", 3]]
    with pytest.raises(ValueError, match=r"sheet 'raw'.*set sheet to 'tidy'"):
        ew.read_table(workbook(raw=bad, tidy=[["x"], [1]]))


def test_a_clean_file_has_no_notes_and_is_an_ordinary_frame(tmp_path):
    frame = read(PLAIN)
    assert frame.attrs["notes"] == []
    frame.loc[0, "count"] = 4
    pd.concat([frame, frame]).to_parquet(tmp_path / "a.parquet")
    assert ew.read_table(tmp_path / "a.parquet")["count"].sum() == 2 * 1390


def test_a_wide_table_keeps_the_type_of_each_column():
    X = np.random.default_rng(0).integers(0, 99, (40, 120))
    frame = pd.DataFrame(X).add_prefix("g").astype({"g70": str, "g80": float})
    frame.loc[17, ["g70", "g80"]] = "007", 0.5
    found = read(frame.to_csv(index=False, float_format="%g"))
    pd.testing.assert_frame_equal(found, frame)
