"""Knowing when numba compiles, as opposed to loading from its cache, in order to say so."""

from collections.abc import Callable
from typing import Any

from numba.core import event

NOTICE = "Compiling the kernels for this computer. This happens only once."


class _Watcher(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self.depth = 0
        self.callbacks: set[Callable[[], None]] = set()

    def on_start(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            for callback in list(self.callbacks):
                callback()

    def on_end(self, _: Any) -> None:
        self.depth -= 1


watcher = _Watcher()
event.register("numba:compile", watcher)
