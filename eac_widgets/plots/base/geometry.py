"""Array helpers for laying out marks."""

from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats, Ints


def thin(n: int, most: int) -> Ints:
    """At most ``most`` evenly spaced positions of n."""
    count = min(n, most)
    return (2 * np.arange(count) + 1) * n // max(1, 2 * count)


def paths(*corners: tuple[Any, Any]) -> Floats:
    """(m, len(corners), 2): m paths through the (x, y) corners, which are broadcast."""
    values = np.broadcast_arrays(*(value for corner in corners for value in corner))
    return np.stack(values, axis=-1).reshape(-1, len(corners), 2).astype(float)


def runs(values: Any) -> Ints:
    """(m, 2) the start and stop of each stretch of equal values."""
    edges = np.flatnonzero(np.diff(values)) + 1
    return np.column_stack([np.append(0, edges), np.append(edges, len(values))])
