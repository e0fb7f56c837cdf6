"""A button that stops long work, also while a cell waits for that work, and resumes it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset
from eac_widgets.widgets.base.owner import Owner


class StopButton(anywidget.AnyWidget):
    _esm = asset("stop.js")

    action = traitlets.Unicode("Stop").tag(sync=True)
    """What a press does: "Stop", "Resume", or "" when no work is left."""
    awaited = traitlets.Bool(False).tag(sync=True)
    """Whether a cell waits for the work. A press then arrives as an interrupt."""

    def __init__(self, owner: Owner, stop: Callable[[], None], resume: Callable[[], None]) -> None:
        super().__init__()
        self._stop, self._resume = stop, resume
        self.on_msg(owner.guarded(lambda _, message, buffers: self._press(message["action"])))

    def _press(self, action: str) -> None:
        """A press may have queued behind a cell, and the work may have moved on since."""
        if action == self.action == "Stop":
            self._stop()
            self.action = "Resume"
        elif action == self.action == "Resume":
            self._resume()

    @contextmanager
    def awaiting(self) -> Iterator[None]:
        """In this block an interrupt stops the work. A second one raises, in case the work hangs.

        A handler, unlike a ``KeyboardInterrupt``, cannot break off an update to the widgets.
        """
        usual = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is not threading.main_thread() or not callable(usual):
            yield  # No interrupt comes here.
            return

        def stop(*_: object) -> None:
            signal.signal(signal.SIGINT, usual)
            self._stop()

        signal.signal(signal.SIGINT, stop)
        try:
            self.awaited = self.action == "Stop"
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
            self.awaited = False
