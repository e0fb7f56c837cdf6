"""CSPA, the cluster-based similarity partitioning algorithm (Strehl and Ghosh, 2002).

The similarity of two rows is the weight of the clusters that hold both: S = Hᵀ W H. Cut the graph
that has those edges into k parts. The paper does so with METIS, and this with a normalised cut.
"""

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets.rivals.hypergraph import Hypergraph
from eac_widgets.rivals.spectral import cut_product


def cspa(graph: Hypergraph, k: int) -> Ints:
    return cut_product(graph.scaled(np.sqrt(graph.weights)), k)
