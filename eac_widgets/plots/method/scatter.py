"""The points, coloured by cluster or by a value from 0 to 1."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.intake import intake
from eac_widgets._support.scores import ari, encode_classes, nmi
from eac_widgets._support.words import plural
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.chart import Axis, ByK, Chart, ColourBar, Words
from eac_widgets.plots.base.cuts import cluster_keys
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.geometry import thin
from eac_widgets.plots.base.marks import Points
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import (
    FAINT,
    axes_or_new,
    cluster_styles,
    colours_of,
    two_places,
)

Naming = Callable[[Ints], list[str]]
"""Gives the names of some rows."""
MOST_DRAWN = 12_000
_LEVELS = 10
_VALUE_SHADES = colours_of(colormaps["plasma"](np.linspace(0.88, 0, _LEVELS)))


def headline(labels: Ints, truth: Ints | None) -> str:
    """Such as "2 clusters · ARI 0.98 · NMI 0.95"."""
    parts = [plural(int(labels.max()) + 1, "cluster")]
    if truth is not None and truth.max() >= 0:
        parts += [f"ARI {two_places(ari(truth, labels))}", f"NMI {two_places(nmi(truth, labels))}"]
    return " · ".join(parts)


def headlines(tree: Tree, ks: Iterable[int], truth: Ints | None, leaf_of_row: Any) -> ByK:
    """The ``headline`` of each of these cuts."""
    return ByK({k: headline(tree.labels(k)[leaf_of_row], truth) for k in ks}, "{k} clusters")


def styled(labels: Ints, styles: Ints) -> Ints:
    """Each row's style, and -1 for a row without a cluster."""
    return np.append(styles, -1)[np.maximum(labels, -1)]


def scatter_chart(
    view: Projection,
    styles: Ints,
    title: Words,
    names: Naming | None = None,
    kept: Ints | None = None,
) -> Chart:
    """Each row in its style, or grey if that is negative. Thinning spares the rows ``kept``."""
    shown = _sample(styles, kept)
    points = Points(
        view.xy[shown],
        float(np.clip(44 / len(view) ** 0.35, 2, 9)),
        styles=styles[shown],
        colour=FAINT,
        rows=shown,
        names=names(shown) if names else None,
    )
    opening = f"Scatter plot of {plural(len(view), 'point')}. "
    x, y = map(Axis, _limits(view), (view.xlabel, view.ylabel))
    return Chart(
        title,
        title.within(opening) if isinstance(title, ByK) else opening + title,
        x,
        y,
        [points],
        aspect="equal" if view.to_scale else "free",
    )


def following_the_cut(chart: Chart, leaves: Ints) -> Chart:
    """A scatter chart coloured by cluster. ``leaves`` has each row's position in tree order."""
    return recoloured(chart, {"leaves": leaves}, styles=None, by_cluster=True)


def by_value(chart: Chart, values: Floats, name: str) -> Chart:
    """A scatter chart coloured by each row's value, from 0 to 1."""
    levels = (np.nan_to_num(values) * _LEVELS).clip(0, _LEVELS - 1).astype(np.intp)
    bar = ColourBar(name, _VALUE_SHADES, [(0, "0"), (0.5, "0.5"), (1, "1")])
    chart = recoloured(chart, {"styles": levels}, palette=_VALUE_SHADES)
    return replace(chart, colour_bar=bar, legend=())


def recoloured(chart: Chart, per_row: dict[str, Any], **look: Any) -> Chart:
    """A scatter chart with other fields of its points. Those ``per_row`` are for all rows."""
    (points,) = chart.marks
    assert isinstance(points, Points)
    look |= {name: values[points.rows] for name, values in per_row.items()}
    return replace(chart, marks=[replace(points, **look)])


def _limits(view: Projection) -> list[tuple[float, float]]:
    """In coarse steps, so that the axes keep still while the points move."""
    low, high = (np.array([end(view.xy[:, 0]), end(view.xy[:, 1])]) for end in (np.min, np.max))
    spans = np.where(high > low, high - low, np.maximum(1, 1e-6 * np.abs(high))) * 1.12
    if view.to_scale:
        spans = np.maximum(spans, spans.max() / 8)
    spans = 1.15 ** np.ceil(np.log(spans) / np.log(1.15))
    middle = np.round((low + high) / 2 / (spans / 16)) * spans / 16
    return list(zip((middle - spans / 2).tolist(), (middle + spans / 2).tolist(), strict=True))


def _sample(styles: Ints, kept: Ints | None) -> Ints:
    """No more rows than can be told apart, but all those of the small clusters."""
    n = len(styles)
    if n <= MOST_DRAWN:
        return np.arange(n)
    rare = np.flatnonzero(np.bincount(styles + 1)[styles + 1] < n / 500)
    parts = [np.arange(n), rare, rare[:0] if kept is None else kept]
    return np.unique(np.concatenate([part[thin(len(part), MOST_DRAWN)] for part in parts]))


def clusters(X: Any, labels: Any, true_labels: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw the points, coloured by cluster.

    Of more than 12,000 points a sample is drawn, which spares the small clusters.

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        More than two features are shown by their first two principal components.
    labels : (n_samples,) array
        The clusters, as numbers or strings. Points with -1 or NaN are grey.
    true_labels : (n_samples,) array, optional
        The true classes. With them, the title gives the ARI and the NMI.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.clusters(X, ew.cut(ew.agnes(X), 3), y)
    >>> ax.get_title("left")
    '3 clusters · ARI 1.00 · NMI 1.00'
    """
    labels = intake(labels, "labels", beside=X)
    true_labels = intake(intake(true_labels, "true labels", beside=X), "true labels", beside=labels)
    view = project(intake(X))
    codes, names = encode_classes(labels, len(view), "labels")
    truth = None if true_labels is None else encode_classes(true_labels, len(view))[0]
    styles = cluster_styles(codes[codes >= 0])
    chart = scatter_chart(view, styled(codes, styles), headline(codes, truth))
    return draw(replace(chart, legend=cluster_keys(names, styles)), axes_or_new(ax))
