"""Plain matplotlib functions. Each draws on ``ax``, or on a new figure, and returns the axes."""

from eac_widgets.plots.agreement import confusion
from eac_widgets.plots.cdf import consensus_cdf
from eac_widgets.plots.flow import assignment_flow
from eac_widgets.plots.grid import partition_grid
from eac_widgets.plots.growth import settling
from eac_widgets.plots.heatmap import coassociation
from eac_widgets.plots.lifetime import lifetimes
from eac_widgets.plots.opinion import delta_area, evidence_for_k, k_opinion, pac
from eac_widgets.plots.profile import profiles
from eac_widgets.plots.scatter import clusters
from eac_widgets.plots.tree import dendrogram
from eac_widgets.plots.trust import cluster_confidence

__all__ = [
    "assignment_flow",
    "cluster_confidence",
    "clusters",
    "coassociation",
    "confusion",
    "consensus_cdf",
    "delta_area",
    "dendrogram",
    "evidence_for_k",
    "k_opinion",
    "lifetimes",
    "pac",
    "partition_grid",
    "profiles",
    "settling",
]
