"""Results as files in common formats. No export replaces a file unless it is asked to."""

import datetime
import io
import os
from collections.abc import Callable, Collection
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import issparse

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.intake import intake
from eac_widgets.data.columns import FORMULA_START, as_text, unique_names
from eac_widgets.data.frames import as_frame
from eac_widgets.data.origin import Origin, origin_of
from eac_widgets.data.preparing import align

TABLE_FORMATS = ("csv", "xlsx")
MATRIX_FORMATS = ("csv", "npy")
FIGURE_FORMATS = ("png", "svg", "pdf")

Target = str | os.PathLike[str]
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767


class _Column(NamedTuple):
    heading: str
    values: pd.Series
    written: Any  # As in ``Origin.cells``, or None.


def label_table(frame: Any, labels: Any, confidence: Any = None, rows: Ints | None = None) -> Any:
    """Return a copy of a table with the columns ``cluster`` and ``confidence``.

    If the table has such a column already, the new one is called, for example, "cluster (2)".

    Parameters
    ----------
    frame : DataFrame, array or sparse matrix
        The table. Of a sparse matrix, only the new columns are returned.
    labels : (n_clustered,) array
        The cluster of each row that was clustered.
    confidence : (n_clustered,) array, optional
        Without it there is no such column.
    rows : (n_clustered,) int, optional
        The positions of the clustered rows, as in ``Preparation.rows``. The others stay empty. By
        default, all rows.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> table = pd.DataFrame({"length": [1.5, None, 6.5]})
    >>> ew.label_table(table, [0, 1], rows=[0, 2])["cluster"].tolist()
    [0, <NA>, 1]
    """
    if issparse(frame):
        frame = pd.DataFrame(index=pd.RangeIndex(frame.shape[0]))
    table = as_frame(frame).copy(deep=False)
    rows = np.arange(len(table)) if rows is None else rows
    names = unique_names([*table.columns, "cluster", "confidence"])[-2:]
    for name, values in zip(names, (labels, confidence), strict=True):
        if values is not None:
            values = intake(values, f"values for {name!r}", beside=table.iloc[rows, :0])
            table.insert(table.shape[1], name, align(values, rows, table.index).array)
    return table


def save_table(table: pd.DataFrame, path: Target, *, overwrite: bool = False) -> Path:
    """Write a table as CSV or as a workbook, in which no text becomes a formula.

    Unchanged columns from :func:`read_table` are written as the file had them, and a CSV file gets
    that file's separator and decimal mark.

    Parameters
    ----------
    table : DataFrame
        Its index becomes the first column, unless it is an unnamed 0, 1, 2, …
    path : str or Path
        Ends in ``.csv`` or ``.xlsx``.
    overwrite : bool, default False
        Replace a file that exists. Otherwise that raises ``FileExistsError``.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> table = ew.label_table(pd.DataFrame({"length": [1.5, 6.5]}), [0, 1])
    >>> path = ew.save_table(table, "clusters.csv")
    >>> ew.read_table(path).columns.tolist()
    ['length', 'cluster']
    """
    kind = _format_of(path, TABLE_FORMATS, overwrite)
    return _write(table_bytes(as_frame(table), kind), path, overwrite)


def save_matrix(matrix: Floats, path: Target, *, overwrite: bool = False) -> Path:
    """Write a matrix, such as a co-association or a linkage matrix, at full precision.

    Parameters
    ----------
    matrix : (n, m) array
        The numbers.
    path : str or Path
        Ends in ``.npy``, or in ``.csv`` for a file without a header.
    overwrite : bool, default False
        Replace a file that exists. Otherwise that raises ``FileExistsError``.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> Z = ew.agnes([[0], [2], [7]])
    >>> print(ew.save_matrix(Z, "tree.csv").read_text(), end="")
    0,1,2,2
    2,3,6,3
    """
    kind = _format_of(path, MATRIX_FORMATS, overwrite)
    return _write(matrix_bytes(matrix, kind), path, overwrite)


def save_figure(figure: Any, path: Target, *, overwrite: bool = False) -> Path:
    """Write a matplotlib figure as an image, at 200 dots per inch.

    Parameters
    ----------
    figure : matplotlib Figure
        For a plot that returns its axes, pass ``ax.figure``.
    path : str or Path
        Ends in ``.png``, ``.svg`` or ``.pdf``.
    overwrite : bool, default False
        Replace a file that exists. Otherwise that raises ``FileExistsError``.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> ax = ew.plots.dendrogram(ew.agnes([[0], [2], [7]]))
    >>> ew.save_figure(ax.figure, "tree.svg").name
    'tree.svg'
    """
    kind = _format_of(path, FIGURE_FORMATS, overwrite)
    return _write(figure_bytes(figure, kind), path, overwrite)


