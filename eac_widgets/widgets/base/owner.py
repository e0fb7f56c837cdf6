"""What controls and tabs need of the dashboard that they belong to."""

from collections.abc import Callable
from typing import Any, Protocol

from eac_widgets.widgets.base.canvas import Canvas, Pointer
from eac_widgets.widgets.base.status import Status


class Owner(Protocol):
    """A dashboard as its parts see it, so that they need not import it."""

    status: Status

    def guarded(self, callback: Callable[..., object]) -> Callable[..., None]: ...

    def attach(
        self, canvas: Canvas, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Canvas: ...

    def __getattr__(self, setting: str) -> Any: ...

    def __setattr__(self, setting: str, value: Any) -> None: ...
