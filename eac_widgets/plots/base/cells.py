"""A table of shaded cells with a number in each. Cell (row, column) is the unit square there."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Boxes, Mark, Texts
from eac_widgets.plots.base.style import ALERT, FAINT, INK, SHADES, colours_of

_LEVELS = 32
_BLUES = colours_of(SHADES(np.linspace(0, 0.8, _LEVELS)))


def cells(
    texts: Any, shades: Ints, palette: tuple[str, ...], boxed: Bools, dark: Any = False
) -> list[Mark]:
    """A cell without a text is left out. Where it is ``dark``, its text is white."""
    y, x = np.nonzero(filled := texts != "")
    squares, inks = paths((x, y), (x + 1, y + 1)), np.broadcast_to(dark, texts.shape)[filled]
    words = texts[filled].tolist()
    return [
        Boxes(squares, styles=shades[filled], palette=palette),
        Boxes(squares, 0.7, colour=FAINT),
        Boxes(squares[boxed[filled]], 2, colour=ALERT),
        Texts(squares.mean(axis=1), words, (0.9, 1), styles=1 * inks, palette=(INK, "#ffffff")),
    ]


def shaded_cells(texts: Any, shares: Any, boxed: Bools) -> list[Mark]:
    """Cells that are darker for a greater share, from 0 to 1."""
    levels = np.rint(np.clip(shares, 0, 1) * (_LEVELS - 1)).astype(np.intp)
    return cells(texts, levels, _BLUES, boxed, shares > 0.65)


def headings(names: Sequence[object]) -> list[tuple[float, str]]:
    """Ticks at the middles of the rows or the columns."""
    return [(i + 0.5, str(name)) for i, name in enumerate(names)]
