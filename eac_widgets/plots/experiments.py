"""The pictures of ``compare`` and ``sweep``."""

from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_choice
from eac_widgets._support.words import shorten
from eac_widgets.analysis.experiments.repeats import GRID, Ranking, Repeats
from eac_widgets.analysis.experiments.runs import trivial_methods
from eac_widgets.analysis.experiments.sweeps import Sweep
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import (
    INK,
    MARKERS,
    MUTED,
    add_legend,
    axes_or_new,
    cluster_styles,
    colour_of,
    new_figure,
    style_axes,
    two_places,
)
from eac_widgets.plots.method.partitions import tiles_chart

_GIVEN_ONE = " (given k = 1)"


def repeats_chart(repeats: Repeats, method: str, view: Projection) -> Chart:
    """One method's results, a tile for each."""
    labels, title = repeats.labels(method), shorten(str(method), 24)
    title += _GIVEN_ONE * (method in trivial_methods(repeats.runs))
    records = [run.record for run in repeats.runs if run.record["method"] == method]
    if records:
        scores, times = ([record[name] for record in records] for name in ("ari", "seconds"))
        spread = np.std(scores, ddof=min(1, len(scores) - 1))
        score = f"ARI {two_places(np.mean(scores))} ± {spread:.2f}, " * bool(np.isfinite(spread))
        title += f": {score}{1000 * np.median(times):,.0f} ms a fit"
    return tiles_chart(view, _matched(labels), GRID, title)


def _matched(labels: Ints) -> Ints:
    """Styles in place of labels, so that equal results look equal."""
    styled, first = labels.copy(), None
    for column in styled.T:
        clustered, shifted = column >= 0, np.maximum(column, 0)
        styles = cluster_styles(shifted, first)
        first = first or (shifted, styles)
        column[clustered] = styles[column[clustered]]
    return styled


def repeat_grid(repeats: Repeats, method: str, *, ax: Axes | None = None) -> Axes:
    """Draw one method's first 50 clusterings in a grid of 10 × 5, under its mean ARI and time.

    Parameters
    ----------
    repeats : Repeats
        From :func:`~eac_widgets.compare` on one data set.
    method : str
        The method's name.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = ew.plots.repeat_grid(ew.compare(X="iris", n_repeats=2), "k-means")
    """
    check_choice("method", method, dict.fromkeys(run.record["method"] for run in repeats.runs))
    return draw(repeats_chart(repeats, method, project(repeats.X)), axes_or_new(ax, 640, 350))


def comparison(repeats: Repeats | Ranking) -> Figure:
    """Draw the :func:`repeat_grid` of every method, on a new figure.

    Parameters
    ----------
    repeats : Repeats
        From :func:`~eac_widgets.compare` on one data set. Of several, pass ``ranking[name]``.

    Returns
    -------
    matplotlib Figure

    Examples
    --------
    >>> figure = ew.plots.comparison(ew.compare(X="iris", n_repeats=2))
    """
    if isinstance(repeats, Ranking):
        name = next(iter(repeats.datasets))
        raise ValueError(f"The grids show one data set. Pass one, such as result[{name!r}].")
    methods = list(repeats.table["method"].unique())
    n_rows = -(-len(methods) // 2)
    figure = new_figure(930, 250 * max(1, n_rows))
    for i, method in enumerate(methods):
        repeat_grid(repeats, method, ax=figure.add_subplot(n_rows, 2, i + 1))
    return figure


def sweep_curves(sweep: Sweep, *, ax: Axes | None = None) -> Axes:
    """Draw each method's mean ARI against the varied setting.

    A band runs from the 10th to the 90th percentile of the repeats. A ring marks where a method
    breaks, and a dotted line where one overtakes another.

    Parameters
    ----------
    sweep : Sweep
        From :func:`~eac_widgets.sweep` with exactly one varied setting.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> methods = ew.classic_methods(2)
    >>> found = ew.sweep(methods, n_samples=150, noise=[0, 0.1], n_repeats=2)
    >>> ax = ew.plots.sweep_curves(found)
    """
    if len(sweep.varied) != 1:
        raise ValueError(
            f"The curves need one varied setting; this sweep has {list(sweep.varied)}."
        )
    ((name, values),), ax = sweep.varied.items(), axes_or_new(ax, 680, 340)
    values = [tuple(value) if isinstance(value, list) else value for value in values]
    style_axes(ax, "Where each method breaks", name.replace("_", " "), "ARI, mean and 10–90% band")
    numeric = all(isinstance(value, Real) for value in values)
    place = {value: value if numeric else i for i, value in enumerate(values)}
    if not numeric:
        ax.set_xticks(range(len(values)), [shorten(str(v), 14) for v in values], parse_math=False)
    elif min(values) > 0 and max(values) >= 30 * min(values):
        place = {value: np.log(value) for value in values}
        ax.set_xticks(list(place.values()), [f"{value:g}" for value in values])

    scores: dict[str, dict[float, list[float]]] = {}
    for record in (run.record for run in sweep.runs):
        scores.setdefault(record["method"], {}).setdefault(place[record[name]], []).append(
            record["ari"]
        )
    breaks, lines, names = sweep.breaks if scores else {}, [], []
    trivial = trivial_methods(sweep.runs)
    for i, (method, at) in enumerate(scores.items()):
        x = sorted(at)
        look: dict[str, Any] = {"marker": MARKERS[i % len(MARKERS)], "ms": max(3, 7 - i)}
        lines += ax.plot(x, [np.mean(at[v]) for v in x], color=colour_of(i), **look)
        band = np.array([np.percentile(at[v], [10, 90]) for v in x])
        ax.fill_between(x, band[:, 0], band[:, 1], color=colour_of(i), alpha=0.18, lw=0)
        names.append(shorten(str(method)) + _GIVEN_ONE * (method in trivial))
    if breaks:
        points = [(place[at], np.mean(scores[method][place[at]])) for method, at in breaks.items()]
        lines += ax.plot(*np.array(points).T, "o", color=INK, mfc="none", ms=13)
        names.append("breaks")
    if turns := {at for at, _, _ in (sweep.turnovers if scores else [])}:
        rules = [ax.axvline(place[at], color=MUTED, ls=":", lw=1) for at in turns]
        lines.append(rules[0])
        names.append("ranking turns")
    ax.update_datalim([(x, 0) for x in place.values()])  # The axis keeps still while runs come in.
    ax.autoscale_view()
    ax.set_ylim(min(-0.06, ax.get_ylim()[0]), 1.06)
    if lines:
        add_legend(ax, lines, names, loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.7)
    return ax
