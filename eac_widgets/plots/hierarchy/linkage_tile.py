"""One linkage's clusters, small, to stand beside the others'."""

from dataclasses import replace

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.scores import ari
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import two_places
from eac_widgets.plots.method.scatter import scatter_chart

_MOST_SIZES = 4


def linkage_tile_chart(
    view: Projection,
    name: str,
    labels: Ints | None,
    styles: Ints | None,
    truth: Ints | None,
    chosen: bool,
) -> Chart:
    """Without ``labels``, the linkage does not go with the metric."""
    score, note, looks = "", "needs Euclidean distance", np.full(len(view), -1)
    if labels is not None and styles is not None:
        sizes, looks = sorted(np.bincount(labels), reverse=True), styles[labels]
        listed = " · ".join(f"{size:,}" for size in sizes[:_MOST_SIZES])
        note = f"sizes {listed}" + " …" * (len(sizes) > _MOST_SIZES)
        if truth is not None and truth.max() >= 0:
            score = f"ARI {two_places(ari(truth, labels))}"
    chart = scatter_chart(view, looks, f"▶ {name}" if chosen else name)
    return replace(
        chart,
        description=". ".join(filter(None, [name, score, note])),
        x=Axis(chart.x.limits, note, ()),
        note=score,
        y=Axis(chart.y.limits, ticks=()),
        frame="box",
    )
