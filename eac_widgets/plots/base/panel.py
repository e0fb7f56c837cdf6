"""Panels: drawings whose artists persist, so that one class serves a figure and a live view."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, PowerNorm
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.quick import QuickLine, QuickText
from eac_widgets.plots.base.style import (
    DPI,
    N_STYLES,
    PLAIN,
    colour_bar,
    colour_of,
    marker_of,
    set_title,
    style_axes,
)

Drawn = TypeVar("Drawn", bound=Artist)


class Panel:
    """A backdrop that seldom changes (axes, ticks, labels), under a few ``live`` artists.

    A live view draws the backdrop once for each state of ``backdrop``, and after each ``update``
    only the live artists. So ``update`` changes the backdrop through ``set_backdrop`` alone.
    """

    margins = (44, 34, 10, 22)
    """CSS pixels around the axes in a live view: left, bottom, right, top."""
    update: Callable[..., None]

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.live: list[Artist] = []
        self.backdrop: dict[str, Any] = {}
        self.description = ""
        """What the panel shows now, for those who cannot see it."""
        style_axes(ax)
        self.fit_margins()

    def add_live(self, artist: Drawn) -> Drawn:
        if artist.axes is None:
            self.ax.add_artist(artist)
        self.live.append(artist)
        return artist

    def add_line(self, **properties: Any) -> Line2D:
        return self.add_live(Line2D([], [], **properties))

    def add_caption(self, side: str, **properties: Any) -> Text:
        """Live text on the line of the title, at its "left" or "right" end."""
        raised = ScaledTranslation(0, 5 / 72, self.ax.figure.dpi_scale_trans)
        text = QuickText(float(side == "right"), 1, ha=side, clip_on=False, **PLAIN | properties)
        text.set_transform(self.ax.transAxes + raised)
        return self.add_live(text)

    def fit_margins(self) -> None:
        """Place the axes by ``margins``, unless it belongs to a grid that lays it out."""
        if self.ax.get_subplotspec() is None:
            width, height = np.array(self.ax.figure.bbox.size) * DPI / self.ax.figure.dpi
            left, bottom, right, top = np.divide(self.margins, [width, height] * 2)
            self.ax.set_position((left, bottom, 1 - left - right, 1 - bottom - top))

    def finish_figure(self) -> None:
        """Add what a static figure needs, and a live view has no room for."""

    def set_backdrop(self, **state: Any) -> None:
        """Apply what changed, by ``show_<name>`` if the panel has it, else by ``ax.set``."""
        for name, value in state.items():
            if name not in self.backdrop or self.backdrop[name] != value:
                self.backdrop[name] = value
                (getattr(self, f"show_{name}", None) or getattr(self.ax, f"set_{name}"))(value)

    def show_title(self, title: str) -> None:
        set_title(self.ax, title)

    def add_colour_bar(self, shades: Colormap, label: str, gamma: float = 1) -> Axes:
        """A scale from 0 to 1, to the right of the axes, for values to the power ``gamma``."""
        scale = ScalarMappable(PowerNorm(gamma, 0, 1), shades)
        bar = colour_bar(self.ax, scale, ticks=[0, 0.5, 1] + [0.1] * (gamma < 1), format="%g")
        bar.set_label(label, labelpad=1, **PLAIN)
        return bar.ax


class Series:
    """Points or strokes in many colours, as one ``Line2D`` each: far quicker than a collection."""

    def __init__(
        self, panel: Panel, look: Callable[[int], dict[str, Any]], **properties: Any
    ) -> None:
        self._panel, self._look, self._properties = panel, look, properties
        self.lines: dict[int, Line2D] = {}

    def set(self, xy: Floats, styles: Ints, **properties: Any) -> None:
        """Show ``xy[i]``, a point (2,) or a path that ends in NaN (m, 2), in ``styles[i]``."""
        styles = styles % N_STYLES
        present = np.flatnonzero(np.bincount(styles)).tolist()
        for style, line in self.lines.items():
            line.set_visible(style in present)
        for style in present:
            if style not in self.lines:
                self.lines[style] = self._panel.add_live(
                    QuickLine([], [], **self._properties | self._look(style))
                )
            self.lines[style].set_data(xy[styles == style].reshape(-1, 2).T)
            for name, value in properties.items():
                getattr(self.lines[style], f"set_{name}")(value)


DOTS: dict[str, Any] = {"linestyle": "none", "marker": "o", "markeredgewidth": 0}


def coloured(style: int) -> dict[str, Any]:
    return {"color": colour_of(style)}


def coloured_and_marked(style: int) -> dict[str, Any]:
    return {"color": colour_of(style), "marker": marker_of(style)}


def thin(n: int, most: int) -> Ints:
    """At most ``most`` evenly spaced positions of n."""
    count = min(n, most)
    return (2 * np.arange(count) + 1) * n // max(1, 2 * count)


def strokes(*corners: tuple[Any, Any]) -> Floats:
    """(m, len(corners) + 1, 2): m paths through the (x, y) corners, each ended by NaN."""
    values = np.broadcast_arrays(*(value for corner in corners for value in corner), np.nan, np.nan)
    return np.stack(values, axis=-1).reshape(-1, len(corners) + 1, 2)


def runs(mask: Any) -> tuple[Ints, Ints]:
    """The starts and stops of the stretches where ``mask`` is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]
