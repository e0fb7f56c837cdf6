"""Canvases arranged in a grid, on screen and as one static picture."""

import io
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from eac_widgets._support.memo import Memo
from eac_widgets.plots.base.cuts import Cursor, Cuts
from eac_widgets.plots.base.style import DPI, new_figure
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.packing import cursor_parts, cuts_part
from eac_widgets.widgets.base.stage import Stage
from eac_widgets.widgets.base.worker import Update

_USUAL_WIDTH = 888
"""Of a notebook's output on a 1366-pixel screen. It serves until the browser reports."""


class Board(ipywidgets.GridBox):  # type: ignore[misc]
    """``mosaic`` has a string for each row, such as ``"tree tree lifetimes"``.

    Its words are the names of ``canvases``, or of other widgets in ``extras``. ``corners`` puts
    small controls over the top right of a part. ``height`` is a share of the standard height.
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
        self._stages = [Stage(canvases)] if canvases else []
        self._packed: dict[str, bytes] = {}
        self._hidden: set[str] = set()
        self._memo = Memo()
        for canvas in canvases:
            canvas.on_frame = self._carry
        self._parts = [*(extras or {}).items(), *(corners or {}).items()]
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

    def arrange(self, mosaic: Sequence[str], extra: int = 0) -> None:
        """Show the parts that ``mosaic`` names, and no others. Each row gets ``extra`` pixels."""
        self._mosaic = np.array([row.split() for row in mosaic])
        n_rows, n_columns = self._mosaic.shape
        self._cell = _USUAL_WIDTH / n_columns, 440 * self._height / n_rows + extra
        row_height = f"var(--eac-height) * {self._height / n_rows} + {extra}px"
        with self.layout.hold_sync():  # Whole pixels, or the browser blurs the pictures.
            self.layout.grid_template_areas = " ".join(f'"{row}"' for row in mosaic)
            self.layout.grid_template_rows = f"repeat({n_rows}, round({row_height}, 1px))"
            self.layout.grid_template_columns = (
                f"repeat({n_columns}, round(down, 100% / {n_columns}, 1px))"
            )
        extras = [widget for name, widget in self._parts if name in self._mosaic]
        self.children = [*self._stages[:1], *extras]
        self.hide(*self._hidden)

    def hide(self, *names: str) -> None:
        """Leave the places of these canvases empty, and of no others."""
        self._hidden = set(names)
        for stage in self._stages[:1]:
            stage.shown = [n for n in self.canvases if n in self._mosaic and n not in names]

    def link(self, cursor: Cursor, cuts: Cuts | None = None) -> Update:
        """The update that gives all canvases this cut and selection, and this tree to cut."""
        parts = cursor_parts(cursor)
        if cuts:
            parts |= self._memo("cuts", cuts, lambda: cuts_part(cuts))

        def update() -> None:
            for canvas in self.canvases.values():
                canvas.cursor, canvas.cuts = cursor, cuts
            self._carry(parts)

        return update

    def at_once(self, update: Update) -> Update:
        """``update`` as one message, so that the panels change in the same frame."""

        def held() -> None:
            with ExitStack() as stack:
                for stage in self._stages:
                    stack.enter_context(stage.hold_sync())
                update()

        return held

    def alone(self, name: str) -> Stage:
        """Another widget for one canvas, which follows this board."""
        self._stages.append(stage := Stage([self.canvases[name]]))
        stage.show(self._packed)
        return stage

    def close(self) -> None:
        extras = [widget for _, widget in getattr(self, "_parts", ())]
        for widget in (*getattr(self, "_stages", ()), *extras):
            close_widgets(widget)
        super().close()

    def _carry(self, parts: dict[str, bytes]) -> None:
        self._packed |= parts
        for stage in self._stages:
            stage.show(parts)

    def _box(self, name: str) -> tuple[float, ...]:
        """A part's left, top, width and height on the usual screen."""
        places = np.argwhere(self._mosaic == name)[:, ::-1]
        box = np.array([places.min(axis=0), np.ptp(places, axis=0) + 1]) * self._cell
        return tuple(box.ravel().tolist())

    def figure(self) -> Figure:
        """The canvases as they are now, drawn again as a matplotlib figure."""
        n_rows, n_columns = self._mosaic.shape
        figure = new_figure(1.15 * self._cell[0] * n_columns, 1.25 * self._cell[1] * n_rows)
        mosaic = np.where(
            np.isin(self._mosaic, [*self.canvases.keys() - self._hidden]), self._mosaic, "."
        )
        mosaic = mosaic[(mosaic != ".").any(axis=1)]
        for name, ax in (figure.subplot_mosaic(mosaic.tolist()) if mosaic.size else {}).items():
            self.canvases[name].draw(ax)
        return figure

    def picture(self) -> bytes:
        """``figure()`` as a PNG of the board's usual size."""
        # Nobody asked for this picture, so letters that no installed font has pass in silence.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self.figure().savefig(png := io.BytesIO(), format="png", dpi=DPI / 1.15)
        return png.getvalue()
