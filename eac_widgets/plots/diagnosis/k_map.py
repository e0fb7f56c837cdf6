"""The map of ARI over the smallest and the largest k of the ensemble."""

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.cells import Cells
from eac_widgets.plots.base.panel import Panel
from eac_widgets.plots.base.style import INK, SHADES, two_places


class KMapPanel(Panel):
    """Column j is the largest k, from x = j. Row i is the smallest, from y = i / len(ks)."""

    margins = (44, 36, 8, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self._cells = Cells(self)
        self.set_backdrop(xlabel="largest k", ylabel="smallest k")

    def update(self, ks: Ints, scores: Floats, title: str, k_range: tuple[int, int] | None) -> None:
        self.set_backdrop(title=title, ks=tuple(ks.tolist()))
        known, wanted = ~np.isnan(scores), np.triu(np.ones(scores.shape, bool))
        texts = np.where(known, np.vectorize(two_places)(scores), np.where(wanted, "·", ""))
        shades = SHADES(0.85 * np.nan_to_num(scores).clip(0, 1))
        low, high = k_range or (0, 0)
        inks = np.where(np.nan_to_num(scores) > 0.6, "white", INK)
        self._cells.set(texts, shades, np.outer(ks == low, ks == high), [], inks)
        self.description = f"{title}. {known.sum()} of {wanted.sum()} ranges of k are scored."
        if known.any():
            i, j = np.unravel_index(np.nanargmax(scores), scores.shape)
            self.description += f" The best, {scores[i, j]:.2f}, is for k from {ks[i]} to {ks[j]}."

    def show_ks(self, ks: tuple[int, ...]) -> None:
        middles, names = np.arange(len(ks)) + 0.5, list(map(str, ks))
        self.ax.set_xticks(middles, names)
        self.ax.set_yticks(middles / len(ks), names)
        self.ax.set(xlim=(0, len(ks)), ylim=(1, 0))
