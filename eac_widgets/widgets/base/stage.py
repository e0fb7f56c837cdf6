"""The widget that carries some canvases to the browser, and the user's gestures back."""

from collections.abc import Sequence
from typing import Any

import anywidget
import numpy as np
import traitlets

from eac_widgets.widgets.base.assets import bundle
from eac_widgets.widgets.base.canvas import Canvas, Pointer
from eac_widgets.widgets.base.packing import THEME, pack

_LARGEST_PICTURE = 3000, 2000, 6


class Stage(anywidget.AnyWidget):
    """Each packed part is a trait, so that only those that change are sent."""

    _esm = bundle("panels", "widget.js")

    theme = traitlets.Dict(THEME).tag(sync=True)
    uses: "traitlets.List[Any]" = traitlets.List().tag(sync=True)
    shown = traitlets.List(traitlets.Unicode()).tag(sync=True)
    """The names of the canvases that are on the page."""

    def __init__(self, canvases: Sequence[Canvas]) -> None:
        self._canvases = {canvas.name: canvas for canvas in canvases}
        own = [f"{part} {name}" for name in self._canvases for part in ("marks", "rest")]
        self.parts = ["cuts", "cursor", "selection", *own]
        uses = [vars(canvas.use) | {"name": canvas.name} for canvas in canvases]
        super().__init__(uses=uses, shown=list(self._canvases))
        with self.hold_sync():
            self.add_traits(**{part: traitlets.Bytes().tag(sync=True) for part in self.parts})
        self.add_class("eac-stage")
        self.on_msg(self._receive)

    def show(self, parts: dict[str, bytes]) -> None:
        """Take those of these parts that belong here."""
        with self.hold_sync():
            for name in parts.keys() & self.parts:
                setattr(self, name, parts[name])

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        canvas, kind = self._canvases[message.pop("name")], message["kind"]
        if (frame := canvas.frame) is None:
            return
        if kind == "size":
            canvas.size = tuple(np.clip(message["size"], 1, _LARGEST_PICTURE).tolist())
            canvas.on_resize()
        elif kind == "detail":
            if frame.chart and frame.chart.detail:
                self.send({"name": canvas.name}, [pack(frame.chart.detail(*message["window"]))])
        elif canvas.on_pointer:
            path, gesture = np.reshape(message.pop("path"), (-1, 2)), message.pop("gesture")
            if frame.to_data is not None:
                path = path @ frame.to_data[:2, :2].T + frame.to_data[:2, 2]
            canvas.on_pointer(Pointer(path=path, **message), gesture)
