"""Buttons and a slider that step, rewind and play through a sequence."""

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset


class Player(anywidget.AnyWidget):
    _esm = asset("player.js")

    value = traitlets.Int(0).tag(sync=True)
    min = traitlets.Int(0).tag(sync=True)
    max = traitlets.Int(1).tag(sync=True)
    noun = traitlets.Unicode("Step").tag(sync=True)
    """What is counted, as in "Step 3 of 12"."""
    interval = traitlets.Int(200).tag(sync=True)
    """Milliseconds between steps while playing. Play also waits for the pictures."""
