"""Voting, one partition at a time: its labels are matched to the reference's, and then it votes."""

import numpy as np

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural
from eac_widgets.plots.rivals.matching import matching_chart
from eac_widgets.rivals.voting import elect
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene
from eac_widgets.widgets.explorer.tabs.ensemble.base import (
    EnsembleTab,
    Page,
    eac_styles,
    leaves_chart,
)


class VotingTab(EnsembleTab):
    label = "Voting"
    tooltip = "How voting matches each partition's labels before it counts them"
    MOSAIC = (
        *["member reference matching matching"] * 5,
        *["relabelled plurality matching matching"] * 5,
        "words " * 4,
    )

    def canvases(self) -> list[Canvas]:
        scatters = (lassoed(self.dashboard, n) for n in ("reference", "relabelled", "plurality"))
        return [self.turning("member", "partition"), *scatters, Canvas("matching")]

    def page(self, scene: Scene, progress: Progress) -> Page:
        graph, k = self.combiner(scene).graph(), scene.result.n_clusters
        election = self.memo("election", (graph, k), lambda: elect(graph, k))
        # The tables of partitions with about k clusters are the easiest to read, so those go first.
        order = np.argsort(np.abs(np.diff(graph.spans).ravel() - k), kind="stable")
        span = slice(*graph.spans[order[self.turned % len(order)]])
        own, count = graph.labels_of(span), span.stop - span.start
        relabelled = np.append(election.votes_for[span], -1)[own]

        styles, own_styles = eac_styles(scene, election.reference, k), np.arange(count)[::-1]
        title = f"1. Partition {graph.partition[span.start] + 1}"
        agreeing = f"{np.mean(relabelled[own >= 0] == election.reference[own >= 0]):.0%}"
        panels = {
            "member": (title, own, own_styles, f"{plural(count, 'cluster')}, its own labels"),
            "reference": (
                "2. The reference",
                election.reference,
                styles,
                "the last round's result",
            ),
            "relabelled": ("3. Its votes", relabelled, styles, f"{agreeing} as in the reference"),
            "plurality": ("4. The plurality of all", election.labels, styles, None),
        }
        charts = {name: leaves_chart(scene, *panel) for name, panel in panels.items()}
        charts["matching"] = matching_chart(election, span, own_styles, styles)
        return charts, [
            "A partition's labels are arbitrary. The Hungarian method pairs its clusters with the "
            "reference's, so that they share the most rows. A cluster left over takes the label "
            "that it overlaps most. Rounds repeat until the result is its own reference."
        ]
