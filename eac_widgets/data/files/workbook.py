"""One sheet of a spreadsheet, as a grid."""

import io
import zipfile
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from eac_widgets.data.files.cells import is_number
from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded
from eac_widgets.data.limits import check_file_size, check_shape


def read_workbook(data: bytes, sheet: str | None, notes: Notes) -> Grid:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_file_size(sum(part.file_size for part in archive.infolist()))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            chosen = _choose_sheet(book, sheet, notes)
            notes.sheet = chosen.name
            check_shape(chosen.height, chosen.width)
            rows = chosen.to_python()
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The workbook cannot be read ({error}). Save the table alone as xlsx or CSV."
        ) from None
    if not rows:
        raise ValueError("The sheet is empty.")
    typed = list(zip(*rows, strict=True))
    cells = pa.array([_as_text(cell) or None for column in typed for cell in column], pa.string())
    lines = np.arange(len(rows)) + 1 + (chosen.start or (0, 0))[0]
    return Grid(cells, lines, np.full(len(rows), len(typed)), typed=typed)


def _choose_sheet(book: CalamineWorkbook, name: str | None, notes: Notes) -> Any:
    """The sheet named, or else the first visible one that is more than a cover page."""
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    notes.sheets = names
    listed = ", ".join(map(repr, names))
    if name is not None:
        if name not in book.sheet_names:
            raise OptionNeeded(f"There is no sheet {name!r}; the sheets are {listed}.")
        return book.get_sheet_by_name(name, load_merged_cells=False)
    chosen = None
    for candidate in names or book.sheet_names:
        sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
        if (
            sum(
                is_number(_as_text(cell).strip())
                for row in sheet.to_python(nrows=50)
                for cell in row
            )
            > 3
        ):
            chosen = sheet
            break
        if chosen is None or sheet.height > chosen.height:
            chosen = sheet
    if chosen is None:
        raise ValueError("The workbook has no sheet.")
    if len(names) > 1:
        notes.remarks.append(f"Read {chosen.name!r} of the sheets {listed}. Set sheet for another.")
    return chosen


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
