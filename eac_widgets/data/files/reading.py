"""``read_table``: a file as people save it, to a DataFrame."""

import gzip
import io
import os
import re
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from chardet import detect

from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets.data import limits
from eac_widgets.data.columns import FORMULA_START, unique_names
from eac_widgets.data.files import arff, formats
from eac_widgets.data.files.cells import Converter, is_missing
from eac_widgets.data.files.delimited import read_delimited
from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded
from eac_widgets.data.files.layout import find_layout
from eac_widgets.data.files.workbook import read_workbook
from eac_widgets.data.frames import read_h5ad
from eac_widgets.data.origin import Origin

Source = str | os.PathLike[str] | bytes
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GUARD = re.compile(f"^'(?={FORMULA_START})")
# A table has too few letters to tell one legacy code page from another.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_table(
    source: Source,
    name: str | None = None,
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table from a file, whose content tells the format.

    It may be delimited text, a workbook, Parquet, ARFF or h5ad, or a table from Orange, Eurostat
    or GEO, and it may be gzipped. Titles, comments, blank lines and a last row of totals are left
    out. The options below are detected unless they are given.

    Parameters
    ----------
    source : str, Path or bytes
        The file's path, or its content.
    name : str, optional
        What messages call the file.
    sheet : str, optional
        The name of a workbook's sheet. By default, the first visible one that holds numbers.
    header_line : int, optional
        The line with the column names, counted from 1, or 0 if there is none.
    separator : str, optional
        One character. ``" "`` stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        Such as ``"cp1250"``. It is needed for anything but Unicode and Windows-1252.

    Returns
    -------
    DataFrame
        Its ``attrs["notes"]`` lists what was decided on the way. A decision that may have cost
        data is also a warning.

    Raises
    ------
    ValueError
        If the file is damaged, too large or ambiguous. The message names any option that would
        settle it.

    Examples
    --------
    >>> content = '''plant;length
    ... fern;1,5
    ... moss;0,25'''
    >>> ew.read_table(content.encode())["length"].tolist()
    [1.5, 0.25]
    """
    notes = Notes()
    frame = read_with_notes(source, notes, name, sheet, header_line, separator, decimal, encoding)
    for doubt in notes.doubts:
        warnings.warn(doubt, stacklevel=2)
    frame.attrs["notes"] = notes.doubts + notes.remarks
    return frame


def read_with_notes(
    source: Source,
    notes: Notes,
    name: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """``read_table`` for a caller who shows the notes itself."""
    check_choice("decimal", decimal, (None, ".", ","))
    if header_line is not None:
        check_integer("header_line", header_line, 0)
    if separator is not None and not re.fullmatch(r"[\t !#-~]", separator):
        raise ValueError(f'separator must be one character, such as ";"; got {separator!r}.')
    name = name or (None if isinstance(source, bytes) else Path(source).name)
    origin = Origin()
    try:
        data = _load(source)
        if data.startswith(b"PAR1"):
            return _read_parquet(data)
        if data.startswith(b"\x89HDF"):
            return read_h5ad(io.BytesIO(data))
        if data.startswith(_WORKBOOK_STARTS):
            bare, grid = formats.BareTable(b""), read_workbook(data, sheet, notes)
        elif arff.is_arff(data := _as_utf8(data, encoding, notes)):
            return origin.attach(arff.read_arff(data, origin))
        else:
            bare = formats.bare_table(data, origin)
            grid = read_delimited(bare.text, separator or bare.separator)
        header_line = bare.header_line if header_line is None else header_line
        return origin.attach(_to_frame(grid, bare, header_line, decimal, notes, origin))
    except (ValueError, pa.ArrowException, gzip.BadGzipFile, zlib.error, EOFError) as error:
        place = ", ".join(filter(None, [name, notes.sheet and f"sheet {notes.sheet!r}"]))
        message = f"{place}: {error}" if place else str(error)
        if others := [repr(other) for other in notes.sheets if notes.sheet not in (None, other)]:
            raise OptionNeeded(f"{message} Or set sheet to {' or '.join(others)}.") from None
        raise (OptionNeeded if isinstance(error, OptionNeeded) else ValueError)(message) from None


def _as_utf8(data: bytes, named: str | None, notes: Notes) -> bytes:
    encoding = named or detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding) if encoding else ""
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise OptionNeeded(f"Line {line} is not {encoding} text. Set encoding.") from None
    except LookupError:
        raise OptionNeeded(f'There is no encoding {named!r}. Set one such as "cp1250".') from None
    if encoding and not (text.isascii() and len(text) == len(data)):  # Else it is UTF-8 already.
        data = text.removeprefix("\ufeff").encode()
    if (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise ValueError(f"Line {line} has a NUL byte, which is not text. Save the table as CSV.")
    if not encoding:
        raise ValueError("This is not a text, xlsx or Parquet file. Save the table as CSV.")
    if encoding == "Windows-1252" and not named:
        notes.remarks.append("Read as Windows-1252. If letters look wrong, set encoding.")
    return data


def _load(source: Source) -> bytes:
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        limits.check_file_size(path.stat().st_size)
        source = path.read_bytes()
    if source.startswith(b"\x1f\x8b"):
        source = gzip.GzipFile(fileobj=io.BytesIO(source)).read(limits.MAX_FILE_BYTES + 1)
    limits.check_file_size(len(source))
    if not source:
        raise ValueError("The file is empty.")
    return source


def _read_parquet(data: bytes) -> pd.DataFrame:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    return file.read().to_pandas()


def _to_frame(
    grid: Grid,
    bare: formats.BareTable,
    header_line: int | None,
    decimal: str | None,
    notes: Notes,
    origin: Origin,
) -> pd.DataFrame:
    """The records with their types. ``origin`` gets what a lossless export needs."""
    headings, body = find_layout(grid, header_line, notes)
    start, n, height = int(body[0]), len(body), len(grid.lines)
    cells = [
        grid.cells.slice(j * height + start, n)
        if body[-1] - start < n
        else grid.column(j).take(body)
        for j in range(grid.width)
    ]
    tidy = [_GUARD.sub("", " ".join(heading.split())) for heading in headings]
    kept = [j for j, name in enumerate(tidy) if name or any(map(any, grid.rows(body, [j])))]
    names = dict(zip(kept, unique_names(tidy[j] for j in kept), strict=True))
    sampled = body[np.linspace(0, n - 1, max(2, min(30, 3000 // grid.width))).astype(int)]
    samples = list(zip(*grid.rows(sampled), strict=True))

    texts, sheet, named = {}, grid.typed, any(headings)
    for j, name in names.items():
        origin.headings[name] = headings[j] if named else name
        origin.cells[name] = [sheet[j][i] for i in body] if sheet else cells[j]
        origin.as_read[name] = _typed_column(origin.cells[name]) if sheet else None
        if origin.as_read[name] is None:
            texts[name] = bare.without_flags(cells[j]) if bare.without_flags else cells[j]
    converter = Converter(grid.lines[body], grid.separator, decimal, notes)
    origin.as_read |= converter.convert(texts, {name: samples[j] for j, name in names.items()})
    origin.roles = {names[j]: role for j, role in enumerate(bare.roles) if role and j in names}
    if not sheet:
        usual = {","} if grid.separator == ";" else {"."}
        origin.update(separator=grid.separator, decimal=decimal or max(converter.marks or usual))
    return pd.DataFrame(origin.as_read)


def _typed_column(cells: list[Any]) -> Any:
    """A sheet's own numbers or dates, which need no reading; None if there is text among them."""
    if not all(is_missing(cell.strip()) for cell in cells if isinstance(cell, str)):
        return None
    column = pd.Series([None if isinstance(cell, str) else cell for cell in cells])
    if column.dtype == float and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        return column.astype("int64")
    if pd.api.types.infer_dtype(column) in ("date", "datetime"):
        return pd.to_datetime(column)
    return None if column.dtype == object else column
