"""One step of a hierarchical clustering on the points: two clusters and what is measured."""

from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.hierarchy.steps import BY_HAND, Step
from eac_widgets.plots.base.labels import Labels
from eac_widgets.plots.base.panel import DOTS, Series, coloured, coloured_and_marked, strokes, thin
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import ALERT, DPI, FONT_SIZE, INK, MUTED, PALETTE, colour_of
from eac_widgets.plots.method.scatter import ScatterPanel

_MOST_SPOKES, _MOST_LIT = 48, 3000
_KEY_PIXELS = 46


class StepPointsPanel(ScatterPanel):
    """The step's two clusters stand out. The others are paler, and lone points are grey."""

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self._points = Series(self, coloured_and_marked, alpha=0.4, **DOTS)
        self._parts = Series(self, coloured_and_marked, zorder=2.6, clip_on=False, **DOTS)
        self._sides = Series(self, coloured, zorder=2.5)
        self._thin = self.add_line(color=MUTED, linewidth=0.6, alpha=0.6, zorder=2.5)
        self._bold = self.add_line(color=ALERT, linewidth=2, zorder=4)
        self._diameter = self.add_line(color=INK, linewidth=1.2, linestyle="--", zorder=4)
        self._means = self.add_line(ls="", marker="X", ms=10, mfc=INK, mec="white", zorder=5)
        self._rings = self.add_line(
            ls="", marker="o", ms=12, mfc="none", mec=ALERT, mew=1.5, zorder=5
        )
        self._halos = Labels(self, zorder=5.5, edgecolor="white", linewidth=2.5)
        self._letters = Labels(self, zorder=6, clip_on=False)

    def update(  # type: ignore[override]
        self,
        view: Projection,
        labels: Ints,
        styles: Ints,
        step: Step,
        part_styles: tuple[int, int],
        route: str = "",
    ) -> None:
        """``route`` is a metric that bends the measuring lines: "manhattan" or "cosine"."""
        xy, n = view.xy, len(view)
        others = np.where(np.bincount(labels)[labels] > 1, styles[labels] % len(PALETTE), -1)
        others[np.concatenate(step.parts)] = -1
        super().update(view, others, title=step.title)
        pixel = np.ptp([self.ax.get_xlim(), self.ax.get_ylim()], axis=1) * (
            self.ax.figure.dpi / DPI / np.array(self.ax.bbox.size)
        )
        # The key to the two clusters sits at the right end of the title's line.
        corner = self.ax.get_xlim()[1], self.ax.get_ylim()[1]
        key = corner + pixel * [[-_KEY_PIXELS - 8, 11], [-_KEY_PIXELS / 2, 11]]
        lit = [part[thin(len(part), _MOST_LIT)] for part in step.parts]
        size = float(np.clip(36 / sum(map(len, lit)) ** 0.35, 3, 8 if n <= 50 else 6))
        looks = np.repeat(part_styles * 2, [*map(len, lit), 1, 1])
        self._parts.set(np.vstack([xy[np.concatenate(lit)], key]), looks, markersize=size)
        self._show_measure(xy, step, part_styles, route)

        named = n * (n <= BY_HAND)
        places = xy[:named] + pixel * _letter_offsets(xy[:named] / pixel)
        self._halos.set(places, ascii_uppercase[:named], "white", FONT_SIZE + 1)
        self._letters.set(
            np.vstack([places, key + pixel * [11, 0]]),
            [*ascii_uppercase[:named], *step.names],
            [*[INK] * named, *map(colour_of, part_styles)],
            FONT_SIZE + 1,
        )
        self.description = f"{step.title}. {' '.join(step.words)}"

    def _show_measure(self, xy: Floats, step: Step, styles: tuple[int, int], route: str) -> None:
        few = len(step.pairs) <= 1 + (step.point is not None)
        lines = _lines(xy[step.pairs[:, 0]], xy[step.pairs[:, 1]], route if few else "")
        means = bold = faint = sides = xy[:0]
        looks, rings = np.empty(0, np.intp), step.pairs[:0].ravel()
        if step.point is not None:
            sides, rings = lines, np.array([step.point])
            looks = np.where(np.isin(step.pairs[:, 1], step.parts[0]), *styles)
        elif step.shape != "pairs":
            means = np.array([xy[part].mean(axis=0) for part in step.parts])
            bold = means
            if step.shape == "spokes":
                both = xy[np.concatenate(step.parts)]
                faint = _lines(both[thin(len(both), _MOST_SPOKES)], both.mean(axis=0)[None], "")
        elif few:
            bold, rings = lines, step.pairs.ravel()
        else:
            faint = lines
        self._sides.set(sides, looks, linewidth=2 if few else 0.9 if len(looks) < BY_HAND else 0.5)
        self._diameter.set_data(xy[list(step.diameter)].T)
        for line, places in (
            (self._thin, faint),
            (self._bold, bold),
            (self._means, means),
            (self._rings, xy[rings]),
        ):
            line.set_data(places.reshape(-1, 2).T)


def _letter_offsets(pixels: Floats) -> Floats:
    """For each point, the side that is farthest from the other points and the letters so far."""
    sides = 15 * np.exp(1j * np.pi * (0.25 + np.arange(8) / 4))
    points, offsets = pixels @ [1, 1j], []
    taken: list[complex] = []
    for i, point in enumerate(points):
        others = np.concatenate([np.delete(points, i), taken])
        side = sides[np.abs(point + sides[:, None] - others).min(axis=1).clip(max=20).argmax()]
        taken.append(point + side)
        offsets.append((side.real, side.imag))
    return np.reshape(offsets, (-1, 2))


def _lines(starts: Floats, ends: Floats, route: str) -> Floats:
    """Straight, or along the axes, or through the origin where the angle is."""
    corners: dict[str, Any] = {"manhattan": [(ends[:, 0], starts[:, 1])], "cosine": [(0, 0)]}
    return strokes(tuple(starts.T), *corners.get(route, []), tuple(ends.T))
