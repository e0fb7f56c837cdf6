"""Turning a panel into pixels, off screen, with as little drawing as possible."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from eac_widgets._support.arrays import Floats
from eac_widgets.plots.base.panel import Panel
from eac_widgets.plots.base.style import DPI

Drawing = type[Panel] | Callable[..., object]
"""A panel class, or a plain function that takes ``ax=`` and is drawn afresh each time."""
Size = tuple[float, float, float]
"""Width and height in CSS pixels, and device pixels to each."""
_KEPT_BACKDROPS = 8


@dataclass(frozen=True, eq=False)
class Frame:
    """A finished picture, and the call that made it."""

    pixels: Image.Image
    image: bytes  # The pixels, encoded for the browser.
    description: str
    to_data: Floats  # (3, 3) from shares of the picture, from its top left, to data coordinates
    size: Size
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Painter:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._frame: Frame | None = None
        self._panel: Panel | None = None
        self._backdrops: dict[object, Any] = {}

    def paint(self, size: Size, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Frame:
        """Draw, unless the last frame was made from the very same things."""
        last, self._frame = self._frame, None
        if last is None or last.size != size:
            self._panel = None
        elif _same((last.args, *last.kwargs.items()), (args, *kwargs.items())):
            self._frame = last
            return last

        if isinstance(self.drawing, type):
            self._panel = self._panel or self._new_panel(self.drawing, size)
            self._panel.update(*args, **kwargs)
            self._blit(self._panel)
            ax, description = self._panel.ax, self._panel.description
        else:
            ax = _figure(size, "constrained").add_subplot()
            self.drawing(*args, **kwargs, ax=ax)
            ax.figure.canvas.draw()
            description = describe(ax)
        width, height = ax.figure.bbox.size
        to_pixels = np.array([[width, 0, 0], [0, -height, height], [0, 0, 1]])
        to_data = np.linalg.inv(ax.transData.get_affine().get_matrix()) @ to_pixels
        rgba = ax.figure.canvas.buffer_rgba()  # type: ignore[attr-defined]
        pixels = Image.frombytes("RGB", rgba.shape[1::-1], rgba, "raw", "RGBX")
        self._frame = Frame(pixels, _encode(pixels), description, to_data, size, args, kwargs)
        return self._frame

    def _new_panel(self, kind: type[Panel], size: Size) -> Panel:
        self._backdrops.clear()
        return kind(_figure(size, "none").add_axes((0, 0, 1, 1)))

    def _blit(self, panel: Panel) -> None:
        canvas: Any = panel.ax.figure.canvas
        key = frozenset(panel.backdrop.items())
        live = sorted((a for a in panel.live if a.get_visible()), key=lambda a: a.get_zorder())
        if backdrop := self._backdrops.pop(key, None):
            panel.ax.apply_aspect()
            canvas.restore_region(backdrop)
        else:
            for artist in live:
                artist.set_visible(False)
            canvas.draw()
            backdrop = canvas.copy_from_bbox(canvas.figure.bbox)
            for artist in live:
                artist.set_visible(True)
        self._backdrops[key] = backdrop
        if len(self._backdrops) > _KEPT_BACKDROPS:
            del self._backdrops[next(iter(self._backdrops))]
        renderer = canvas.get_renderer()
        for artist in live:
            if not isinstance(artist, Line2D) or np.size(artist.get_xdata()):
                artist.draw(renderer)


def describe(ax: Axes) -> str:
    """A text description of a plot, from its own words."""
    legend = ax.get_legend()
    words = [text.get_text() for text in [*ax.texts, *(legend.get_texts() if legend else [])]]
    axes = " against ".join(label for label in (ax.get_ylabel(), ax.get_xlabel()) if label)
    parts = [ax.get_title("left") or ax.get_title(), axes, ", ".join(words[:40])]
    return ". ".join(part.replace("\n", " ") for part in parts if part)


def _figure(size: Size, layout: Any) -> Figure:
    width, height, ratio = size
    dpi = DPI * ratio
    inches = (round(width * ratio) + 0.01) / dpi, (round(height * ratio) + 0.01) / dpi
    figure = Figure(inches, dpi, facecolor="white", layout=layout)
    FigureCanvasAgg(figure)
    return figure


def _encode(pixels: Image.Image) -> bytes:
    # At this quality, and with colour at full resolution, it looks like a PNG that takes four
    # times as long to make.
    pixels.save(jpeg := io.BytesIO(), "jpeg", quality=94, subsampling=0)
    return jpeg.getvalue()


def _same(a: Any, b: Any) -> bool:
    """Equal plain values, or the same object: stages' outputs never change."""
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return a is b or (
        type(a) is type(b) and (isinstance(a, str | int | float) or callable(a)) and a == b
    )
