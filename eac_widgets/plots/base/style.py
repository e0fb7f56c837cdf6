"""The look that all panels share, set on each axes because rcParams are global to all threads."""

import io
import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation, blended_transform_factory

from eac_widgets._support.arrays import Ints
from eac_widgets.plots.base.fonts import add_fallback_fonts

# Colours from Okabe and Ito's and Paul Tol's schemes for colour-blind readers, without the pale
# ones that a projector washes out. The marker changes every six, as hue alone no longer serves.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#999933", "#882255", "#44AA99", "#AA4499", "#8C613C"),
)
MARKERS = "o^sDv"
N_STYLES = 60
INK, MUTED, FAINT, ALERT = "#222222", "#666666", "#c4c4c4", "#C1272D"
SHADES = LinearSegmentedColormap.from_list("votes", ["#ffffff", "#9ecae1", "#2171b5", "#081d58"])
FONT_SIZE = 9.0
DPI = 96
"""Makes a figure's pixel a CSS pixel."""
PLAIN: dict[str, Any] = {"fontsize": FONT_SIZE, "color": INK, "parse_math": False, "usetex": False}
"""Text properties under which users' words, such as ``$a_1$``, stay as they are."""


class ShownFigure(Figure):
    """A figure that a notebook displays although pyplot does not know it."""

    def draw(self, renderer: RendererBase) -> None:
        add_fallback_fonts(self)  # Here, since it is the first moment at which all texts exist.
        super().draw(renderer)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(png := io.BytesIO(), format="png", dpi=1.5 * DPI)
        return png.getvalue(), {"width": round(self.get_figwidth() * DPI)}


class _ShownAxes(Axes):
    def _repr_png_(self) -> Any:
        return ShownFigure._repr_png_(self.figure)  # type: ignore[arg-type]


def new_figure(width: float, height: float) -> ShownFigure:
    """A figure of that size in CSS pixels."""
    return ShownFigure((width / DPI, height / DPI), DPI, facecolor="white", layout="constrained")


def axes_or_new(ax: Axes | None, width: float = 460, height: float = 340) -> Axes:
    return new_figure(width, height).add_subplot(axes_class=_ShownAxes) if ax is None else ax


def style_axes(
    ax: Axes, title: str = "", xlabel: str = "", ylabel: str = "", pad: float = 5
) -> None:
    # A fixed y spares matplotlib measuring every tick label to place the title.
    ax.set_title(title, loc="left", y=1, pad=pad, fontweight="bold", **PLAIN)
    ax.set_xlabel(xlabel, labelpad=2, **PLAIN)
    ax.set_ylabel(ylabel, labelpad=2, **PLAIN)
    ax.set_facecolor("white")
    ax.grid(False)
    ax.tick_params(labelsize=FONT_SIZE - 0.5, colors=MUTED, length=2.5, pad=2)
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_offset_text().set_fontsize(FONT_SIZE - 1)
    ax.yaxis.get_offset_text().set_horizontalalignment("right")  # Clear of the title.
    ax.spines[:].set_color(MUTED)
    ax.spines[["top", "right"]].set_visible(False)


def add_legend(ax: Axes, *entries: Any, **options: Any) -> None:
    compact = {"handlelength": 1.2, "handletextpad": 0.4, "labelspacing": 0.2, "borderpad": 0.3}
    box = {"facecolor": "white", "edgecolor": "none", "framealpha": 0.85, "columnspacing": 0.9}
    legend = ax.legend(*entries, **compact | box | {"fontsize": FONT_SIZE - 0.5} | options)
    for text in legend.get_texts():
        text.set(color=INK, parse_math=False)


def colour_bar(ax: Axes, scale: ScalarMappable, **options: Any) -> Colorbar:
    """To the right of the axes. Its width is in pixels, so that a fixed margin holds it."""
    right_edge = ScaledTranslation(1, 0, ax.transAxes)  # type: ignore[arg-type]
    beside = blended_transform_factory(ax.figure.dpi_scale_trans + right_edge, ax.transAxes)
    strip = ax.inset_axes((10 / DPI, 0, 9 / DPI, 1), transform=beside)
    bar = ax.figure.colorbar(scale, cax=strip, **options)
    strip.spines[:].set_color(MUTED)
    strip.minorticks_off()
    strip.tick_params(labelsize=FONT_SIZE - 0.5, colors=MUTED, length=2, pad=1)
    return bar


def colour_of(style: int) -> str:
    return PALETTE[style % len(PALETTE)]


def marker_of(style: int) -> str:
    return MARKERS[style // 6 % len(MARKERS)]


def colours_of(rgba: Any) -> tuple[str, ...]:
    """Such as "#0072b2", for each row of an array from a colour map."""
    digits = np.rint(255 * rgba[:, :3]).astype(np.uint8).tobytes().hex()
    return tuple(f"#{digits[i : i + 6]}" for i in range(0, len(digits), 6))


def cluster_styles(
    labels: Ints, before: tuple[Ints, Ints] | None = None, compact: bool = False
) -> Ints:
    """A style number for each cluster, the first ones for the largest clusters.

    ``before`` is earlier labels of the same points, with their styles. A cluster then inherits
    the style of the earlier one that it overlaps most. If ``compact``, k clusters have the first
    k styles, so that a result's colours do not depend on the way to it.
    """
    sizes = np.bincount(labels)
    styles = np.full(len(sizes), -1)
    free = np.ones(max(len(sizes), 0 if compact else len(PALETTE)), bool)
    if before is not None and len(before[0]) == len(labels):
        pairs, overlaps = np.unique(before[1][before[0]] * len(sizes) + labels, return_counts=True)
        for pair in pairs[np.argsort(-overlaps, kind="stable")].tolist():
            style, cluster = divmod(pair, len(sizes))
            if styles[cluster] < 0 and style < len(free) and free[style]:
                styles[cluster], free[style] = style, False
    by_size = np.argsort(-sizes, kind="stable")
    unstyled = by_size[styles[by_size] < 0]
    styles[unstyled] = np.flatnonzero(free)[: len(unstyled)]
    return styles


def round_up(value: float) -> float:
    """The next of 1, 2, 4, 6 and 10 times a power of ten, so that a live axis seldom changes."""
    if not value > 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 4, 6, 10, 20) if step * power >= value)


def two_places(score: float) -> str:
    """0.98, and never -0.00."""
    return f"{score:z.2f}"
