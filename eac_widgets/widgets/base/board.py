"""Canvases arranged in a grid, on screen and as one static picture."""

import io
from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from eac_widgets.plots.base.style import new_figure
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.closing import close_widgets

_USUAL_WIDTH = 888
"""Of a notebook's output on a 1366-pixel screen. It serves until the browser reports."""


class Board(ipywidgets.GridBox):  # type: ignore[misc]
    """``mosaic`` has a string for each row, such as ``"tree tree lifetimes"``.

    Its words are the names of ``canvases``, or of other widgets in ``extras``. ``corners`` puts
    small controls over the top right of a canvas. ``height`` is a share of the standard height.
    ``alternative`` is a mosaic for a later ``arrange``, whose canvases need a size before that.
    """

    def __init__(
        self,
        mosaic: Sequence[str],
        canvases: Sequence[Canvas],
        *,
        extras: dict[str, Any] | None = None,
        corners: dict[str, Any] | None = None,
        height: float = 1.0,
        alternative: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.add_class("eac-board")
        self.canvases = {canvas.name: canvas for canvas in canvases}
        self._parts = [*self.canvases.items(), *(extras or {}).items(), *(corners or {}).items()]
        for name, widget in self._parts:
            widget.layout.grid_area = name
        for corner in (corners or {}).values():
            corner.add_class("eac-corner")
        self._height = height
        for rows in filter(None, (alternative, mosaic)):
            self.arrange(rows)
            for name, canvas in self.canvases.items():
                if name in self._mosaic:
                    canvas.size = (*self._box(name)[2:], 1.0)

    def arrange(self, mosaic: Sequence[str]) -> None:
        """Show the parts that ``mosaic`` names, and take the others off the page."""
        self._mosaic = np.array([row.split() for row in mosaic])
        n_rows, n_columns = self._mosaic.shape
        self._cell = _USUAL_WIDTH / n_columns, 440 * self._height / n_rows
        row_height = f"var(--eac-height) * {self._height / n_rows}"
        with self.layout.hold_sync():  # Whole pixels, or the browser blurs the pictures.
            self.layout.grid_template_areas = " ".join(f'"{row}"' for row in mosaic)
            self.layout.grid_template_rows = f"repeat({n_rows}, round({row_height}, 1px))"
            self.layout.grid_template_columns = (
                f"repeat({n_columns}, round(down, 100% / {n_columns}, 1px))"
            )
        self.children = [widget for name, widget in self._parts if name in self._mosaic]

    def close(self) -> None:
        for _, widget in getattr(self, "_parts", ()):
            close_widgets(widget)
        super().close()

    def _box(self, name: str) -> tuple[float, ...]:
        """A part's left, top, width and height on the usual screen."""
        places = np.argwhere(self._mosaic == name)[:, ::-1]
        box = np.array([places.min(axis=0), np.ptp(places, axis=0) + 1]) * self._cell
        return tuple(box.ravel().tolist())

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
            if canvas.frame is not None and name in self._mosaic:
                left, top, *room = map(round, self._box(name))
                image = canvas.frame.pixels.copy()
                image.thumbnail((room[0], room[1]))
                sheet.paste(image, (left, top))
        sheet.save(png := io.BytesIO(), "png", compress_level=3)
        return png.getvalue()
