"""Distances that a tree can be built on, handed to it one row at a time.

Each source is a named tuple whose ``write_row(i, out)`` puts the distances from point i into
``out[:n]``. Tree kernels call it through the function of that name, so each is written once for all
sources, and none needs an n × n array of floats.
"""

from typing import Protocol

import numpy as np

from eac_widgets._kernels.jit import kernel, method
from eac_widgets._support.arrays import Floats, Ints


class DistanceSource(Protocol):
    @property
    def n(self) -> int: ...

    def write_row(self, i: int, out: Floats) -> None: ...


@method
def write_row(self: DistanceSource, i: int, out: Floats) -> None:
    self.write_row(i, out)


def gather_similarities(
    source: DistanceSource, scale: float, rows: Ints, columns: Ints, out: Floats
) -> None:
    _gather(source, scale, rows, columns, out, np.empty(source.n))


@kernel
def _gather(
    source: DistanceSource, scale: float, rows: Ints, columns: Ints, out: Floats, distances: Floats
) -> None:
    for i in range(len(rows)):
        write_row(source, rows[i], distances)
        distances[rows[i]] = 0
        for j in range(len(columns)):
            out[i, j] = (scale - distances[columns[j]]) / scale
