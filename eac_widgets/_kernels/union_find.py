"""Disjoint sets, as an array of each element's parent."""

from typing import Any

from eac_widgets._kernels.jit import subroutine
from eac_widgets._support.arrays import Ints


@subroutine
def find_root(parent: Ints, node: Any) -> Any:
    """The element that names the set of ``node``. The path there is halved on the way."""
    node = parent[parent[node]]  # Most paths are this short, and then no branch is mispredicted.
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
