"""The line that says what is shown, what is being worked on, or what went wrong."""

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset


class Status(anywidget.AnyWidget):
    _esm = asset("status.js")
    _css = asset("dashboard.css")

    summary = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    tooltips = traitlets.Dict().tag(sync=True)
    """Of the dashboard's dropdowns, by label. ipywidgets leaves theirs off the page."""
    stage = traitlets.Unicode().tag(sync=True)
    """What long work is under way, if any."""
    done = traitlets.Float(0).tag(sync=True)
    stale = traitlets.Int(0).tag(sync=True)
    """0 when the pictures are current. Otherwise a number that changes whenever they do."""
