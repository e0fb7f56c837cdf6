"""A scrolling list of tick boxes: one widget, however many columns a table has."""

from collections.abc import Callable

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset


class Checklist(anywidget.AnyWidget):
    _esm = asset("checklist.js")

    items = traitlets.Tuple().tag(sync=True)
    """Pairs of a name and a remark."""
    ticked = traitlets.Tuple().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)

    def __init__(self, hint: str, on_tick: Callable[[str, bool], None]) -> None:
        super().__init__(hint=hint)
        self.on_msg(lambda _, message, buffers: on_tick(message["name"], message["ticked"]))
