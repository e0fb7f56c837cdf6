"""The files that a dashboard offers to download."""

from collections.abc import Callable
from typing import Any, NamedTuple

from eac_widgets._support.arrays import Floats
from eac_widgets.data import export


class Export(NamedTuple):
    title: str
    what: str
    noun: str  # Ends the file's name.
    formats: tuple[str, ...]
    make: Callable[[str], bytes]  # The content in a format. It runs when the button is pressed.


def table_export(title: str, what: str, noun: str, table: Callable[[], Any]) -> Export:
    formats = export.TABLE_FORMATS
    return Export(title, what, noun, formats, lambda kind: export.table_bytes(table(), kind))


def matrix_export(title: str, what: str, noun: str, matrix: Callable[[], Floats]) -> Export:
    formats = export.MATRIX_FORMATS
    return Export(title, what, noun, formats, lambda kind: export.matrix_bytes(matrix(), kind))


def linkage_export(matrix: Callable[[], Floats]) -> Export:
    return matrix_export("Linkage matrix", "The tree, in SciPy's format.", "linkage", matrix)


def figure_export(figure: Callable[[], Any]) -> Export:
    def make(kind: str) -> bytes:
        return export.figure_bytes(figure(), kind)

    return Export("Figure", "The panels.", "figure", export.FIGURE_FORMATS, make)


def script_export(script: Callable[[], str]) -> Export:
    what = "Gives the same result without the dashboard."
    return Export("Script", what, "eac", ("py",), lambda _: script().encode())
