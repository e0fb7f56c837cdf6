"""Annotations in colour: as tracks along the tree's order, or on the points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from matplotlib import colormaps

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten_middle
from eac_widgets.data.annotations import Annotation
from eac_widgets.plots.base.chart import ByK, Chart, ColourBar, Key
from eac_widgets.plots.base.geometry import runs
from eac_widgets.plots.base.marks import Bands
from eac_widgets.plots.base.style import FAINT, colours_of
from eac_widgets.plots.method.scatter import recoloured

MOST_TRACKS = 6
_MOST_LEVELS, _MOST_KEYS = 12, 30
# Dark and light in turn, so that two levels differ without their hue. No cluster has any of them.
_LEVEL_COLOURS = (
    *("#1F3A5F", "#F4B6C2", "#117733", "#EEDD44", "#7B3294", "#99DDFF", "#8B2500", "#BBCC33"),
    *("#111111", "#FF8C69", "#006D77", "#C2A5F0", "#5C4A1E", "#5FD9B0", "#C51B7D", "#E3C08D"),
)
_OTHER = "#808080"
_SHADES = colours_of(colormaps["viridis"](np.linspace(0.95, 0, 12)))
_WIDTH, _SPARE_HEIGHT = 9, 68


@dataclass(frozen=True, eq=False)
class Colouring:
    name: str
    styles: Ints  # (n_rows,) places in the palette, and -1 for a gap
    palette: tuple[str, ...]
    keys: list[Key]
    ends: tuple[str, str] | None = None  # Of a scale of numbers.


def colourings(annotations: Iterable[Annotation]) -> list[Colouring]:
    """Of the first few. Each goes on in the colours where the one before stopped."""
    shown, found, used = list(annotations)[:MOST_TRACKS], [], 0
    counts = np.array([len(each.levels or ()) for each in shown])
    most = next(m for m in range(_MOST_LEVELS, 0, -1) if counts.clip(0, m).sum() <= _MOST_KEYS)
    for each in shown:
        colouring = _of_numbers(each) if each.levels is None else _of_levels(each, most, used)
        used += min(len(each.levels or ()), most)
        gap = [Key("missing", FAINT, "s")] * bool(colouring.styles.min() < 0)
        found.append(replace(colouring, keys=[*colouring.keys, *gap]))
    return found


def _of_levels(annotation: Annotation, most: int, first: int) -> Colouring:
    """Past ``most`` levels, the rarest share one colour."""
    name, codes, levels = annotation.name, annotation.values, annotation.levels or ()
    sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: most - (len(levels) > most)])
    styles = np.append(np.full(len(levels), len(kept)), -1)
    styles[kept] = np.arange(len(kept))
    palette = (*np.roll(_LEVEL_COLOURS, -first)[: len(kept)].tolist(), _OTHER)
    keys = [Key(shorten_middle(levels[j], 14), palette[i], "s") for i, j in enumerate(kept)]
    if others := len(levels) - len(kept):
        keys.append(Key(f"{others:,} others", _OTHER, "s"))
    return Colouring(name, styles[codes], palette, keys)


def _of_numbers(annotation: Annotation) -> Colouring:
    values, known = annotation.values, np.isfinite(annotation.values)
    styles = np.full(len(values), -1)
    if not known.any():
        return Colouring(annotation.name, styles, _SHADES, [])
    low, high = values[known].min(), values[known].max()
    shares = (values[known] - low) / (high - low or 1)
    styles[known] = np.minimum(shares * len(_SHADES), len(_SHADES) - 1)
    # With as many digits as tell the ends apart.
    digits = next((d for d in range(4, 16) if f"{low:.{d}g}" != f"{high:.{d}g}"), 4)
    ends = f"{low:.{digits}g}", f"{high:.{digits}g}"
    keys = [Key(ends[0], _SHADES[0], "s"), Key(f"to {ends[1]}", _SHADES[-1], "s")]
    return Colouring(annotation.name, styles, _SHADES, keys[: 1 + (high > low)], ends)


def with_tracks(
    chart: Chart, tracks: Sequence[Colouring], rows: Ints, side: Literal["top", "bottom"]
) -> Chart:
    """``rows`` has the row at each position of the tree's order.

    Tracks below a tree bring their legend, for which a heatmap's panel is too narrow.
    """
    if not tracks:
        return chart
    bands, legend = [], []
    for i, track in enumerate(tracks):
        styles, lane = track.styles[rows], len(tracks) - 1 - i if side == "top" else i
        spans, label = runs(styles), shorten_middle(track.name, 10)
        band = Bands(side, spans=spans, offset=8 + lane * (_WIDTH + 1), width=_WIDTH, label=label)
        bands.append(replace(band, styles=styles[spans[:, 0]], palette=track.palette, colour=FAINT))
        legend += [Key(shorten_middle(track.name, 18), FAINT, ""), *track.keys] * (side == "bottom")
    said, more = chart.description, f" Tracks: {', '.join(track.name for track in tracks)}."
    described = said.within("", more) if isinstance(said, ByK) else said + more
    return replace(chart, description=described, marks=[*chart.marks, *bands], legend=legend)


def extra_height(tracks: Sequence[Colouring]) -> int:
    """The pixels by which a usual panel must grow, for these and their legend to leave it room."""
    words = [word for track in tracks for word in (track.name[:18], *(k.label for k in track.keys))]
    lines = -(-sum(6 * len(word) + 20 for word in words) // 600)
    return max(0, (_WIDTH + 1) * len(tracks) + 14 * lines - _SPARE_HEIGHT)


def by_annotation(chart: Chart, colouring: Colouring) -> Chart:
    """A scatter chart in an annotation's colours."""
    chart = recoloured(chart, {"styles": colouring.styles}, palette=colouring.palette)
    if colouring.ends is None:
        return replace(chart, legend=[key._replace(marker="o") for key in colouring.keys])
    # A bar's ticks have room for three digits, so the ends stand in its label.
    bar = ColourBar(" to ".join(colouring.ends), colouring.palette, [(0, "low"), (1, "high")])
    return replace(chart, colour_bar=bar)
