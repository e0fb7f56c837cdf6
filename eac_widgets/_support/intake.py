"""The one way in for whatever a user passes as data or as labels."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse


def intake(values: Any, what: str = "data", beside: Any = None) -> Any:
    """``values`` as a NumPy, SciPy or pandas object, with its names and its order of rows.

    A polars or Arrow table becomes a DataFrame, and AnnData its ``X``. Series in a dict or a list
    are put in the order of the first. Anything else comes back as it is.

    Parameters
    ----------
    what : str
        What messages call the values.
    beside : optional
        The table or labels whose rows these values go to, by position.

    Raises
    ------
    ValueError
        For masked cells, and for a Series that has the index of ``beside`` in another order.
    """
    if np.ma.isMaskedArray(values):
        if np.ma.is_masked(values):
            raise ValueError(
                f"There are masked cells in the {what}. Leave their rows out, or pass "
                ".astype(float).filled(np.nan) to make them gaps."
            )
        return values.data
    if is_anndata(values):
        X = expression(values)
        return X if sparse.issparse(X) else values.to_df()
    if type(values).__module__.partition(".")[0] in ("polars", "pyarrow"):
        return (values.collect() if hasattr(values, "collect") else values).to_pandas()
    if isinstance(values, Mapping) and any(map(_is_pandas, values.values())):
        return dict(zip(values, _in_one_order(list(values.values())), strict=True))
    if isinstance(values, list | tuple) and values and _is_pandas(values[0]):
        return _in_one_order(list(values))
    if _is_pandas(values) and (index := _index_of(beside)) is not None:
        # Numbers from 0 on labels that go with a table were never meant as its index.
        unnamed = len(beside.shape) == 2 and np.array_equal(values.index, np.arange(len(values)))
        if _is_reordered(values.index, index) and not unnamed:
            raise ValueError(
                f"The {what} have the index of their rows in another order. Pass "
                ".loc[other.index] to match them by index, or .to_numpy() to match by position."
            )
    return values


def is_anndata(values: Any) -> bool:
    return hasattr(values, "obs_names") and hasattr(values, "obsm")


def expression(cells: Any) -> Any:
    """The ``X`` of an AnnData object, in memory."""
    if cells.X is None:
        raise ValueError('This AnnData has no X. Pass one of its obsm, such as obsm["X_pca"].')
    return (cells.to_memory() if cells.isbacked else cells).X


def _is_pandas(values: Any) -> bool:
    pandas = sys.modules.get("pandas")  # Arrays alone should not pay for importing it.
    return pandas is not None and isinstance(values, pandas.Series | pandas.DataFrame)


def _index_of(rows: Any) -> Any:
    return rows.obs_names if is_anndata(rows) else rows.index if _is_pandas(rows) else None


def _is_reordered(own: Any, index: Any) -> bool:
    return len(own) == len(index) and not own.equals(index) and bool(own.isin(index).all())


def _in_one_order(columns: list[Any]) -> list[Any]:
    index = next(filter(_is_pandas, columns)).index
    return [
        column.reindex(index)
        if _is_pandas(column) and _is_reordered(column.index, index)
        else column
        for column in columns
    ]
