"""A chart drawn with matplotlib."""

from collections.abc import Iterator
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from eac_widgets._support.arrays import Floats
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.cuts import Cursor, Cuts, resolved
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Bands, Boxes, Mark, Matrix, Points, Strokes, Texts, Tiles
from eac_widgets.plots.base.style import (
    DPI,
    FAINT,
    FONT_SIZE,
    N_STYLES,
    PALETTE,
    PLAIN,
    add_legend,
    colour_bar,
    marker_of,
    style_axes,
)

_POINTS = 72 / DPI
"""In a CSS pixel."""
_LINE, _LETTER = 14, 7.5
_KEYS_IN_COLUMN = 13


def draw(chart: Chart, ax: Axes, cuts: Cuts | None = None, cursor: Cursor | None = None) -> Axes:
    """Draw ``chart`` on ``ax``, at the cut and the selection of ``cursor``."""
    chart = resolved(chart, cuts, cursor or Cursor())
    style_axes(ax, str(chart.title), chart.x.label, chart.y.label, 5 + _depth(chart, "top"))
    if chart.note:
        place: Any = {"xycoords": "axes fraction", "textcoords": "offset points", "ha": "right"}
        ax.annotate(str(chart.note), (1, 1), (0, 5), **place | PLAIN)
    _set_axis(ax.xaxis, chart.x, _depth(chart, "bottom"))
    _set_axis(ax.yaxis, chart.y, _depth(chart, "left"))
    if chart.frame != "axes":
        ax.spines[:].set_visible(chart.frame == "box")
        ax.tick_params(length=0)
    ax.set(xlim=chart.x.limits, ylim=chart.y.limits)
    for order, mark in enumerate(chart.marks):
        _draw_mark(_finest(mark, chart), ax, zorder=1 + order / 100, alpha=mark.alpha)
    ax.set_aspect("auto" if chart.aspect == "free" else "equal")
    if chart.legend:
        entries = [Line2D([], [], ls="", **_dot(key.colour, key.marker)) for key in chart.legend]
        labels = [key.label for key in chart.legend]
        beside = {} if chart.legend_inside else {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        add_legend(ax, entries, labels, ncols=-(-len(labels) // _KEYS_IN_COLUMN), **beside)
        if legend := ax.get_legend():
            for key, text in zip(chart.legend, legend.get_texts(), strict=True):
                text.set_fontweight("normal" if key.marker else "bold")
    if bar := chart.colour_bar:
        drawn = colour_bar(ax, ScalarMappable(Normalize(0, 1), ListedColormap(bar.colours)))
        drawn.set_ticks([at for at, _ in bar.ticks], labels=[text for _, text in bar.ticks])
        drawn.set_label(bar.label, labelpad=1, **PLAIN)
    return ax


def _depth(chart: Chart, side: str) -> float:
    """The points that the bands on one side take."""
    bands = (mark for mark in chart.marks if isinstance(mark, Bands) and mark.side == side)
    return _POINTS * max((mark.offset + mark.width for mark in bands), default=0)


def _set_axis(drawn: DrawnAxis, axis: Axis, bands: float) -> None:
    if axis.ticks is None:
        steps = [1, 2, 5, 10]
        drawn.set_major_locator(MaxNLocator(5, steps=steps, integer=axis.whole, min_n_ticks=1))
    else:
        places, labels = [at for at, _ in axis.ticks], [text for _, text in axis.ticks]
        drawn.set_ticks(places, labels, parse_math=False)
    if bands:
        drawn.set_tick_params(length=0, pad=bands + 3.5)
        drawn.labelpad += (bands + 1.5) * (not axis.ticks)


def _finest(mark: Mark, chart: Chart) -> Mark:
    return chart.detail(*mark.window) if chart.detail and isinstance(mark, Matrix) else mark


def _groups(mark: Mark) -> Iterator[tuple[Any, str, str]]:
    """The elements of each style, with its colour and marker."""
    if mark.styles is None:
        yield slice(None), mark.colour, "o"
        return
    palette = mark.palette or PALETTE
    styles = np.where(mark.styles < 0, -1, mark.styles % (len(mark.palette) or N_STYLES))
    for style in np.unique(styles).tolist():
        colour = mark.colour if style < 0 else palette[style % len(palette)]
        yield styles == style, colour, "o" if style < 0 or mark.palette else marker_of(style)


def _dot(colour: str, marker: str) -> dict[str, Any]:
    if marker == "ring":
        return {"color": colour, "marker": "o", "mfc": "none", "mew": 1.2}
    return {"color": colour, "marker": marker, "mew": 0}


def _line(ax: Axes, many: Floats, **look: Any) -> None:
    """Many paths as one line with gaps, which is far quicker than a collection."""
    if len(many):
        gaps = np.full((len(many), 1, 2), np.nan)
        ax.add_line(Line2D(*np.concatenate([many, gaps], axis=1).reshape(-1, 2)[:-1].T, **look))


def _room(ax: Axes) -> Any:
    """CSS pixels to a unit of each axis."""
    spans = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    return np.multiply(ax.bbox.size, DPI / ax.figure.dpi) / spans


@singledispatch
def _draw_mark(mark: Mark, ax: Axes, **look: Any) -> None:
    raise NotImplementedError(f"No drawing is registered for {type(mark).__name__}.")


@_draw_mark.register
def _points(mark: Points, ax: Axes, **look: Any) -> None:
    for some, colour, marker in _groups(mark):
        dot = _dot(colour, mark.marker or marker)
        ax.add_line(Line2D(*mark.xy[some].T, ls="", ms=mark.size * _POINTS, **dot | look))


@_draw_mark.register
def _strokes(mark: Strokes, ax: Axes, **look: Any) -> None:
    look |= {"lw": mark.width * _POINTS, "ls": (0, (5, 3)) if mark.dashed else "-"}
    for some, colour, _ in _groups(mark):
        _line(ax, mark.paths[some], color=colour, solid_capstyle="butt", **look)


@_draw_mark.register
def _boxes(mark: Boxes, ax: Axes, **look: Any) -> None:
    (left, right), (bottom, top) = mark.corners.T
    boxes = paths((left, bottom), (left, top), (right, top), (right, bottom))
    for some, colour, _ in _groups(mark):
        paint: Any = {"fc": "none", "ec": colour} if mark.outline else {"fc": colour}
        drawn = PolyCollection(list(boxes[some]), lw=mark.outline * _POINTS, **paint | look)
        ax.add_collection(drawn, autolim=False)


@_draw_mark.register
def _texts(mark: Texts, ax: Axes, **look: Any) -> None:
    size = FONT_SIZE
    if mark.fit and mark.texts:
        needed = _LETTER * max(1, *map(len, mark.texts)), _LINE
        size *= min(1, *(_room(ax) * mark.fit / needed))
    look |= PLAIN | {"ha": "center", "va": "center", "fontsize": size}
    offsets = np.zeros_like(mark.xy) if mark.offsets is None else mark.offsets * _POINTS
    if mark.offsets is not None:
        look["path_effects"] = [withStroke(linewidth=2.5, foreground="white")]
    for some, colour, _ in _groups(mark):
        for i in np.arange(len(mark.xy))[some]:
            place = {"xytext": offsets[i], "textcoords": "offset points", "color": colour}
            ax.annotate(mark.texts[i], mark.xy[i], **look | place)


@_draw_mark.register
def _matrix(mark: Matrix, ax: Axes, **look: Any) -> None:
    left, right, top, bottom = mark.window
    image = (255 * to_rgba_array(list(mark.palette))).round().astype(np.uint8)[mark.codes]
    ax.imshow(image, extent=(left, right, bottom, top), interpolation="nearest", **look)


@_draw_mark.register
def _bands(mark: Bands, ax: Axes, **look: Any) -> None:
    assert mark.spans is not None
    a, b = mark.spans.T
    paint: dict[str, Any] = {"colour": mark.colour, "styles": mark.styles, "palette": mark.palette}
    if mark.side == "diagonal":
        _boxes(Boxes(paths((a, a), (b, b)), **paint), ax, **look | {"alpha": mark.tint})
        return _boxes(Boxes(paths((a, a), (b, b)), 1.5, **paint), ax, **look)
    level, far = mark.side in ("top", "bottom"), mark.side in ("top", "right")
    away = (1 if far else -1) * (mark.offset + mark.width / 2 + 1) / DPI
    shift = ScaledTranslation(away * (not level), away * level, ax.figure.dpi_scale_trans)
    along = ax.get_xaxis_transform() if level else ax.get_yaxis_transform()
    bands = paths((a, far), (b, far))[..., :: 1 if level else -1]
    look |= {"transform": along + shift, "clip_on": False}
    _strokes(Strokes(bands, mark.width, **paint), ax, **look)
    if mark.label:
        place: Any = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "center"}
        place |= {"ha": "left" if far else "right", "fontsize": mark.width * _POINTS}
        ax.annotate(mark.label, (far, far), (3 if far else -3, away * 72), **PLAIN | place)


@_draw_mark.register
def _tiles(mark: Tiles, ax: Axes, **look: Any) -> None:
    tile = _room(ax)
    ax.set_box_aspect(ax.bbox.height / ax.bbox.width)  # Or the layout would stretch the points.
    above = _LINE * max((caption.count("\n") + 1 for caption in mark.captions), default=0)
    room = 0.88 * np.maximum(tile - [0, above], 1)
    if mark.aspect:
        room = np.array([1, mark.aspect]) * min(room[0], room[1] / mark.aspect)
    rows, columns = np.divmod(np.arange(len(mark.labels)), mark.columns)
    middles = np.column_stack([columns + 0.5, rows + 0.5 + above / tile[1] / 2])
    xy = middles[:, None] + mark.xy * room / tile * [1, -1]
    size = float(np.clip(0.62 * tile.min() / len(mark.xy) ** 0.5, 1.8, 5))
    dots = Points(
        xy.reshape(-1, 2), size, styles=mark.labels.ravel(), palette=PALETTE, colour=FAINT
    )
    _points(dots, ax, **look)
    for row, column, caption in zip(rows, columns, mark.captions, strict=False):
        ax.text(column + 0.5, row + 0.03, caption, ha="center", va="top", **PLAIN)
