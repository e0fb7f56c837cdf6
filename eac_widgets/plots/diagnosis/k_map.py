"""The map of ARI over the smallest and the largest k of the ensemble."""

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.cells import headings, shaded_cells
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.style import two_places


def k_map_chart(ks: Ints, scores: Floats, title: str, k_range: tuple[int, int] | None) -> Chart:
    """Column j is the largest k, from x = j. Row i is the smallest, from y = i."""
    known, wanted = ~np.isnan(scores), np.triu(np.ones(scores.shape, bool))
    # Without the leading zero, nine cells fit across a narrow panel.
    numbers = np.strings.replace(np.vectorize(two_places)(scores), "0.", ".")
    texts = np.where(known, np.where(numbers == "1.00", "1", numbers), np.where(wanted, "·", ""))
    low, high = k_range or (0, 0)
    described = f"{title}. {known.sum()} of {wanted.sum()} ranges of k are scored."
    if known.any():
        i, j = np.unravel_index(np.nanargmax(scores), scores.shape)
        described += f" The best, {scores[i, j]:.2f}, is for k from {ks[i]} to {ks[j]}."
    return Chart(
        title,
        described,
        Axis((0, len(ks)), "largest k", headings(ks.tolist())),
        Axis((len(ks), 0), "smallest k", headings(ks.tolist())),
        shaded_cells(texts, np.nan_to_num(scores), np.outer(ks == low, ks == high)),
        frame="none",
    )
