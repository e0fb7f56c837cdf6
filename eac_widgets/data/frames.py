"""Any kind of table as a DataFrame, and a table turned on its side."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from eac_widgets._support.checks import check_table
from eac_widgets._support.intake import expression, intake, is_anndata
from eac_widgets.data import limits
from eac_widgets.data.column_names import KEY, words
from eac_widgets.data.columns import as_text, column_positions, unique_names
from eac_widgets.data.origin import Origin, origin_of

_MOST_GENES = 2_000
"""How many are kept of an AnnData object that is too large to hold as a table."""


def as_frame(table: Any, wanted: Collection[str] = ()) -> pd.DataFrame:
    """``table`` itself if it is a DataFrame. Of a large AnnData object, ``wanted`` genes stay."""
    if is_anndata(table):
        return _from_anndata(table, wanted)
    if isinstance(table := intake(table), pd.DataFrame):
        return table
    if isinstance(table, str) or sparse.issparse(table):
        check_table(table)
        raise ValueError("A sparse matrix is used as it is: select or scale its columns first.")
    return pd.DataFrame(table)


def read_h5ad(file: Any) -> pd.DataFrame:
    try:
        import anndata
        import h5py
    except ImportError:
        raise ValueError("Reading .h5ad needs anndata. Install it: pip install anndata") from None
    try:
        with h5py.File(file) as stored:
            # Layers and graphs are large, and are not used.
            present = [part for part in ("X", "obs", "var", "obsm") if part in stored]
            limits.check_file_size(sum(_stored_bytes(stored[part]) for part in present))
            parts = {part: anndata.io.read_elem(stored[part]) for part in present}
    except OSError as error:
        raise ValueError(f"This HDF5 file cannot be read ({error}).") from None
    if "obs" not in parts:
        raise ValueError("This HDF5 file is not AnnData. Save it with write_h5ad, or as CSV.")
    return as_frame(anndata.AnnData(**parts))


def _stored_bytes(part: Any) -> int:
    return int(part.nbytes) if hasattr(part, "nbytes") else sum(map(_stored_bytes, part.values()))


def _from_anndata(cells: Any, wanted: Collection[str]) -> pd.DataFrame:
    """``obs``, each ``obsm`` as "X_pca 1", "X_pca 2", …, and then the genes."""
    parts = {
        key: pd.DataFrame(np.asarray(block), columns=range(1, block.shape[1] + 1)).add_prefix(
            f"{key} "
        )
        for key, block in cells.obsm.items()
        if len(block.shape) == 2 and not sparse.issparse(block)
    }
    if cells.X is not None:
        X, genes = expression(cells), cells.var_names
        if X.shape[0] * X.shape[1] > limits.MAX_CELLS / 2 or len(genes) > limits.MAX_COLUMNS / 2:
            variances = (
                mean_variance_axis(X.astype(np.float32), 0)[1] if sparse.issparse(X) else X.var(0)
            )
            kept = np.argsort(-variances, kind="stable")[:_MOST_GENES]
            kept = np.union1d(kept, np.flatnonzero(genes.isin(wanted)))
            X, genes = X[:, kept], genes[kept]
        limits.check_shape(*X.shape)
        parts["X"] = pd.DataFrame(X.toarray() if sparse.issparse(X) else np.array(X), columns=genes)
    frame = pd.concat([cells.obs.reset_index(drop=True), *parts.values()], axis=1)
    frame.index, frame.columns = cells.obs_names, unique_names(frame.columns)

    origin, start = Origin(), cells.obs.shape[1]
    for key, part in parts.items():
        origin.groups[key] = tuple(frame.columns[start : (start := start + part.shape[1])])
    used = (
        origin.groups.get("X_pca")
        or origin.groups.get("X")
        or next(iter(origin.groups.values()), ())
    )
    origin.roles = dict.fromkeys(frame.columns, "annotation")
    origin.roles.update(dict.fromkeys(used, "feature"))
    return origin.attach(frame)


def transpose_table(table: Any, name_column: str | None = None) -> pd.DataFrame:
    """Turn a table so that each of its columns of numbers becomes a row.

    Use it where the things to cluster are columns, as samples are in a table of genes. Other
    columns are dropped, unless the table has no numbers.

    Parameters
    ----------
    table : DataFrame, array or AnnData
        The table to turn.
    name_column : str, optional
        The column that names the rows, and so the new columns. By default it is the index, or if
        that only counts the rows, a first column of text or keys. ``""`` always takes the index.

    Returns
    -------
    DataFrame
        Its index has the names of the former columns.

    Examples
    --------
    >>> table = pd.DataFrame({"gene": ["TP53", "MYC"], "gut": [9, 2], "lung": [3, 7]})
    >>> turned = ew.transpose_table(table)
    >>> turned.index.tolist(), turned.columns.tolist()
    (['gut', 'lung'], ['TP53', 'MYC'])
    """
    frame = as_frame(table)
    origin = origin_of(frame)
    if "X" in origin.groups:
        frame = frame[list(origin.groups["X"])]
    if name_column is None and isinstance(frame.index, pd.RangeIndex) and frame.shape[1] > 1:
        first, second = frame.iloc[:, 0], frame.iloc[:, 1]
        unlike = second.dtype.kind == "f" or first.is_monotonic_increasing
        keyed = first.dtype.kind in "iu" and (unlike or KEY.search(words(str(first.name))))
        if first.dtype.kind == "O" or (keyed and first.is_unique):
            name_column = unique_names(frame.columns)[0]
    positions, names = column_positions(frame), frame.index
    if name_column:
        column_positions(frame, [name_column])
        names = as_text(frame.iloc[:, positions.pop(name_column)]).fillna("")
    kinds = [dtype.kind for dtype in frame.dtypes]
    numeric = {name: j for name, j in positions.items() if kinds[j] in "iuf"}
    if not (chosen := numeric or positions):
        raise ValueError("The table has no column to turn into a row.")
    limits.check_shape(len(frame), len(chosen))
    block = frame.iloc[:, list(chosen.values())]
    values = block.to_numpy(float, na_value=np.nan) if numeric else block.to_numpy(object)
    turned = Origin()
    turned.update(origin)
    turned.row_annotations = origin.column_annotations
    index = pd.Index(list(chosen), name="name")
    return turned.attach(pd.DataFrame(values.T, index, unique_names(names)))
