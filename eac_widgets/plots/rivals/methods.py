"""Several methods' clusterings side by side."""

from collections.abc import Sequence

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.cells import headings, shaded_cells
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.style import cluster_styles, two_places


def styles_like(labels: Ints, model: Ints, k: int = 0) -> Ints:
    """A style for each of at least k clusters: where it is free, what ``model`` gives its rows."""
    # A row without a style counts for the last one, which no cluster can inherit.
    styles = np.append(np.arange(model.max() + 1), np.iinfo(np.int16).max)
    padded, before = np.append(labels, np.arange(k)), np.append(model, np.full(k, -1))
    return cluster_styles(padded[padded >= 0], (before[padded >= 0], styles))


def agreement_chart(names: Sequence[str], scores: Floats) -> Chart:
    """The lower triangle of the methods' ARIs with each other."""
    below, size = scores[1:, :-1], len(names) - 1
    shown = np.tri(size, dtype=bool)
    texts = np.where(shown, np.vectorize(two_places)(below), "")
    pairs = (f"{names[i + 1]} and {names[j]} {texts[i, j]}" for i, j in np.argwhere(shown))
    title = "Which methods agree (ARI)"
    return Chart(
        title,
        f"{title}: {', '.join(pairs)}",
        Axis((0, size), ticks=headings(names[:-1])),
        Axis((size, 0), ticks=headings(names[1:])),
        shaded_cells(texts, below, np.zeros_like(shown)),
        frame="none",
    )