def table_bytes(table: pd.DataFrame, kind: str) -> bytes:
    """An index that says more than the row's position becomes the first column."""
    origin = origin_of(table)
    columns = [
        _Column(origin.headings.get(name, str(name)), values, _as_written(origin, name, values))
        for name, values in table.items()
    ]
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        index = table.iloc[:, :0].reset_index(allow_duplicates=True)
        columns[:0] = [_Column(str(name), values, None) for name, values in index.items()]
    return _xlsx(columns, len(table)) if kind == "xlsx" else _csv(columns, **origin)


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


def _as_written(origin: Origin, name: Any, values: pd.Series) -> Any:
    """The file's own cells for a column that still holds what was read, in any order of rows."""
    rows = values.index.to_numpy()
    if name not in origin.cells or rows.dtype.kind != "i":
        return None
    cells, read = origin.cells[name], pd.Series(origin.as_read[name], copy=False)
    if not read.reindex(values.index).equals(values) or not values.index.isin(read.index).all():
        return None
    return [cells[i] for i in rows] if isinstance(cells, list) else cells.take(rows)


def _csv(columns: list[_Column], separator: str, decimal: str) -> bytes:
    """Arrow's own writer would put quotes around every cell that is kept as it was written."""

    def quoted(cells: Any) -> Any:
        # A blank line, or a gap between spaces, would not be read as a cell.
        gap = "|^$" if separator == " " or len(columns) == 1 else ""
        cells = cells.fill_null("")
        special = pc.match_substring_regex(cells, f'["\\r\\n\\x{ord(separator):02x}]{gap}')
        if not pc.any(special).as_py():
            return cells
        quote, nothing = (pa.scalar(text, cells.type) for text in ('"', ""))
        doubled = pc.replace_substring(cells, '"', '""')
        within = pc.binary_join_element_wise(quote, doubled, quote, nothing)
        return pc.if_else(special, within, cells)

    headings = quoted(_guarded(pa.array([column.heading for column in columns], pa.string())))
    cells = [quoted(_spelled(column, decimal)).cast(pa.large_string()) for column in columns]
    rows = pc.binary_join_element_wise(*cells, pa.scalar(separator, pa.large_string()))
    lines = [separator.join(headings.to_pylist()), *rows.to_pylist(), ""]
    return "\n".join(lines).encode("utf-8-sig")  # Without the mark, Excel assumes a code page.


def _spelled(column: _Column, decimal: str) -> Any:
    values, numeric = column.values, column.values.dtype.kind in "iuf"
    if isinstance(column.written, pa.Array):
        return column.written if numeric else _guarded(column.written)
    if not numeric:
        return _guarded(pa.array(as_text(values), pa.string()))
    dense = values.to_numpy() if isinstance(values.dtype, pd.SparseDtype) else values
    text = pa.array(dense, from_pandas=True).cast(pa.string())
    return text if decimal == "." else pc.replace_substring(text, ".", decimal)


def _guarded(text: Any) -> Any:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    number = pc.match_substring_regex(text, r"^[-+][\d., ]*(e[-+]?\d+)?$")
    return pc.if_else(number, text, pc.replace_substring_regex(text, f"^{FORMULA_START}", r"'\0"))


def _sheet_cells(column: _Column) -> list[Any]:
    """Numbers as numbers, unless that would lose a unit or a flag. None is an empty cell."""
    if isinstance(column.written, list):
        return [None if cell == "" else cell for cell in column.written]
    cells = column.values.astype(object).where(column.values.notna(), None).tolist()
    if column.written is not None and column.values.dtype.kind in "iuf":
        more = pc.match_substring_regex(column.written, r"\d.*[^-\d\s.,)eE+'’]|[€$£¥]|\d [eE]")
        for i in pc.indices_nonzero(more).to_pylist():
            cells[i] = cells[i] if cells[i] is None else column.written[i].as_py()
    return list(cells)


def _xlsx(columns: list[_Column], n_rows: int) -> bytes:
    import xlsxwriter

    if n_rows >= _SHEET_ROWS or len(columns) > _SHEET_COLUMNS:
        raise ValueError(
            f"A sheet holds {_SHEET_ROWS - 1:,} rows of {_SHEET_COLUMNS:,} columns, and the table "
            f"has {n_rows:,} of {len(columns):,}. Save it as CSV."
        )
    out = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(out, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for j, column in enumerate(columns):
            for i, cell in enumerate([column.heading, *_sheet_cells(column)]):
                if cell is not None:
                    _write_cell(sheet, i, j, cell)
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
