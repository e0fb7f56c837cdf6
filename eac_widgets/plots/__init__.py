"""Plain matplotlib functions. Each draws on ``ax``, or on a new figure, and returns the axes."""

from eac_widgets.plots.agreement import confusion
from eac_widgets.plots.grid import partition_grid
from eac_widgets.plots.heatmap import coassociation
from eac_widgets.plots.lifetime import lifetimes
from eac_widgets.plots.profile import profiles
from eac_widgets.plots.scatter import clusters
from eac_widgets.plots.tree import dendrogram

__all__ = [
    "clusters",
    "coassociation",
    "confusion",
    "dendrogram",
    "lifetimes",
    "partition_grid",
    "profiles",
]
