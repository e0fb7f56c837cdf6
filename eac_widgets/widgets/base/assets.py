"""The front-end files."""

import re
from importlib.resources import files

_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


def asset(name: str) -> str:
    # As text: anywidget watches a Path, and so never frees the widget.
    return (files("eac_widgets.widgets") / "static" / name).read_text("utf-8")


def bundle(folder: str, entry: str) -> str:
    """A module and those that it imports, as one: neither a widget nor a saved page has a URL."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        text = asset(f"{folder}/{name}")
        for needed in _IMPORT.findall(text):
            if needed not in modules:
                add(needed)
        modules[name] = _EXPORT.sub("", _IMPORT.sub("", text))

    add(entry)
    return "\n".join(modules.values())
