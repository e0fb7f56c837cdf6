"""Tables that hold the distances between their rows."""

from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats
from eac_widgets.data.columns import unique_names
from eac_widgets.data.frames import as_frame

_ROUNDING = 1e-6


def distance_columns(frame: Any) -> dict[str, int]:
    """The name and position of the column that holds the distances to each row."""
    n, numeric = len(frame), [j for j, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    if len(numeric) == n + 1 and numeric[0] == 0:  # The rows' names are numbers.
        numeric = numeric[1:]
    if len(numeric) != n:
        raise ValueError(
            f"A table of distances has a column of numbers for each row, but this one has "
            f"{n:,} rows and {len(numeric):,} such columns."
        )
    by_name = {str(frame.columns[j]): j for j in numeric}
    others = (frame.iloc[:, j] for j in np.setdiff1d(range(frame.shape[1]), numeric))
    for names in (frame.index, *others):
        if sorted(map(str, names)) == sorted(by_name):  # The columns may be in another order.
            numeric = [by_name[str(name)] for name in names]
    headings = unique_names(frame.columns)
    return {headings[j]: j for j in numeric}


def distance_matrix(table: Any) -> Floats:
    """Read a table of the distances between its rows as a symmetric matrix.

    Parameters
    ----------
    table : DataFrame or array
        It has a column of numbers for each row, and one triangle may be empty. Columns that are
        named after the rows may be in any order.

    Returns
    -------
    (n_samples, n_samples) float
        For ``metric="precomputed"``.

    Raises
    ------
    ValueError
        If the table is not square, or a distance is missing, negative, unlike its mirror image, or
        not 0 on the diagonal.

    Examples
    --------
    >>> table = pd.DataFrame({"town": ["Ayr", "Ely"], "Ayr": [0, 480], "Ely": [None, 0]})
    >>> ew.distance_matrix(table).tolist()
    [[0.0, 480.0], [480.0, 0.0]]
    """
    frame = as_frame(table)
    D = frame.iloc[:, list(distance_columns(frame).values())].to_numpy(float, na_value=np.nan)
    n = len(D)
    rounding = _ROUNDING * np.abs(D[np.isfinite(D)]).max(initial=0)
    D = np.where(np.isnan(D), np.where(np.eye(n, dtype=bool), 0, D.T), D)
    for wrong, fault in (
        (~np.isfinite(D), "is missing or infinite"),
        (np.diag(np.abs(D.diagonal()) > rounding), "is not 0"),
        (-rounding > D, "is negative"),
        (~np.isclose(D, D.T, 0, rounding), "differs from the one back"),
    ):
        if wrong.any():
            i, j = np.argwhere(wrong)[0]
            raise ValueError(f"The distance from row {i} to row {j}, {D[i, j]:g}, {fault}.")
    return np.asarray(((D + D.T) / 2).clip(0) * ~np.eye(n, dtype=bool))


def holds_distances(table: Any) -> bool:
    """Whether the table is square, symmetric and 0 on its diagonal, in at least three rows."""
    try:
        D = distance_matrix(table)
    except ValueError:
        return False
    return len(D) > 2 and bool(D.any())
