"""The kinds of mark that a chart is made of. Places are data coordinates, and sizes CSS pixels.

``plots/base/drawing.py`` draws each kind with matplotlib, and ``static/marks.js`` in the browser.
"""

from dataclasses import dataclass
from typing import Literal

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.style import INK


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """m elements of one kind."""

    colour: str = INK
    styles: Ints | None = None
    """(m,) each element's place in ``palette``. A negative one takes ``colour``."""
    palette: tuple[str, ...] = ()
    """Empty for the clusters' colours and markers."""
    alpha: float = 1.0
    leaves: Ints | None = None
    """(m,) or (m, 2) the first and last position in tree order that each element stands for."""
    by_cluster: bool = False
    """Whether an element whose leaves share a cluster takes its style, wherever the cut is."""
    only_at: Ints | None = None
    """(m,) the number of clusters at which each element shows."""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    xy: Floats  # (m, 2)
    size: float = 6.0
    marker: str = ""  # As in matplotlib, or "ring". Empty leaves it to the style.
    rows: Ints | None = None  # (m,) Points that are rows can be selected, and fade if others are.
    names: list[str] | None = None  # (m,) for the pointer


@dataclass(frozen=True, eq=False)
class Strokes(Mark):
    paths: Floats  # (m, corners, 2)
    width: float = 1.0
    dashed: bool = False
    upright: bool = False  # Promises that every segment runs along an axis, which draws quicker.


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    corners: Floats  # (m, 2, 2) two opposite corners
    outline: float = 0.0  # The width of the edge. 0 fills the box.


@dataclass(frozen=True, eq=False)
class Texts(Mark):
    xy: Floats  # (m, 2) the middle of each
    texts: list[str]
    fit: tuple[float, float] | None = None  # The width and height that none may exceed.
    offsets: Floats | None = None  # (m, 2) pixels right and up. Such texts get a white edge.


@dataclass(frozen=True, eq=False)
class Matrix(Mark):
    """Some rows and columns of a matrix in tree order, as an image."""

    codes: Ints  # (len(rows), len(columns)) bytes: places in ``palette`` and ``readings``
    rows: Ints
    columns: Ints
    window: tuple[int, int, int, int]  # The left, right, top and bottom that it covers.
    readings: list[str]


@dataclass(frozen=True, eq=False)
class Bands(Mark):
    """Stretches of the tree's order, beside the plot or as squares on its diagonal."""

    side: Literal["top", "left", "bottom", "right", "diagonal"]
    of: Literal["clusters", "selection"] = "clusters"
    spans: Ints | None = None  # (m, 2) starts and stops, in place of those that ``of`` names
    tint: float = 0.0  # The opacity of a square's inside.
    offset: float = 0.0  # From the plot, past other bands on that side.
    width: float = 6.0
    label: str = ""  # Of a band above the plot, at its right end; of one below, at its left.


@dataclass(frozen=True, eq=False)
class Tiles(Mark):
    """Small copies of the same points. Tile (row, column) is the unit square there."""

    xy: Floats  # (m, 2) from -0.5 to 0.5
    labels: Ints  # (tiles, m)
    columns: int
    aspect: float  # The points' height ÷ width, or 0 to fill the tile.
    captions: list[str]
