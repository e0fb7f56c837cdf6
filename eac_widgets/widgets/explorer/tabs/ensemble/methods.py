"""All six ways to combine the explorer's partitions, side by side."""

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural
from eac_widgets.analysis.disagreement import pairwise_ari, row_disagreement
from eac_widgets.plots.base.chart import captioned
from eac_widgets.plots.method.scatter import by_value, styled
from eac_widgets.plots.rivals.methods import agreement_chart, styles_like
from eac_widgets.rivals.methods import METHODS, RIVALS
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.explorer.gestures import lassoed
from eac_widgets.widgets.explorer.scene import Scene
from eac_widgets.widgets.explorer.tabs.ensemble.base import (
    EnsembleTab,
    Page,
    eac_title,
    leaves_chart,
)

_NAMES = ("EAC", *(rival.title for rival in RIVALS.values()))


class MethodsTab(EnsembleTab):
    label = "Methods"
    tooltip = "Six ways to combine the same partitions, and where they disagree"
    MOSAIC = (
        *["eac eac cspa cspa mcla mcla disputed disputed disputed"] * 6,
        *["hbgf hbgf lwgp lwgp voting voting agreement agreement agreement"] * 6,
        "words " * 9,
    )

    def canvases(self) -> list[Canvas]:
        scatters = [lassoed(self.dashboard, name) for name in (*METHODS, "disputed")]
        return [*scatters, Canvas("agreement")]

    def page(self, scene: Scene, progress: Progress) -> Page:
        result, combiner = scene.result, self.combiner(scene)
        found = [result.cut.labels]
        for done, (method, rival) in enumerate(RIVALS.items()):
            progress(f"Running {rival.title}", done / len(RIVALS))
            found.append(combiner.labels(method, result.n_clusters, progress=progress))

        scores = pairwise_ari(found)
        styles: list[Ints] = [scene.styles]
        for i in range(1, len(found)):  # Colours come from the most similar method so far.
            like = int(scores[i, :i].argmax())
            styles.append(styles_like(found[i], styled(found[like], styles[like])))
        titles = eac_title(scene), *_NAMES[1:]
        charts = {
            method: leaves_chart(scene, titles[i], found[i], styles[i])
            for i, method in enumerate(METHODS)
        }

        disputed = row_disagreement(found)[result.leaf_of_row]
        scatter = by_value(scene.scatter("Where they disagree"), disputed, "disagreement")
        caption = f"mean {np.mean(disputed):.2f}" if disputed.any() else "they all agree"
        charts["disputed"] = captioned(scatter, caption)
        charts["agreement"] = agreement_chart(_NAMES, scores)
        whose = "your" if result.plan.cut_is_given else "EAC's"
        return charts, [
            f"Each method combines the same {plural(result.plan.n_partitions, 'partition')}, and "
            f"is given {whose} choice of k = {result.n_clusters}. Clusters, under More, sets k."
        ]
