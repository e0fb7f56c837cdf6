"""One step of a hierarchical clustering on the points: two clusters and what is measured."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.hierarchy.steps import BY_HAND, Step
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.cuts import cluster_keys
from eac_widgets.plots.base.geometry import paths, thin
from eac_widgets.plots.base.marks import Mark, Points, Strokes, Texts
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import ALERT, MUTED, PALETTE
from eac_widgets.plots.method.scatter import Naming, scatter_chart

_MOST_SPOKES, _MOST_LIT = 48, 3000
_USUAL_PIXELS = 330


def step_points_chart(
    view: Projection,
    labels: Ints,
    styles: Ints,
    step: Step,
    part_styles: tuple[int, int],
    route: str = "",
    names: Naming | None = None,
) -> Chart:
    """The step's two clusters stand out. The others are paler, and lone points are grey.

    ``route`` is a metric that bends the measuring lines: "manhattan" or "cosine".
    """
    xy, n = view.xy, len(view)
    others = np.where(np.bincount(labels)[labels] > 1, styles[labels] % len(PALETTE), -1)
    chart = scatter_chart(view, others, step.title, names)
    lit = [part[thin(len(part), _MOST_LIT)] for part in step.parts]
    size = float(np.clip(48 / sum(map(len, lit)) ** 0.35, 4, 11 if n <= 50 else 8))
    looks = np.repeat(part_styles, [*map(len, lit)])
    overlay = [Points(xy[np.concatenate(lit)], size, styles=looks)]
    letters = []
    if n <= BY_HAND:
        spans = np.ptp([chart.x.limits, chart.y.limits], axis=1)
        offsets = _letter_offsets(_USUAL_PIXELS * xy / (spans.max() if view.to_scale else spans))
        chart = replace(chart, x=_widened(chart.x), y=_widened(chart.y))
        letters = [Texts(xy, list(ascii_uppercase[:n]), offsets=offsets)]
    return replace(
        chart,
        description=f"{step.title}. {' '.join(step.words)}",
        marks=[replace(mark, alpha=0.45, colour=MUTED) for mark in chart.marks],
        overlay=[*overlay, *_measure(xy, step, part_styles, route), *letters],
        legend=cluster_keys(step.names, np.array(part_styles)),
    )


def _widened(axis: Axis) -> Axis:
    """With room for the letters of the outermost points."""
    low, high = axis.limits
    return replace(axis, limits=(low - 0.07 * (high - low), high + 0.07 * (high - low)))


def _measure(xy: Floats, step: Step, styles: tuple[int, int], route: str) -> list[Mark]:
    """The distances that the step compares."""
    few = len(step.pairs) <= 1 + (step.point is not None)
    lines = _lines(xy[step.pairs[:, 0]], xy[step.pairs[:, 1]], route if few else "")
    marks: list[Mark] = [Strokes(xy[None, list(step.diameter)], 1.6, dashed=True)]
    if step.point is not None:
        looks = np.where(np.isin(step.pairs[:, 1], step.parts[0]), *styles)
        width = 2.6 if few else 1.2 if len(looks) < BY_HAND else 0.7
        marks += [Strokes(lines, width, styles=looks), _rings(xy[[step.point]])]
    elif step.shape != "pairs":
        means = np.array([xy[part].mean(axis=0) for part in step.parts])
        if step.shape == "spokes":
            both = xy[np.concatenate(step.parts)]
            spokes = _lines(both[thin(len(both), _MOST_SPOKES)], both.mean(axis=0)[None], "")
            marks.append(_faint(spokes))
        marks += [Strokes(means[None], 2.6, colour=ALERT), Points(means, 12, "X")]
    elif few:
        marks += [Strokes(lines, 2.6, colour=ALERT), _rings(xy[step.pairs.ravel()])]
    else:
        marks.append(_faint(lines))
    return marks


def _rings(xy: Floats) -> Points:
    return Points(xy, 16, "ring", colour=ALERT)


def _faint(lines: Floats) -> Strokes:
    return Strokes(lines, 0.8, colour=MUTED, alpha=0.6)


def _letter_offsets(pixels: Floats) -> Floats:
    """For each point, the side that is farthest from the other points and the letters so far."""
    sides = 15 * np.exp(1j * np.pi * (0.25 + np.arange(8) / 4))
    points, offsets = pixels @ [1, 1j], []
    taken: list[complex] = []
    for i, point in enumerate(points):
        others = np.concatenate([np.delete(points, i), taken])
        side = sides[np.abs(point + sides[:, None] - others).min(axis=1).clip(max=20).argmax()]
        taken.append(point + side)
        offsets.append((side.real, side.imag))
    return np.reshape(offsets, (-1, 2))


def _lines(starts: Floats, ends: Floats, route: str) -> Floats:
    """Straight, or along the axes, or through the origin where the angle is."""
    corners: dict[str, Any] = {"manhattan": [(ends[:, 0], starts[:, 1])], "cosine": [(0, 0)]}
    return paths(tuple(starts.T), *corners.get(route, []), tuple(ends.T))
