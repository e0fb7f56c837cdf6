"""The widget that shows a panel's picture and reports the pointer in data coordinates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats
from eac_widgets.widgets.base.assets import asset
from eac_widgets.widgets.base.painter import Drawing, Frame, Painter
from eac_widgets.widgets.base.worker import Update

ARROW_STEPS = {"ArrowLeft": -1, "ArrowUp": -1, "ArrowRight": 1, "ArrowDown": 1}


@dataclass(frozen=True)
class Pointer:
    """Something that the user did on a canvas."""

    kind: str  # "click", "hover", "leave", "key", or the canvas's ``drag``
    path: Floats  # (m, 2) data coordinates, from where it began to where it is
    key: str = ""

    @property
    def x(self) -> float:
        return float(self.path[-1, 0])

    @property
    def y(self) -> float:
        return float(self.path[-1, 1])


class Canvas(anywidget.AnyWidget):
    _esm = asset("canvas.js")

    image = traitlets.Bytes().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)
    size = traitlets.Tuple((296.0, 220.0, 1.0)).tag(sync=True)
    """As the browser reports it: width and height in zoomed pixels, and device pixels to each."""
    drag = traitlets.Enum(["", "level", "box", "lasso", "stroke"], "").tag(sync=True)
    """What a drag does. "level" reports as it moves, and the others when they end."""
    hover = traitlets.Bool(False).tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    """The tooltip: what can be done here."""
    tip = traitlets.Unicode().tag(sync=True)
    """Text that follows the pointer."""

    def __init__(self, name: str, drawing: Drawing, **traits: Any) -> None:
        super().__init__(name=name, **traits)
        self.frame: Frame | None = None
        self.on_pointer: Callable[[Pointer], None] = lambda pointer: None
        self._painter = Painter(drawing)
        self.add_class("eac-canvas")
        self.on_msg(self._receive)

    def paint(self, *args: Any, **kwargs: Any) -> Update:
        """Draw on the worker's thread, and return the update that shows the picture."""
        frame = self._painter.paint(self.size, args, kwargs)

        def show() -> None:
            self.frame = frame
            with self.hold_sync():
                self.image, self.description = frame.image, frame.description

        return show

    def draw(self, ax: Axes) -> Any:
        """Draw what is shown again, on an axes of a static figure."""
        drawing = self._painter.drawing
        if self.frame is None:
            return ax.set_axis_off()
        if not isinstance(drawing, type):
            return drawing(*self.frame.args, **self.frame.kwargs, ax=ax)
        panel = drawing(ax)
        panel.update(*self.frame.args, **self.frame.kwargs)
        panel.finish_figure()
        return panel

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        if self.frame is not None:
            shares = np.array([[*point, 1] for point in message.get("path", [[0, 0]])], float)
            path = (shares @ self.frame.to_data.T)[:, :2]
            self.on_pointer(Pointer(message["kind"], path, message.get("key", "")))
