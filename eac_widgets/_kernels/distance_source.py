"""Distances that a tree can be built on, handed to it one row at a time.

Each source is a named tuple whose ``write_row(i, out)`` puts the distances from point i into
``out[:n]``. Tree kernels call it through ``fill_row``, so each is written once for all sources,
and none needs an n × n array of floats.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numba import extending

from eac_widgets._kernels.jit import kernel
from eac_widgets._support.arrays import Floats, Ints

overload: Callable[..., Callable[[Any], Any]] = extending.overload


class DistanceSource(Protocol):
    @property
    def n(self) -> int: ...

    def write_row(self, i: int, out: Floats) -> None: ...


def fill_row(source: DistanceSource, i: int, out: Floats) -> None:
    source.write_row(i, out)


@overload(fill_row, jit_options={"error_model": "numpy"}, strict=False)
def _compile_fill_row(self: Any, i: Any, out: Any) -> Any:
    return self.instance_class.write_row


@kernel
def gather_similarities(
    source: DistanceSource, scale: float, rows: Ints, columns: Ints, out: Floats
) -> None:
    distances = np.empty(source.n)
    for i in range(len(rows)):
        fill_row(source, rows[i], distances)
        distances[rows[i]] = 0
        for j in range(len(columns)):
            out[i, j] = (scale - distances[columns[j]]) / scale
