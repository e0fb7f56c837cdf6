"""The points, coloured by cluster or by a value from 0 to 1."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import ari, encode_classes, nmi
from eac_widgets._support.words import plural
from eac_widgets.plots.base.cells import LETTER_PIXELS
from eac_widgets.plots.base.panel import DOTS, Panel, Series, coloured_and_marked, thin
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import (
    FAINT,
    INK,
    PALETTE,
    add_legend,
    axes_or_new,
    cluster_styles,
    two_places,
)

_MOST_DRAWN = 12_000
_USUAL_INCHES = 2.4
"""The side of a small panel. A larger one gets larger marks."""
_LEVELS = 10
_VALUE_SHADES = ListedColormap(colormaps["plasma"](np.linspace(0.88, 0, _LEVELS)))


def headline(labels: Ints, truth: Ints | None) -> str:
    """Such as "2 clusters · ARI 0.98 · NMI 0.95"."""
    parts = [plural(int(labels.max()) + 1, "cluster")]
    if truth is not None and truth.max() >= 0:
        parts += [f"ARI {two_places(ari(truth, labels))}", f"NMI {two_places(nmi(truth, labels))}"]
    return " · ".join(parts)


class ScatterPanel(Panel):
    margins = (52, 34, 10, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
        self._others = self.add_line(color=FAINT, zorder=1, **DOTS)
        self._points = Series(self, coloured_and_marked, **DOTS)
        self._values = Series(self, lambda level: {"color": _VALUE_SHADES(level)}, **DOTS)
        self._path = self.add_line(color=INK, marker="o", mfc="none", ms=8, lw=1.2, zorder=3)
        self._title = self.add_caption("left", fontweight="bold")
        self._colour_bar: Axes | None = None
        self._styles: Ints | None = None

    def update(
        self,
        view: Projection,
        labels: Ints,
        styles: Ints | None = None,
        title: str = "",
        selection: Ints | None = None,
        values: Floats | None = None,
        value_name: str = "",
        path: tuple[int, ...] = (),
    ) -> None:
        """Rows outside ``selection``, or with a negative label, fade. ``path`` rings its rows."""
        n = len(view)
        lit = labels >= 0
        if selection is not None and len(selection):
            lit = lit & (np.bincount(selection, minlength=n) > 0)
        shown, faded = _sample(np.flatnonzero(lit), labels), np.flatnonzero(~lit)
        scale = np.clip(np.sqrt(self._room().prod()) / self.ax.figure.dpi / _USUAL_INCHES, 1, 1.4)
        size = float(np.clip(scale * 32 / n**0.35, 1.4, 7))
        self._others.set_data(view.xy[faded[thin(len(faded), _MOST_DRAWN)]].T)
        self._others.set_markersize(size)

        by_cluster, by_value = (shown, shown[:0]) if values is None else (shown[:0], shown)
        size = max(size, 3.5) if 4 * len(shown) < n else size
        looks = labels[by_cluster] if styles is None else styles[labels[by_cluster]]
        self._points.set(view.xy[by_cluster], looks, markersize=size)
        levels = np.zeros(0) if values is None else np.nan_to_num(values[by_value]) * _LEVELS
        self._values.set(view.xy[by_value], levels.clip(0, _LEVELS - 1).astype(int), ms=size)
        self._path.set_data(view.xy[list(path)].T)
        self._path.set_markersize(8 if len(path) < 3 else size + 1)

        self.set_backdrop(scale=None if values is None else value_name)
        self._set_limits(view)
        self._styles = styles if values is None else None
        self._title.set_text(title)
        self.description = f"Scatter plot of {plural(n, 'point')}. {title}"

    def show_scale(self, name: str | None) -> None:
        self.margins = (*self.margins[:2], 10 if name is None else 56, self.margins[3])
        if self._colour_bar:
            self._colour_bar.remove()
        self._colour_bar = None if name is None else self.add_colour_bar(_VALUE_SHADES, name)
        self.fit_margins()

    def show_left_margin(self, pixels: int) -> None:
        self.margins = (pixels, *self.margins[1:])
        self.fit_margins()

    def _room(self) -> Any:
        """The width and height, in pixels, that the axes may fill."""
        return np.multiply(self.ax.get_position(original=True).size, self.ax.figure.bbox.size)

    def _set_limits(self, view: Projection) -> None:
        """Limits in coarse steps, so that the axes keep still while the points move."""
        low, high = (np.array([end(view.xy[:, 0]), end(view.xy[:, 1])]) for end in (np.min, np.max))
        spans = np.where(high > low, high - low, np.maximum(1, 1e-6 * np.abs(high))) * 1.12
        height = spans.max() if view.to_scale else spans[1]
        self.set_backdrop(left_margin=_left_margin(abs(low[1] + high[1]) / 2, height))
        box = self._room()
        if view.to_scale:
            spans = box * 1.2 ** math.ceil(math.log((spans / box).max(), 1.2))
        else:
            spans = 1.2 ** np.ceil(np.log(spans) / np.log(1.2))
        steps = spans / 12
        middle = np.round((low + high) / 2 / steps) * steps
        xlim, ylim = zip(middle - spans / 2, middle + spans / 2, strict=True)
        aspect = "equal" if view.to_scale else "auto"
        self.set_backdrop(xlim=xlim, ylim=ylim, aspect=aspect)
        self.set_backdrop(xlabel=view.xlabel, ylabel=view.ylabel)

    def finish_figure(self) -> None:
        if self._styles is not None:
            self.add_legend([str(cluster) for cluster in range(len(self._styles))], self._styles)

    def add_legend(self, names: list[str], styles: Ints) -> None:
        if len(names) <= len(PALETTE):
            looks = [DOTS | coloured_and_marked(style) for style in styles]
            entries = [Line2D([], [], **look) for look in looks]
            add_legend(self.ax, entries, names, loc="upper left", bbox_to_anchor=(1, 1))


def _left_margin(middle: float, span: float) -> int:
    """Room for the y label, beside the longest tick on an axis of about that extent."""
    whole, decimals = math.floor(math.log10(middle + span)) + 1, -math.floor(math.log10(span / 5))
    digits = min(max(whole, 1) + max(decimals, 0), 7)  # Longer ticks share a factor or an offset.
    return max(ScatterPanel.margins[0], 38 + LETTER_PIXELS * digits)


def _sample(rows: Ints, labels: Ints) -> Ints:
    """No more rows than can be told apart, but all those of the small clusters."""
    if len(rows) <= _MOST_DRAWN:
        return rows
    rare = rows[np.bincount(labels[rows])[labels[rows]] < len(rows) / 500]
    return np.union1d(rows[thin(len(rows), _MOST_DRAWN)], rare[thin(len(rare), _MOST_DRAWN)])


def clusters(X: Any, labels: Any, true_labels: Any = None, *, ax: Axes | None = None) -> Axes:
    """The points by cluster, with ARI and NMI if ``true_labels`` are given.

    More than two features are shown by their first two principal components.
    """
    labels = intake(labels, "labels", beside=X)
    true_labels = intake(intake(true_labels, "true labels", beside=X), "true labels", beside=labels)
    view = project(intake(X))
    codes, names = encode_classes(labels, len(view), "labels")
    truth = None if true_labels is None else encode_classes(true_labels, len(view))[0]
    styles = cluster_styles(codes[codes >= 0])
    panel = ScatterPanel(axes_or_new(ax))
    panel.update(view, codes, styles, headline(codes, truth))
    panel.add_legend(list(names), styles)
    return panel.ax
