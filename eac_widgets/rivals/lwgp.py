"""LWGP, locally weighted graph partitioning (Huang, Wang and Lai, 2018).

A cluster is reliable if the other partitions seldom split it: its ensemble-driven cluster index is
ECI = exp(−H / θ), where H is the mean entropy of their splits. Weigh each edge of the bipartite
graph of rows and clusters by its cluster's ECI, and cut it by the transfer cut, as the paper does.
"""

from eac_widgets._support.arrays import Ints
from eac_widgets.rivals.hbgf import hbgf
from eac_widgets.rivals.hypergraph import Hypergraph

WEIGHTING = "local"
"""The weighting of ``core.weighting`` that multiplies each cluster's weight by its ECI."""


def lwgp(weighted_by_eci: Hypergraph, k: int) -> Ints:
    return hbgf(weighted_by_eci, k)
