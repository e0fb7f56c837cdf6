"""``read_table``: a file as people save it, to a DataFrame."""

import gzip
import io
import os
import re
import warnings
import zlib
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets.data import limits
from eac_widgets.data.columns import unique_names
from eac_widgets.data.export import FORMULA_START
from eac_widgets.data.files.cells import Converter, is_missing
from eac_widgets.data.files.delimited import read_delimited
from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded
from eac_widgets.data.files.layout import find_layout
from eac_widgets.data.files.workbook import read_workbook

Source = str | os.PathLike[str] | bytes
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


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
    """Read CSV, TSV, whitespace-separated text, a workbook or Parquet, known by its content.

    Titles, comments, empty rows and columns and a last row of totals are left out. What was
    decided on the way is listed in ``frame.attrs["notes"]``, and whatever may have cost data is
    also a warning. An ambiguous file is refused, naming the option that settles it.

    Parameters
    ----------
    source : path or bytes
    name : str, optional
        What messages call the file.
    sheet : str, optional
        By default, the first one that holds a table.
    header_line : int, optional
        The line with the column names, from 1; 0 if there is none.
    separator : str, optional
        One character. " " stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
    encoding : str, optional
        Needed for anything but Unicode and Windows-1252.
    """
    frame, notes = read_with_notes(source, name, sheet, header_line, separator, decimal, encoding)
    for doubt in notes.doubts:
        warnings.warn(doubt, stacklevel=2)
    if notes.doubts or notes.remarks:
        frame.attrs["notes"] = notes.doubts + notes.remarks
    return frame


def read_with_notes(
    source: Source,
    name: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[pd.DataFrame, Notes]:
    """``read_table`` for a caller who shows the notes itself."""
    check_choice("decimal", decimal, (None, ".", ","))
    if header_line is not None:
        check_integer("header_line", header_line, 0)
    if separator is not None and not re.fullmatch(r"[\t !#-~]", separator):
        raise ValueError(f'separator must be one character, such as ";"; got {separator!r}.')
    name = name or (None if isinstance(source, bytes) else Path(source).name)
    notes = Notes()
    try:
        data = _load(source)
        if data.startswith(b"PAR1"):
            return _read_parquet(data), notes
        if data.startswith(_WORKBOOK_STARTS):
            grid = read_workbook(data, sheet, notes)
        else:
            grid = read_delimited(data, encoding, separator, notes)
        del data
        return _to_frame(grid, header_line, decimal, notes), notes
    except (ValueError, pa.ArrowException, gzip.BadGzipFile, zlib.error, EOFError) as error:
        kind = OptionNeeded if isinstance(error, OptionNeeded) else ValueError
        raise kind(f"{name}: {error}" if name else str(error)) from None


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


def _to_frame(grid: Grid, header_line: int | None, decimal: str | None, notes: Notes) -> Any:
    layout = find_layout(grid, header_line, notes)
    body = layout.body
    unbroken = body[-1] - body[0] + 1 == len(body)
    cells = [c[body[0] : body[-1] + 1] if unbroken else c.take(body) for c in grid.columns]
    kept = [
        j for j, name in enumerate(layout.names) if name or cells[j].unique().to_pylist() != [""]
    ]
    names = unique_names([re.sub(f"^'(?={FORMULA_START})", "", layout.names[j]) for j in kept])

    columns: dict[str, Any] = {}
    texts = {}
    for name, j in zip(names, kept, strict=True):
        columns[name] = _typed_column([grid.typed[j][i] for i in body]) if grid.typed else None
        if columns[name] is None:
            texts[name] = cells[j]
    columns |= Converter(grid.lines[body], grid.separator, decimal, notes).convert(texts)
    return pd.DataFrame(columns)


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
