"""Distances that a tree can be built on, handed to it one row at a time.

Each source is a named tuple whose ``write_row(i, out)`` puts the distances from point i into
``out[:n]``. Tree kernels call it through ``fill_row``, so each is written once for all sources,
and none needs an n × n array of floats.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numba.extending import overload

from eac_widgets.core.arrays import Floats, Ints


class Source(Protocol):
    @property
    def n(self) -> int: ...

    def write_row(self, i: int, out: Floats) -> None: ...


def fill_row(source: Source, i: int, out: Floats) -> None:
    source.write_row(i, out)


@overload(fill_row, jit_options={"error_model": "numpy"}, strict=False)
def _compile_fill_row(self: Any, i: Any, out: Any) -> Any:
    return self.instance_class.write_row


class CountedVotes(NamedTuple):
    """``total · (1 − C)`` from whole votes, so that equal co-associations stay exactly equal."""

    n: int
    total: int  # the number of partitions
    together: Ints  # (n, padded) partitions that join the pair
    held: Ints  # (n, padded) partitions that hold the pair; empty when all hold every pair

    def write_row(self, i: int, out: Floats) -> None:
        together, total = self.together[i], self.total
        if len(self.held):
            held = self.held[i]
            for j in range(self.n):
                out[j] = (total * (held[j] - together[j])) / held[j] if held[j] else total
        else:
            for j in range(self.n):
                out[j] = np.int32(total - np.int32(together[j]))
