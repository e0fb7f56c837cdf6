"""What every dashboard shares: settings as traits, work off the kernel's thread, and errors."""

import base64
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any, Self, TypeVar

import ipywidgets
from IPython.display import display
from matplotlib.figure import Figure

from eac_widgets.core.threads import Progress
from eac_widgets.widgets import compiling
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.canvas import Canvas, Pointer
from eac_widgets.widgets.closing import close_widgets
from eac_widgets.widgets.status import Status
from eac_widgets.widgets.worker import Update, Worker

Trait = TypeVar("Trait")
Settings = SimpleNamespace
"""The values of a dashboard's settings at one moment, which is all that its work may read."""
_FIRST_PICTURE_SECONDS = 20
_SLOW_PARTS_SECONDS = 3


def setting(trait: Trait) -> Trait:
    """Mark a trait whose change makes the result stale, and stops long work."""
    trait.tag(role="setting")  # type: ignore[attr-defined]
    return trait


def highlight(trait: Trait) -> Trait:
    """Mark a trait that changes only how the result is shown."""
    trait.tag(role="highlight")  # type: ignore[attr-defined]
    return trait


def together(*updates: Update) -> Update:
    def update() -> None:
        for part in updates:
            part()

    return update


class Dashboard(ipywidgets.VBox):  # type: ignore[misc]
    """A subclass marks its traits, sets ``children``, writes ``_work`` and calls ``_start``."""

    board: Board
    """What ``figure()`` and a saved notebook show."""

    def __init__(self, *, synchronous: bool | None = None, **settings: Any) -> None:
        self._holds, self._in_callback = 1, False
        self._due: bool | None = None  # A refresh that waits: does it supersede?
        super().__init__()
        self.add_class("eac-dashboard")
        self.status = Status()
        if synchronous is None:  # Colab loses what is sent between cells.
            synchronous = "google.colab" in sys.modules
        self._worker = Worker(self._show_status, synchronous)
        self._names = self.trait_names(role=lambda role: role is not None)
        self.observe(self._setting_changed, self._names)
        self.set(**settings)

    def set(self, **settings: Any) -> Self:
        """Change several settings as one."""
        if unknown := settings.keys() - set(self._names):
            known = ", ".join(sorted(name for name in self._names if name[0] != "_"))
            raise TypeError(
                f"{type(self).__name__} has no setting {min(unknown)!r}. It has {known}."
            )
        with self.as_one_change(), self.hold_trait_notifications():
            for name, value in settings.items():
                setattr(self, name, value)
        return self

    def wait(self) -> Self:
        """Wait until all work is done and shown. Raises what the work raised."""
        self._worker.wait(to_the_end=True)
        if self._worker.error:
            raise self._worker.error
        return self

    def figure(self) -> Figure:
        """The panels, for the current settings, as a matplotlib figure."""
        return self.wait().board.figure()

    def close(self) -> None:
        """Stop the work, and close this widget and all those in it."""
        if hasattr(self, "_worker"):
            self._worker.close()
        for child in self.children:
            close_widgets(child)
        self.layout.close()
        super().close()

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            if self._due is not None:
                self.refresh(self._due)

    def refresh(self, supersedes: bool = False) -> None:
        """Run ``_work`` on the settings as they are now."""
        self._due = supersedes or bool(self._due)
        if not self._holds:
            supersedes, self._due = self._due, None
            settings = Settings(**{name: getattr(self, name) for name in self._names})
            self._worker.submit(partial(self._work, settings), supersedes, self._in_callback)

    def guarded(self, callback: Callable[..., object]) -> Callable[..., None]:
        """``callback``, as one change, with its errors shown: ipywidgets would swallow them."""

        @wraps(callback)
        def call(*args: Any) -> None:
            outer, self._in_callback = self._in_callback, True
            try:
                with self.as_one_change():
                    callback(*args)
            except Exception as error:
                self.status.error = _explain(error)
            finally:
                self._in_callback = outer

        return call

    def attach(
        self, canvas: Canvas, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Canvas:
        """Have ``canvas`` painted again when its size changes, and listen to the pointer on it."""
        canvas.observe(lambda _: self.refresh(), "size")
        if on_pointer:
            canvas.on_pointer = self.guarded(on_pointer)
        return canvas

    def _work(self, settings: Settings, progress: Progress) -> Iterator[Update]:
        """Compute and paint, on the worker's thread, and yield what changes the widgets.

        The first update makes the dashboard current. Any later ones fill in slower parts.
        """
        raise NotImplementedError

    def _start(self) -> None:
        self._holds -= 1
        self.refresh(supersedes=True)

    def _is_quick(self) -> bool:
        """Whether displaying should wait for the first picture, to store it in the notebook."""
        return True

    def _wait_until_current(self) -> None:
        self._worker.wait()
        if self._worker.stale and self._worker.error:
            raise self._worker.error

    def _setting_changed(self, change: Any) -> None:
        self.refresh(self.trait_metadata(change.name, "role") == "setting")

    def _show_status(self) -> None:
        worker, status = self._worker, self.status
        with status.hold_sync():
            status.stale = worker.stale * (1 + worker.handovers)
            status.stage, status.done = worker.activity or ("", 0.0)
            status.error = _explain(worker.error) if worker.error else ""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """The widget, and a picture for readers who have no kernel."""
        self._await_first_picture()
        bundle: dict[str, Any] = super()._repr_mimebundle_(**kwargs)
        if not self._worker.stale:
            bundle["image/png"] = base64.b64encode(self._picture()).decode()
        return bundle

    def _await_first_picture(self) -> None:
        notice, deadline = None, time.monotonic() + _FIRST_PICTURE_SECONDS * self._is_quick()
        while time.monotonic() < deadline and not self._worker.wait(0.05):
            if compiling.watcher.depth:
                deadline = time.monotonic() + _FIRST_PICTURE_SECONDS
                notice = notice or display(
                    {"text/plain": compiling.NOTICE}, raw=True, display_id=True
                )
        if notice:
            notice.update({"text/plain": ""}, raw=True)
        self._worker.wait(_SLOW_PARTS_SECONDS * self._is_quick(), to_the_end=True)

    def _picture(self) -> bytes:
        return self.board.picture()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.status.summary}>"


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
