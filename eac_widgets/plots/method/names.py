"""The user's names for clusters, on the charts of one cut."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.cuts import cluster_keys
from eac_widgets.plots.base.geometry import runs
from eac_widgets.plots.base.style import PALETTE

_LEAST_SHARE = 0.05
"""A name for a narrower cluster would squeeze those of its neighbours."""


def with_name_legend(chart: Chart, names: dict[int, str], styles: Ints) -> Chart:
    """``styles`` are the clusters'. Where those outnumber the colours, only the named are keyed."""
    if not names:
        return chart
    keyed: Sequence[int] = range(len(styles)) if len(styles) <= len(PALETTE) else sorted(names)
    keyed = list(keyed[: len(PALETTE)])
    words = (shorten(names.get(cluster, str(cluster)), 18) for cluster in keyed)
    return replace(chart, legend=cluster_keys(words, styles[keyed]))


def with_name_ticks(chart: Chart, names: dict[int, str], labels: Ints) -> Chart:
    """Each name beside its cluster's rows, or else under it. ``labels`` are in tree order."""
    if not names:
        return chart
    spans = runs(labels)
    spans = spans[np.diff(spans)[:, 0] >= _LEAST_SHARE * len(labels)].tolist()
    ticks = [((a + b) / 2, shorten(names[labels[a]], 14)) for a, b in spans if labels[a] in names]
    if chart.y.tree_order:
        return replace(chart, y=replace(chart.y, ticks=ticks))
    return replace(chart, x=replace(chart.x, ticks=ticks, label="")) if ticks else chart
