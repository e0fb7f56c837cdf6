"""The table of distances that a student can follow a step in, by hand."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from eac_widgets._support.arrays import Floats
from eac_widgets.hierarchy.steps import Worksheet
from eac_widgets.plots.base.cells import LETTER_PIXELS, Cells
from eac_widgets.plots.base.panel import Panel
from eac_widgets.plots.base.style import colour_of

_WIDEST_CELL, _TALLEST_CELL = 64, 24


class WorksheetPanel(Panel):
    margins = (6, 4, 6, 24)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self._cells = Cells(self)
        self._title = self.add_caption("left", fontweight="bold")

    def update(self, sheet: Worksheet, part_styles: tuple[int, int]) -> None:
        texts, unit = _three_digits(sheet.values)
        (height, width), room = texts.shape, self._cells.room()
        left = 10 + LETTER_PIXELS * max(map(len, sheet.rows))
        widest = max(_WIDEST_CELL, 8 + LETTER_PIXELS * max(map(len, sheet.columns)))
        across = min(widest, (room[0] - left) / width)
        down = min(_TALLEST_CELL, room[1] / (height + 1)) * height
        top = 1 / height
        # Nothing in the backdrop depends on the limits, so they need not be part of it.
        self.ax.set(
            xlim=(-left / across, (room[0] - left) / across), ylim=(room[1] / down - top, -top)
        )

        beside = [(x + 0.5, -top / 2, name) for x, name in enumerate(sheet.columns)]
        beside += [(-left / across / 2, (y + 0.5) * top, name) for y, name in enumerate(sheet.rows)]
        shades = np.array(
            [*(to_rgba(colour_of(style), 0.25) for style in part_styles), (1, 1, 1, 1)]
        )
        self._cells.set(texts, shades[sheet.parts], sheet.decisive, beside)
        self._title.set_text(sheet.title + unit)
        lines = (
            f"{name}: {' '.join(filter(None, row))}"
            for name, row in zip(sheet.rows, texts, strict=True)
        )
        self.description = (
            f"{sheet.title}{unit}. Columns {' '.join(sheet.columns)}. {'; '.join(lines)}"
        )


def _three_digits(values: Floats) -> tuple[Any, str]:
    """Texts in one unit, with three digits for the largest, and words for that unit."""
    largest = np.nanmax(values)
    exponent = math.floor(math.log10(largest)) if largest > 0 else 0
    unit = 1.0 if -1 <= exponent <= 2 else 10.0**exponent
    places = 2 - exponent if unit == 1 else 2
    texts = np.strings.mod(f"%.{places}f", values / unit)
    texts = np.strings.replace(texts, "0.", ".") if places == 3 else texts
    return np.where(np.isnan(values), "", texts), "" if unit == 1 else f" (× {unit:g})"
