"""HBGF, the hybrid bipartite graph formulation (Fern and Brodley, 2004).

Rows and clusters are both vertices, with an edge B = W H from each cluster to each of its rows.
Cut that graph into k parts, and read off the rows' parts. The paper tries METIS and a spectral
cut. This is the spectral one, with k-means on the rows' vertices alone.
"""

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets.rivals.hypergraph import Hypergraph
from eac_widgets.rivals.spectral import cut_product


def hbgf(graph: Hypergraph, k: int) -> Ints:
    # On the rows, its eigenvectors are those of Bᵀ D⁻¹ B, where D has the clusters' degrees.
    degrees = graph.weights * graph.sizes
    return cut_product(graph.scaled(graph.weights / np.sqrt(degrees)), k)
