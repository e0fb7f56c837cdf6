"""Lines and texts that skip the general cases, which take most of matplotlib's time on a panel."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

_ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0}


class QuickLine(Line2D):
    """A solid line, or else markers without an edge, of plain numbers on linear axes."""

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        if not self.get_visible() or not _makes_pixels(renderer):
            return super().draw(renderer)
        path = Path(np.column_stack(self.get_data(orig=True)))
        to_pixels, colour = self.axes.transData, to_rgba(self.get_color(), self.get_alpha())
        context = renderer.new_gc()
        context.set_clip_rectangle(self.axes.bbox if self.get_clip_on() else None)
        context.set_foreground(colour, isRGBA=True)
        if self.get_linestyle() == "None":
            symbol, shape = _marker(str(self.get_marker()))
            size = shape + Affine2D().scale(renderer.points_to_pixels(self.get_markersize()))
            context.set_linewidth(0)
            context.set_snap(False)
            renderer.draw_markers(context, symbol, size, path, to_pixels.get_affine(), colour)
        else:
            context.set_linewidth(self.get_linewidth())
            context.set_capstyle(self.get_solid_capstyle())
            context.set_joinstyle("miter")
            renderer.draw_path(context, path, to_pixels.get_affine())
        context.restore()


def _makes_pixels(renderer: object) -> bool:
    return isinstance(renderer, RendererAgg)


@cache
def _marker(name: str) -> tuple[Path, Any]:
    marker = MarkerStyle(name)
    return marker.get_path(), marker.get_transform()


class QuickText(Text):
    """One line of plain text on its baseline, put together from outlines that are kept."""

    def draw(self, renderer: Any) -> None:
        if not (self.get_visible() and self.get_text() and _makes_pixels(renderer)):
            return super().draw(renderer)  # In SVG and PDF, text stays text.
        path, width = outline(self.get_text(), self.get_fontweight())
        size = renderer.points_to_pixels(self.get_fontsize())
        x, y = self.get_transform().transform(self.get_position())
        x -= _ALIGNMENT[self.get_horizontalalignment()] * width * size
        context = renderer.new_gc()
        context.set_linewidth(0)
        context.set_snap(False)
        place = Affine2D.from_values(size, 0, 0, size, round(x), round(y))
        renderer.draw_path(context, path, place, to_rgba(self.get_color()))
        context.restore()


@lru_cache(4096)
def outline(text: str, weight: Any = "normal") -> tuple[Path, float]:
    """The glyphs of ``text`` in a font of size 1, from the origin, and their width."""
    corners, codes, advances = zip(*(_glyph(letter, weight) for letter in text or " "), strict=True)
    starts = np.cumsum([0, *advances])
    moved = np.concatenate(corners)
    moved[:, 0] += np.repeat(starts[:-1], [len(part) for part in codes])
    return Path(moved, np.concatenate(codes) if len(moved) else None), float(starts[-1])


@lru_cache(4096)
def _glyph(letter: str, weight: Any) -> tuple[Any, Any, float]:
    font, scale = FontProperties(weight=weight, size=100), text_to_path.FONT_SCALE
    corners, codes = text_to_path.get_text_path(font, letter, ismath=False)
    between, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return (
        np.reshape(corners, (-1, 2)) / scale,
        np.array(codes, np.uint8),
        (between - without) / 100,
    )
