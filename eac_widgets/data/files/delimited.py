"""CSV, TSV and whitespace-separated text, as a grid."""

import csv
import io
import re
from statistics import multimode
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from chardet import detect

from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded
from eac_widgets.data.limits import check_shape

SEPARATORS = (",", ";", "\t", "|", " ")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A table has too few letters to tell one legacy code page from another.
_ENCODINGS = (*_UNICODE, "cp1252")
_SAMPLE_LINES = 100
_SAMPLE_BYTES = 2_000_000


def read_delimited(data: bytes, encoding: str | None, separator: str | None, notes: Notes) -> Grid:
    data = _as_utf8(data, encoding, notes)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'"?sep=(.)"?\s*?\n', data):  # Excel's hint.
        separator, data = separator or declared[1].decode(), data[declared.end() - 1 :]
    separator = separator or _find_separator(_sample(data))
    if separator == " ":
        data = _single_spaces(data)
    widths = [len(_split(line, separator)) for line in _sample(data)]
    width = max(multimode(widths[len(widths) // 3 :]), default=1)  # Titles stand at the top.
    if width == 1 and separator == " ":  # The only spaces are in the column's name.
        separator = "\t"
    check_shape(data.count(b"\n") - 1, width)
    return _parse(data, separator, width)


def _as_utf8(data: bytes, encoding: str | None, notes: Notes) -> bytes:
    try:
        encoding = (
            encoding or detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
        )
        text = data.decode(str(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise OptionNeeded(f"Line {line} is not {encoding} text. Set encoding.") from None
    except LookupError:
        if encoding:
            raise OptionNeeded(
                f'There is no encoding {encoding!r}. Set one such as "cp1250".'
            ) from None
        raise ValueError(
            "This is not a text, xlsx or Parquet file. Save the table as CSV."
        ) from None
    if encoding == "Windows-1252":
        notes.remarks.append("Read as Windows-1252. If letters look wrong, set encoding.")
    return text.removeprefix("\ufeff").encode()


def _sample(data: bytes) -> list[str]:
    """The first lines that are not blank or comments. A quoted line break becomes a space."""
    head = io.BytesIO(data).readlines(_SAMPLE_BYTES)
    text = b"".join(head[: 10 * _SAMPLE_LINES]).decode()
    text = re.sub(r'(?<![^\s,;|])"[^"]*"', lambda quoted: quoted[0].replace("\n", " "), text)
    lines = [line for line in text.split("\n") if line.strip()]
    return ([line for line in lines if not line.startswith("#")] or lines)[:_SAMPLE_LINES]


def _find_separator(lines: list[str]) -> str:
    # The start of a long line shows the separator as well as the whole.
    text = "\n".join(re.sub(" +", " ", line[:400]).strip(" ") for line in lines)
    text = re.sub(r" ?([,;|\t]) ?", r"\1", text)
    if re.fullmatch(r"[^,;|\t\d]+(\n-?\d+(,\d+)?)+", text) and " " not in text:
        return ";"  # One name above numbers: their commas are decimal.
    below_titles = "\n".join(text.split("\n")[-40:])
    dialect = clevercsv.Detector().detect(below_titles, delimiters=list(SEPARATORS))
    if dialect is None and lines:
        raise OptionNeeded('Cannot tell what separates the columns. Set separator, such as ";".')
    return (dialect and dialect.delimiter) or ","


def _single_spaces(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise ValueError(f"A quote is never closed, in the row {line[:40]!r}.") from None


def _parse(data: bytes, separator: str, width: int) -> Grid:
    """Arrow reads the rows that have ``width`` cells, and the few others are fitted in."""
    odd: dict[int, str] = {}

    def keep_aside(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    # An open quote swallows the rest of the file, and with it this last, empty row.
    ending = b"\n" + separator.encode() * (width - 1) + b"\n"
    table = pyarrow.csv.read_csv(
        io.BytesIO(data + ending),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=keep_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    n = len(table) + len(odd)
    if n - 1 in odd or table.column(width - 1)[-1].as_py():
        raise ValueError(f"A quote on line {n} is never closed.")
    columns, widths = table.columns, np.full(n, width)
    if b' "' in data:
        columns = [pc.replace_substring_regex(c, r'^ +"(.*)" *$', r"\1") for c in columns]
    if odd:
        rows = [_fit(_split(text, separator), width) for text in odd.values()]
        widths[list(odd)] = [len(row) for row in rows]
        order = np.argsort(np.concatenate([np.delete(np.arange(n), list(odd)), list(odd)]))
        for j, column in enumerate(columns):
            extra = pa.array([row[j] if j < len(row) else "" for row in rows], pa.string())
            columns[j] = pa.chunked_array([*column.chunks, extra]).take(order)
    columns = [pc.utf8_trim_whitespace(column) for column in columns]
    return Grid(columns, np.arange(1, n + 1), widths, separator)


def _fit(cells: list[str], width: int) -> list[str]:
    """Drop what only seems to make a row too long."""
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    if len(cells) == width + 1 and cells[0] == "#":  # The header of numpy.savetxt.
        return [f"# {cells[1]}", *cells[2:]]
    return cells
