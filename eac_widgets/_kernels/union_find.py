"""Disjoint sets, as an array of each element's parent."""

from eac_widgets._kernels.jit import subroutine
from eac_widgets._support.arrays import Ints


@subroutine
def find_root(parent: Ints, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
