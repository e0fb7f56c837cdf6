"""Many short texts as one artist, which draws far quicker than a ``Text`` for each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform

from eac_widgets.plots.base.panel import Panel
from eac_widgets.plots.base.quick import outline
from eac_widgets.plots.base.style import FONT_SIZE, INK


class Labels:
    """Texts, each centred on a point of the data."""

    def __init__(self, panel: Panel, **properties: Any) -> None:
        ax = panel.ax
        properties = {"linewidth": 0} | properties
        self._outlines = PathCollection([], offset_transform=ax.transData, snap=False, **properties)
        self._outlines.set_transform(IdentityTransform())
        panel.add_live(self._outlines)

    def set(
        self, xy: Any, texts: Sequence[object], colours: Any = INK, size: float = FONT_SIZE
    ) -> None:
        paths = [_outline(str(text)) for text in texts]
        self._outlines.set(paths=paths, sizes=[size**2])
        self._outlines.set(offsets=np.reshape(xy, (-1, 2)), facecolor=colours)


@lru_cache(4096)
def _outline(text: str) -> Path:
    """The glyphs of ``text`` around the origin, in a font of size 1."""
    path, width = outline(text)
    return path.transformed(Affine2D().translate(-width / 2, -0.36))
