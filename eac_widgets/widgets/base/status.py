"""The line that says what is shown, what is being worked on, or what went wrong."""

from typing import Any

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset


class Status(anywidget.AnyWidget):
    _esm = asset("status.js")
    _css = asset("dashboard.css")

    summary = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    tooltips = traitlets.Dict().tag(sync=True)
    """Of the dropdowns and sliders, by label. ipywidgets 7 has none, and 8 shows only some."""
    pointer = traitlets.Unicode().tag(sync=True)
    """The words on a button after the summary, if any. A press sends an empty message."""
    comm_id = traitlets.Unicode().tag(sync=True)
    """By which the browser can tell that the kernel has gone."""
    stage = traitlets.Unicode().tag(sync=True)
    """What long work is under way, if any."""
    done = traitlets.Float(0).tag(sync=True)
    stale = traitlets.Int(0).tag(sync=True)
    """0 when the pictures are current. Otherwise a number that changes whenever they do."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.comm_id = self.model_id
