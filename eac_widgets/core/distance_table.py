"""The check that a square table holds distances."""

from typing import NoReturn

import numpy as np

from eac_widgets._kernels.linkage.table_check import LARGEST_VALUE, first_fault
from eac_widgets._support.arrays import Floats


def checked_distances(D: Floats, name: str = "The precomputed matrix") -> Floats:
    """``D`` in float64, if up to rounding it is symmetric, not negative and 0 on its diagonal."""
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"{name} must be square, with a row for each point; got {D.shape}.")
    precision = float(np.sqrt(np.finfo(D.dtype).eps))
    sample = np.abs(D[:: len(D) // 8 + 1])
    sample = sample[(sample > 0) & (sample < np.inf)]
    slack = precision * float(np.median(sample)) if len(sample) else 0.0
    D = np.ascontiguousarray(D, np.float64)
    if (off := np.abs(D.diagonal()) > slack).any():
        raise ValueError(
            f"{name} has a non-zero diagonal: {D.diagonal()[off][0]:g} in row {off.argmax()}. "
            "It must hold distances; turn a similarity S into one first, such as 1 − S."
        )
    row, column = first_fault(D, precision, slack)
    if row >= 0:
        _refuse_cell(D, row, column, slack, name)
    return D


def _refuse_cell(D: Floats, row: int, column: int, slack: float, name: str) -> NoReturn:
    for i, j in ((row, column), (column, row)):
        if not -slack <= D[i, j] <= LARGEST_VALUE:
            value = "NaN" if np.isnan(D[i, j]) else f"{D[i, j]:g}"
            raise ValueError(
                f"{name} has {value} in row {i}, column {j}. A distance must be finite and not "
                f"negative (0 to {LARGEST_VALUE:g})."
            )
    raise ValueError(
        f"{name} is not symmetric: row {row}, column {column} has {D[row, column]:.10g}, "
        f"but row {column}, column {row} has {D[column, row]:.10g}."
    )
