"""The front-end files."""

from importlib.resources import files


def asset(name: str) -> str:
    # As text: anywidget watches a Path, and so never frees the widget.
    return (files("eac_widgets.widgets") / "static" / name).read_text("utf-8")
