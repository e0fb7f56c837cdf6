"""New rows, brought into the shape of those that were clustered."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from eac_widgets._support.checks import check_finite
from eac_widgets._support.intake import intake
from eac_widgets.data.columns import unique_names
from eac_widgets.data.encoding import number_matrix
from eac_widgets.data.frames import as_frame, transpose_table


def turned(table: Any, names: Sequence[str]) -> Any:
    """With a row for each of its columns, unless its columns already are these features."""
    if isinstance(table, np.ndarray) or sparse.issparse(table):
        return table.T
    frame = as_frame(table)
    return frame if set(names) <= set(unique_names(frame.columns)) else transpose_table(frame)


def matched_matrix(table: Any, names: Sequence[str]) -> Any:
    """The columns with these names or, of a table that has none of them, those of numbers."""
    table = intake(table)
    if isinstance(table, pd.DataFrame | dict):
        table = as_frame(table)
        if set(names) & set(unique_names(table.columns)):
            table = number_matrix(table, names)
        else:
            table = table.select_dtypes("number").to_numpy(float, na_value=np.nan)
    X = check_array(table, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    if X.shape[1] != len(names):
        raise ValueError(
            f"The new rows have {X.shape[1]:,} columns of numbers, and need {len(names):,}, such "
            f"as {names[0]!r}."
        )
    check_finite(X, names)
    return X
