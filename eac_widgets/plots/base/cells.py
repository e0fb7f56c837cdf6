"""A table of shaded cells with a number in each."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from eac_widgets._support.arrays import Bools
from eac_widgets.plots.base.labels import Labels
from eac_widgets.plots.base.panel import Panel, strokes
from eac_widgets.plots.base.style import ALERT, DPI, FAINT, FONT_SIZE, INK

LETTER_PIXELS = 7


class Cells:
    """Column i spans x = i to i + 1, and the rows share y = 0 to 1."""

    def __init__(self, panel: Panel) -> None:
        self._ax = ax = panel.ax
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, labelcolor=INK)
        ax.set(xticks=[], yticks=[])
        self._shades = panel.add_live(PolyCollection([], edgecolor=FAINT, linewidth=0.5))
        self._boxes = panel.add_line(color=ALERT, linewidth=1.5, clip_on=False)
        self._texts = Labels(panel, zorder=3)

    def room(self) -> Any:
        """The width and height of the axes in CSS pixels."""
        return np.multiply(self._ax.bbox.size, DPI / self._ax.figure.dpi)

    def set(
        self, texts: Any, shades: Any, boxed: Bools, beside: list[tuple[Any, ...]], inks: Any = INK
    ) -> None:
        """A cell without a text is left out. ``beside`` has an (x, y, text) for each heading."""
        y, x = np.nonzero(filled := texts != "")
        top, bottom = y / len(texts), (y + 1) / len(texts)
        squares = strokes((x, top), (x + 1, top), (x + 1, bottom), (x, bottom), (x, top))
        self._shades.set(verts=squares[:, :4], facecolor=shades[filled])
        self._boxes.set_data(squares[boxed[filled]].reshape(-1, 2).T)

        extent = np.ptp([self._ax.get_xlim(), self._ax.get_ylim()], axis=1) * [1, len(texts)]
        width, height = self.room() / extent
        letters = np.strings.str_len(texts).max()
        size = min(FONT_SIZE, 0.65 * height, 1.1 * width / max(letters, 1))
        entries = [*zip(x + 0.5, (top + bottom) / 2, texts[filled], strict=True), *beside]
        colours = [*np.broadcast_to(inks, texts.shape)[filled], *[INK] * len(beside)]
        self._texts.set(
            [entry[:2] for entry in entries], [entry[2] for entry in entries], colours, size
        )
