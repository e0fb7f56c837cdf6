"""CSV, TSV and whitespace-separated text, as a grid."""

import csv
import re
from statistics import multimode
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from eac_widgets.data.files.grid import Grid, OptionNeeded
from eac_widgets.data.limits import MAX_CELLS, MAX_ROWS, check_shape

_SAMPLE_LINES = 100


def read_delimited(data: bytes, separator: str | None) -> Grid:
    """``data`` is UTF-8."""
    if declared := re.match(rb'"?sep=(.)"?[ \t]*(?=[\r\n])', data):  # Excel's hint.
        separator, data = separator or declared[1].decode(), data[declared.end() :]
    lines = _sample(data)
    separator = separator or _find_separator(lines)
    if separator == " ":
        lines = _sample(data := _single_spaces(data))
    widths = [len(_split(line, separator)) for line in lines]
    width = max(multimode(widths[len(widths) // 3 :]), default=1)  # Titles stand at the top.
    if width == 1 and separator == " ":  # The only spaces are in the column's name.
        separator = "\t"
    # A cell takes a byte at least, so in most files the rows need no counting.
    may_be_long = len(data) > min(MAX_CELLS, MAX_ROWS * width)
    check_shape(max(map(data.count, b"\r\n")) - 1 if may_be_long else 0, width)
    return _parse(data, separator, width)


def _sample(data: bytes) -> list[str]:
    """The first lines that are not blank or comments. A quoted line break becomes a space."""
    size = 400_000 if data.count(b"\n", 0, 400_000) > 8 else 4_000_000
    head = data[:size].splitlines()
    whole = head if len(data) <= size else head[:-1]
    text = b"\n".join(whole[: 10 * _SAMPLE_LINES]).decode()
    if '"' in text:
        text = re.sub(r'(?<![^\s,;|])"[^"]*(""[^"]*)*"', lambda m: m[0].replace("\n", " "), text)
    lines = [line for line in text.split("\n") if line.strip()]
    plain = [line for line in lines if not line.startswith("#")]
    return (plain if len(plain) > 1 else lines)[:_SAMPLE_LINES]


def _find_separator(lines: list[str]) -> str:
    # The start of a long line shows the separator as well as the whole.
    text = "\n".join(re.sub(" +", " ", line[:400]).strip(" ") for line in lines[-40:])
    text = re.sub(r" ?([,;|\t]) ?", r"\1", text)
    one_column = re.fullmatch(r"[^,;|\t\d ]+(\n-?\d+(,\d+)?)+", "\n".join(map(str.strip, lines)))
    if one_column:
        return ";"  # One name above numbers: their commas are decimal.
    dialect = clevercsv.Detector().detect(text, delimiters=[",", ";", "\t", "|", " "])
    if dialect is None and lines:
        raise OptionNeeded('Cannot tell what separates the columns. Set separator, such as ";".')
    return (dialect and dialect.delimiter) or ","


def _single_spaces(data: bytes) -> bytes:
    """With one space between cells, and what is in quotes as it is."""
    parts = data.split(b'"')
    bare = b"\0".join(parts[::2]).replace(b"\t", b" ").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    while b"  " in bare:
        bare = bare.replace(b"  ", b" ")
    parts[::2] = bare.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ").split(b"\0")
    return b'"'.join(parts)


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise ValueError(f"A quote is never closed, in the row {line[:40]!r}.") from None


def _parse(data: bytes, separator: str, width: int) -> Grid:
    """Arrow reads the rows that have ``width`` cells, and the few others are fitted in."""
    odd: dict[int, list[str]] = {}
    names, quoted = list(map(str, range(width))), b'"' in data
    # An open quote swallows the rest of the file, and with it this last, empty row.
    text = data + b"\n" + separator.encode() * (width - 1) + b"\n" if quoted else data or b"\n"

    def keep_aside(row: Any) -> str:
        odd[row.number - 1] = _fit(_split(row.text, separator), width)
        return "skip"

    def read(on_odd_row: Any, block_size: int) -> Any:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                use_threads=not on_odd_row, block_size=block_size, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        table = read(None, max(1 << 20, width << 12))
    except pa.ArrowInvalid:  # Only on one thread does Arrow number the rows.
        table = read(keep_aside, 1 << 24)
    n = len(table) + len(odd)
    if quoted and (n - 1 in odd or table.column(width - 1)[-1].as_py()):
        raise ValueError(f"A quote on line {n} is never closed.")
    by_column = zip(*(batch.columns for batch in table.to_batches()), strict=True)
    cells = pa.concat_arrays([pa.array([], pa.string()), *(c for cs in by_column for c in cs)])
    if quoted and f'{separator} "'.encode() in data:
        cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
    lines, widths = np.arange(1, n + 1), np.full(n, width)
    if odd:
        widths[list(odd)] = list(map(len, odd.values()))
        extra = [(row[j : j + 1] or [""])[0] or None for j in range(width) for row in odd.values()]
        is_odd = np.tile(np.isin(np.arange(n), list(odd)), width)
        places = np.where(is_odd, len(cells) + is_odd.cumsum(), (~is_odd).cumsum()) - 1
        cells = pa.concat_arrays([cells, pa.array(extra, pa.string())]).take(places)
    if quoted and len(text.splitlines()) > n:
        breaks = pc.count_substring_regex(cells, "\r\n?|\n").fill_null(0).to_numpy()
        lines[1:] += breaks.reshape(width, n).sum(axis=0).cumsum()[:-1]
    return Grid(cells, lines, widths, separator, text)


def _fit(cells: list[str], width: int) -> list[str]:
    """Drop what only seems to make a row too long."""
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    if len(cells) == width + 1 and cells[0] == "#":  # The header of numpy.savetxt.
        return [f"# {cells[1]}", *cells[2:]]
    return cells
