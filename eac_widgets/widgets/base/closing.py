"""Closing a widget with all that it holds, which ipywidgets would keep for ever."""

from typing import Any

import ipywidgets


def close_widgets(widget: Any) -> None:
    looks = (getattr(widget, name, None) for name in ("layout", "style"))
    for part in (*getattr(widget, "children", ()), *looks):
        if isinstance(part, ipywidgets.Widget):
            close_widgets(part)
    widget.close()
