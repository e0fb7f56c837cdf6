"""The table of distances that a student can follow a step in, by hand."""

import math
import re
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array

from eac_widgets._support.arrays import Floats
from eac_widgets.hierarchy.steps import Worksheet, figure
from eac_widgets.plots.base.cells import cells, headings
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.marks import Texts
from eac_widgets.plots.base.style import colour_of, colours_of

_FEWEST_CELLS = 6
"""Along each axis, so that a small table does not swell."""
_MOST_WIDE_CELLS = 8
"""With more columns there is no room for the 0 before a point."""


def worksheet_chart(sheet: Worksheet, part_styles: tuple[int, int]) -> Chart:
    texts, unit = _figures(sheet.values)
    height, width = texts.shape
    tints = 0.75 + 0.25 * to_rgba_array([*map(colour_of, part_styles), "white"])
    above = np.column_stack([np.arange(width) + 0.5, np.full(width, -0.5)])
    lines = (
        f"{name}: {' '.join(filter(None, row))}"
        for name, row in zip(sheet.rows, texts, strict=True)
    )
    return Chart(
        sheet.title + unit,
        f"{sheet.title}{unit}. Columns {' '.join(sheet.columns)}. {'; '.join(lines)}",
        Axis((0, max(width, _FEWEST_CELLS)), ticks=()),
        Axis((max(height, _FEWEST_CELLS), -1), ticks=headings(sheet.rows)),
        [
            *cells(texts, sheet.parts % len(tints), colours_of(tints), sheet.decisive),
            Texts(above, list(sheet.columns), (0.95, 1)),
        ],
        frame="none",
    )


def _figures(values: Floats) -> tuple[Any, str]:
    """Texts with the digits that the formulas have, in one unit, and words for that unit."""
    largest = np.nanmax(values)
    exponent = math.floor(math.log10(largest)) if largest > 0 else 0
    unit = 1.0 if -1 <= exponent <= 3 else 10.0**exponent
    texts = [["" if np.isnan(value) else figure(value / unit) for value in row] for row in values]
    if values.shape[1] > _MOST_WIDE_CELLS:
        texts = [[re.sub(r"^0\.", ".", text) for text in row] for row in texts]
    return np.array(texts), "" if unit == 1 else f" (× {unit:g})"
