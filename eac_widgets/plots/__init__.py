"""Plain matplotlib functions. Each draws on ``ax``, or on a new figure, and returns the axes."""

from eac_widgets.plots.agreement import confusion
from eac_widgets.plots.diagnosis.points import disputed_points, unstable_points, wrong_merge
from eac_widgets.plots.diagnosis.votes import bridging, class_votes, cut_scores, merge_links
from eac_widgets.plots.experiments import comparison, repeat_grid, sweep_curves
from eac_widgets.plots.method.heatmap import coassociation
from eac_widgets.plots.method.lifetime import lifetimes
from eac_widgets.plots.method.partitions import partition_grid
from eac_widgets.plots.method.scatter import clusters
from eac_widgets.plots.method.tree import dendrogram
from eac_widgets.plots.profile import profiles
from eac_widgets.plots.stability.cdf import consensus_cdf
from eac_widgets.plots.stability.confidence import cluster_confidence
from eac_widgets.plots.stability.convergence import settling
from eac_widgets.plots.stability.flow import assignment_flow
from eac_widgets.plots.stability.k_measures import delta_area, evidence_for_k, k_opinion, pac

__all__ = [
    "assignment_flow",
    "bridging",
    "class_votes",
    "cluster_confidence",
    "clusters",
    "coassociation",
    "comparison",
    "confusion",
    "consensus_cdf",
    "cut_scores",
    "delta_area",
    "dendrogram",
    "disputed_points",
    "evidence_for_k",
    "k_opinion",
    "lifetimes",
    "merge_links",
    "pac",
    "partition_grid",
    "profiles",
    "repeat_grid",
    "settling",
    "sweep_curves",
    "unstable_points",
    "wrong_merge",
]
