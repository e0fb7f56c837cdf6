"""Draw points with the mouse, in several classes, and watch them cluster."""

from collections.abc import Iterator

import ipywidgets
import numpy as np

from eac_widgets._support.arrays import Floats
from eac_widgets._support.progress import Progress
from eac_widgets.data.value import Stroke, drawn_points
from eac_widgets.plots.method.scatter import headline
from eac_widgets.plots.pad import SIDE, pad_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Pointer
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.data_source.settings import DRAWING
from eac_widgets.widgets.explorer.scene import Scene

_PENS = ("blue", "orange", "green", "pink", "sky blue", "red")
"""The first colours of the palette."""
_MOVES = {
    "ArrowLeft": (-0.5, 0),
    "ArrowRight": (0.5, 0),
    "ArrowUp": (0, 0.5),
    "ArrowDown": (0, -0.5),
}
_SPACING = 0.07
_POINTS_IN_A_DAB = 20


class DrawTab(Tab):
    label = "Draw"
    tooltip = "Draw your own points, and watch them cluster"

    def build(self) -> None:
        ex = self.dashboard
        hint = "Drag to draw points, or click for a blob. Arrows move the pen, and Enter draws."
        pad = ex.attach(
            Canvas("pad", pad_chart, hint=hint, drag="stroke", click="place"), self._draw
        )
        found = Canvas("found", pad_chart)
        self._cleared: tuple[Stroke, ...] = ()
        pens = {pen: f"{pen}, {colour}" for pen, colour in enumerate(_PENS)}
        tools = controls.row(
            controls.dropdown(ex, "pen_class", "Class", pens, "The class of the next points"),
            controls.slider(ex, "pen_width", "Pen", (0.02, 0.8, 0.02), "How far points scatter"),
            controls.button(ex, "Undo", "Take back the last stroke, or Clear", self._undo),
            controls.button(ex, "Clear", "Remove all points", self._clear),
        )
        mosaic = ["tools tools", *["pad found"] * 10]
        self.board = Board(mosaic, [pad, found], extras={"tools": ipywidgets.VBox([tools])})

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        strokes, result, canvases = scene.settings._strokes, scene.result, self.board.canvases
        xy, classes = drawn_points(strokes)
        found = xy[:0], classes[:0], "The clusters"
        if scene.settings.dataset == DRAWING:
            found = xy, scene.styles[result.labels], headline(result.labels, scene.data.truth)
        pen = scene.settings._pen_at
        title = "Your classes" + (f"; pen at x = {pen[0]:g}, y = {pen[1]:g}" if pen else "")
        yield together(
            canvases["pad"].paint(xy, classes, title, "Drag here, or click, to draw."),
            canvases["found"].paint(*found, "They appear as you draw."),
        )

    def _draw(self, pointer: Pointer) -> None:
        ex = self.dashboard
        pen = np.array(ex._pen_at or (SIDE / 2, SIDE / 2))
        if pointer.key in _MOVES:
            ex._pen_at = tuple((pen + _MOVES[pointer.key]).clip(0, SIDE))
        elif pointer.key == "Enter" or pointer.kind in ("stroke", "click"):
            path = pen[None] if pointer.key else pointer.path
            xy = _scatter_along(path, ex.pen_width, seed=len(ex._strokes))
            if len(xy):
                ex.draw(xy, ex.pen_class)

    def _clear(self) -> None:
        self._cleared = self.dashboard._strokes or self._cleared
        self._keep(())

    def _undo(self) -> None:
        ex = self.dashboard
        if ex._strokes:
            self._keep(ex._strokes[:-1])
        elif self._cleared:
            ex.set(_strokes=self._cleared, dataset=DRAWING)
            self._cleared = ()

    def _keep(self, strokes: tuple[Stroke, ...]) -> None:
        ex = self.dashboard
        if not strokes and ex.dataset == DRAWING:
            ex.dataset = ex.trait_defaults("dataset")
        ex._strokes = strokes


def _scatter_along(path: Floats, width: float, seed: int) -> Floats:
    """Points at an even density along the path, however fast the pointer moved."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
    places = np.linspace(0, along[-1], max(_POINTS_IN_A_DAB, int(along[-1] / _SPACING)))
    xy = np.column_stack([np.interp(places, along, path[:, axis]) for axis in (0, 1)])
    xy = np.random.default_rng(seed).normal(xy, width).round(3)  # Short in a script.
    return xy[((xy >= 0) & (xy <= SIDE)).all(axis=1)]
