"""How large a user's file or table may be."""

MAX_FILE_BYTES = 1_000_000_000
MAX_UPLOAD_BYTES = 100_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 100_000_000


def check_file_size(n_bytes: int) -> None:
    """Refuse a file that is too large, as it is stored or once it is unpacked."""
    if n_bytes > MAX_FILE_BYTES:
        raise ValueError(
            f"The file holds more than the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB. Save fewer "
            "rows or columns, or load it yourself and pass the DataFrame or array."
        )


def check_upload_size(n_bytes: int) -> None:
    if n_bytes > MAX_UPLOAD_BYTES:
        raise ValueError(
            f"The file has {n_bytes / 1e6:,.1f} MB, and an upload may have "
            f"{MAX_UPLOAD_BYTES / 1e6:,.0f} MB. Put it beside the notebook and give its path, "
            'as in ew.Explorer("data.csv").'
        )


def check_shape(n_rows: int, n_columns: int) -> None:
    _check_count(n_rows, "rows", MAX_ROWS)
    _check_count(n_columns, "columns", MAX_COLUMNS)
    check_cells(n_rows * n_columns)


def check_cells(n_cells: int) -> None:
    _check_count(n_cells, "cells", MAX_CELLS)


def _check_count(count: int, what: str, limit: int) -> None:
    if count > limit:
        raise ValueError(
            f"The table has {count:,} {what}; the limit is {limit:,}. "
            "Take a sample of the rows, or keep fewer columns."
        )
