"""MCLA: the clusters of all partitions, grouped into meta-clusters that compete for the rows."""

import numpy as np

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural
from eac_widgets.plots.base.chart import captioned
from eac_widgets.plots.method.scatter import by_value
from eac_widgets.plots.rivals.meta_clusters import meta_clusters_chart
from eac_widgets.rivals.hypergraph import winners
from eac_widgets.rivals.mcla import meta_clusters
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene
from eac_widgets.widgets.explorer.tabs.ensemble.base import (
    EnsembleTab,
    Page,
    eac_styles,
    leaves_chart,
)


class MetaClustersTab(EnsembleTab):
    label = "MCLA"
    tooltip = "How MCLA clusters the clusters"
    MOSAIC = (
        *["meta " * 5 + "winners " * 2] * 5,
        *["meta " * 5 + "contest " * 2] * 5,
        "words " * 7,
    )

    def canvases(self) -> list[Canvas]:
        scatters = (lassoed(self.dashboard, name) for name in ("winners", "contest"))
        return [self.turning("meta", "page of meta-clusters"), *scatters]

    def page(self, scene: Scene, progress: Progress) -> Page:
        graph, k = self.combiner(scene).graph(), scene.result.n_clusters
        meta = self.memo("meta", (graph, k), lambda: meta_clusters(graph, k))
        labels, totals = winners(meta.association), meta.association.sum(axis=1)
        styles = eac_styles(scene, labels, k)
        lost = np.where(totals > 0, 1 - meta.association.max(axis=1) / totals.clip(1e-300), 0)
        contest = by_value(scene.scatter("Contested rows"), lost[scene.result.leaf_of_row], "share")
        charts = {
            "meta": meta_clusters_chart(scene.leaf_points(), graph, meta, styles, self.turned),
            "winners": leaves_chart(scene, "MCLA's result", labels, styles),
            "contest": captioned(contest, "association with the losers"),
        }
        return charts, [
            f"MCLA groups the ensemble's {plural(len(graph.sizes), 'cluster')} by their overlap. "
            "A row's association with such a meta-cluster is the share of its clusters that hold "
            "the row, and the highest wins."
        ]
