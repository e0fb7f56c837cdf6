"""Canvases arranged in a grid, on screen and as one static picture."""

import io
from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from eac_widgets.plots.style import new_figure
from eac_widgets.widgets.canvas import Canvas

_USUAL_WIDTH = 888
"""Of a notebook's output on a 1366-pixel screen. It serves until the browser reports."""


class Board(ipywidgets.GridBox):  # type: ignore[misc]
    """``mosaic`` has a string for each row, such as ``"tree tree lifetimes"``.

    Its words are the names of ``canvases``, or of other widgets in ``extras``. ``corners`` puts
    small controls over the top right of a canvas. ``height`` is a share of the standard height.
    """

    def __init__(
        self,
        mosaic: Sequence[str],
        canvases: Sequence[Canvas],
        *,
        extras: dict[str, Any] | None = None,
        corners: dict[str, Any] | None = None,
        height: float = 1.0,
    ) -> None:
        self.canvases = {canvas.name: canvas for canvas in canvases}
        self._mosaic = np.array([row.split() for row in mosaic])
        n_rows, n_columns = self._mosaic.shape
        self._cell = _USUAL_WIDTH / n_columns, 440 * height / n_rows
        for name, canvas in self.canvases.items():
            rows, columns = np.nonzero(self._mosaic == name)
            spans = float(np.ptp(columns) + 1), float(np.ptp(rows) + 1)
            canvas.size = spans[0] * self._cell[0], spans[1] * self._cell[1], 1.0
        cells = [*self.canvases.items(), *(extras or {}).items(), *(corners or {}).items()]
        for name, widget in cells:
            widget.layout.grid_area = name
        for corner in (corners or {}).values():
            corner.add_class("eac-corner")
        row_height = f"var(--eac-height) * {height / n_rows}"
        layout = {  # Whole pixels, or the browser blurs the pictures.
            "grid_template_areas": " ".join(f'"{row}"' for row in mosaic),
            "grid_template_columns": f"repeat({n_columns}, round(down, 100% / {n_columns}, 1px))",
            "grid_template_rows": f"repeat({n_rows}, round({row_height}, 1px))",
        }
        super().__init__([widget for _, widget in cells], layout=layout)
        self.add_class("eac-board")

    def figure(self) -> Figure:
        """The canvases as they are now, drawn again as a matplotlib figure."""
        n_rows, n_columns = self._mosaic.shape
        figure = new_figure(1.15 * self._cell[0] * n_columns, 1.25 * self._cell[1] * n_rows)
        mosaic = np.where(np.isin(self._mosaic, list(self.canvases)), self._mosaic, ".")
        for name, ax in figure.subplot_mosaic(mosaic.tolist()).items():
            self.canvases[name].draw(ax)
        return figure

    def picture(self) -> bytes:
        """A PNG of the frames on show, which takes no drawing."""
        width, height = self._cell
        n_rows, n_columns = self._mosaic.shape
        sheet = Image.new("RGB", (round(width * n_columns), round(height * n_rows)), "white")
        for name, canvas in self.canvases.items():
            if canvas.frame is not None:
                rows, columns = np.nonzero(self._mosaic == name)
                image = canvas.frame.pixels.copy()
                image.thumbnail((width * (np.ptp(columns) + 1), height * (np.ptp(rows) + 1)))
                sheet.paste(image, (round(width * columns.min()), round(height * rows.min())))
        sheet.save(png := io.BytesIO(), "png", compress_level=3)
        return png.getvalue()
