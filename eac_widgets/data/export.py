"""Results as files in common formats. No export replaces a file unless it is asked to."""

import codecs
import datetime
import io
import os
from collections.abc import Callable, Collection
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy.sparse import issparse

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.data.frames import as_text, check_row_order, unique_names
from eac_widgets.data.preparing import align

TABLE_FORMATS = ("csv", "xlsx")
MATRIX_FORMATS = ("csv", "npy")
FIGURE_FORMATS = ("png", "svg", "pdf")
FORMULA_START = r"[=+\-@\t\r]"
"""What makes a spreadsheet take a CSV cell for a formula."""

Target = str | os.PathLike[str]
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767


def label_table(frame: Any, labels: Any, confidence: Any = None, rows: Ints | None = None) -> Any:
    """A copy of the table with ``cluster`` and ``confidence`` columns.

    ``rows`` gives the positions that were clustered, as in ``Prepared.rows``; the others stay
    empty. If the table has such a column already, the new one is called "cluster (2)". Of a sparse
    matrix, only the new columns are given.
    """
    if issparse(frame):
        frame = pd.DataFrame(index=pd.RangeIndex(frame.shape[0]))
    table = pd.DataFrame(frame).copy(deep=False)
    rows = np.arange(len(table)) if rows is None else rows
    names = unique_names([*table.columns, "cluster", "confidence"])[-2:]
    for name, values in zip(names, (labels, confidence), strict=True):
        if values is not None:
            check_row_order(values, table.index[rows], f"values for {name!r}")
            table.insert(table.shape[1], name, align(values, rows, table.index).array)
    return table


def save_table(table: pd.DataFrame, path: Target, *, overwrite: bool = False) -> Path:
    """Write a table as .csv or .xlsx, in which text stays text."""
    kind = _format_of(path, TABLE_FORMATS, overwrite)
    return _write(table_bytes(table, kind), path, overwrite)


def save_matrix(matrix: Floats, path: Target, *, overwrite: bool = False) -> Path:
    """Write a co-association or linkage matrix as .csv or .npy, with no digit lost."""
    kind = _format_of(path, MATRIX_FORMATS, overwrite)
    return _write(matrix_bytes(matrix, kind), path, overwrite)


def save_figure(figure: Any, path: Target, *, overwrite: bool = False) -> Path:
    """Write a matplotlib figure as .png, .svg or .pdf."""
    kind = _format_of(path, FIGURE_FORMATS, overwrite)
    return _write(figure_bytes(figure, kind), path, overwrite)


def table_bytes(table: pd.DataFrame, kind: str) -> bytes:
    """An index that says more than the row's position becomes the first column."""
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        table = table.reset_index(allow_duplicates=True)
    return _xlsx(table) if kind == "xlsx" else _csv(table)


def save_page(make: Callable[[], bytes], path: Target, *, overwrite: bool = False) -> Path:
    """Write what ``make`` returns as .html. It runs only if the name will do."""
    _format_of(path, ("html",), overwrite)
    return _write(make(), path, overwrite)


def matrix_bytes(matrix: Floats, kind: str) -> bytes:
    out = io.BytesIO()
    if kind == "npy":
        np.save(out, matrix)
    else:
        # A co-association has few distinct values: spell each once a row.
        for row in np.asarray(matrix):
            codes, values = pd.factorize(row, use_na_sentinel=False)
            spelled = np.array([repr(v).removesuffix(".0") for v in values.tolist()], object)
            out.write((",".join(spelled[codes]) + "\n").encode())
    return out.getvalue()


def figure_bytes(figure: Any, kind: str) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format=kind, dpi=200)
    return out.getvalue()


def _format_of(path: Target, formats: Collection[str], overwrite: bool) -> str:
    """The format that the name asks for. Refuses before any work is done."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in formats:
        endings = " or ".join(f".{ending}" for ending in formats)
        raise ValueError(f"The file name must end in {endings}; got {os.fspath(path)!r}.")
    if not overwrite and Path(path).expanduser().exists():
        raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
    return kind


def _write(content: bytes, path: Target, overwrite: bool) -> Path:
    path = Path(path).expanduser()
    with path.open("wb" if overwrite else "xb") as file:
        file.write(content)
    return path


def _csv(table: pd.DataFrame) -> bytes:
    columns = [
        pa.array(column) if column.dtype in (np.float64, np.int64) else _guarded(column)
        for _, column in table.items()
    ]
    names = _guarded(pd.Series(list(map(str, table.columns)))).to_pylist()
    out = io.BytesIO()
    out.write(codecs.BOM_UTF8)  # Without it, Excel assumes a legacy code page.
    pyarrow.csv.write_csv(pa.table(columns, names), out)
    return out.getvalue()


def _guarded(column: pd.Series) -> Any:
    """As text, with an apostrophe before whatever a spreadsheet would run as a formula."""
    text = pa.array(as_text(column), pa.string())
    number = pc.match_substring_regex(text, r"^[-+][\d.,]*(e[-+]?\d+)?$")
    return pc.if_else(number, text, pc.replace_substring_regex(text, f"^{FORMULA_START}", r"'\0"))


def _xlsx(table: pd.DataFrame) -> bytes:
    import xlsxwriter

    if len(table) >= _SHEET_ROWS or table.shape[1] > _SHEET_COLUMNS:
        raise ValueError(
            f"A sheet holds {_SHEET_ROWS - 1:,} rows of {_SHEET_COLUMNS:,} columns, and the table "
            f"has {len(table):,} of {table.shape[1]:,}. Save it as CSV."
        )
    out = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(out, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for j, (name, column) in enumerate(table.items()):
            _write_cell(sheet, 0, j, str(name))
            cells = column.tolist()
            for i in np.flatnonzero(column.notna()).tolist():
                _write_cell(sheet, i + 1, j, cells[i])
    return out.getvalue()


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    """By type, as ``sheet.write`` would make formulas and links of some text."""
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, Real) and abs(float(cell)) < (1e15 if isinstance(cell, int) else np.inf):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, datetime.date) and not getattr(cell, "tzinfo", 0) and cell.year > 1900:
        sheet.write_datetime(row, column, cell)
    elif len(text := str(cell)) > _CELL_LENGTH:
        raise ValueError(f"The text in row {row - 1} is too long for a sheet. Save it as CSV.")
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for its markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
