"""The partition grid: a page of the ensemble's members, each with its k."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.checks import check_integer
from eac_widgets._support.words import plural
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.geometry import paths, thin
from eac_widgets.plots.base.marks import Boxes, Strokes, Tiles
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import PALETTE, axes_or_new

_MOST_DRAWN = 30_000


def tiles_chart(
    view: Projection,
    labels: Ints,
    shape: tuple[int, int],
    title: str,
    captions: Sequence[str] = (),
    leaves: Ints | None = None,
) -> Chart:
    """``labels`` has a column for each tile, and ``shape`` is (rows, columns) of tiles.

    With ``leaves``, each point's position in tree order, the tiles show the selection.
    """
    n_rows, n_columns = shape
    shown = thin(len(view), _MOST_DRAWN // (n_rows * n_columns))
    xy, labels = view.xy[shown], labels[shown].T
    spans = np.ptp(xy, axis=0)
    tiles = Tiles(
        (xy - xy.min(axis=0) - spans / 2) / np.where(spans > 0, spans, 1),
        np.where(labels < 0, -1, labels.astype(np.intp) % len(PALETTE)),
        n_columns,
        float(spans[1] / spans[0]) if view.to_scale and spans.all() else 0.0,
        list(captions),
        leaves=None if leaves is None else leaves[shown],
    )
    x, y = np.arange(1, n_columns), np.arange(1, n_rows)
    rules = np.concatenate([paths((x, 0), (x, n_rows)), paths((0, y), (n_columns, y))])
    return Chart(
        title,
        f"{title}. {'; '.join(captions)}".replace("\n", ", "),
        Axis((0, n_columns), ticks=()),
        Axis((n_rows, 0), ticks=()),
        [Strokes(rules, colour="#e4e4e4", upright=True), tiles],
        frame="none",
    )


def partitions_chart(
    view: Projection,
    partitions: Ints,
    ks: Ints | None = None,
    first: int = 0,
    shape: tuple[int, int] = (2, 3),
    leaves: Ints | None = None,
    newest: bool = False,
) -> Chart:
    """As many partitions as fit, from ``first``. ``newest`` outlines the ensemble's last.

    ``ks`` has the k that each was asked for. One that has another number of pieces shows both.
    """
    page = partitions[:, first : first + shape[0] * shape[1]]
    pieces = [len(np.unique(column[column >= 0])) for column in page.T]
    last, total = first + len(pieces), partitions.shape[1]
    captions = [
        f"k = {k}" + f"\n{plural(count, 'piece')}" * (count != k)
        for k, count in zip(pieces if ks is None else ks[first:last].tolist(), pieces, strict=True)
    ]
    title = f"Partitions {first + 1}–{last}" if len(pieces) > 1 else f"Partition {last}"
    chart = tiles_chart(view, page, shape, f"{title} of {total}", captions, leaves)
    row, column = divmod(len(pieces) - 1, shape[1])
    outline = Boxes(paths((column + 0.01, row + 0.01), (column + 0.99, row + 0.99)), 1.3)
    return replace(chart, overlay=[outline] * (newest and last == total))


def partition_grid(
    X: Any,
    partitions: Any,
    *,
    page: int = 0,
    shape: tuple[int, int] = (3, 4),
    ax: Axes | None = None,
) -> Axes:
    """Draw some of an ensemble's partitions as small scatter plots, each with its k.

    Parameters
    ----------
    X : (n_samples, n_features) array, DataFrame or sparse matrix
        The points, drawn as in :func:`clusters`.
    partitions : (n_samples, n_partitions) int
        Such as ``EAC.partitions_``. A negative label means no cluster.
    page : int, default 0
        The page to draw, counted from 0. A page holds as many partitions as the grid.
    shape : (int, int), default (3, 4)
        The rows and columns of the grid.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> model = ew.EAC(random_state=0).fit(X)
    >>> ax = ew.plots.partition_grid(X, model.partitions_, page=1, shape=(2, 3))
    """
    view, partitions = project(X), np.asarray(partitions)
    if partitions.ndim != 2 or len(partitions) != len(view):
        raise ValueError(
            f"partitions must have a row for each of the {len(view)} points and a column for "
            f"each partition; got the shape {partitions.shape}."
        )
    per_page = shape[0] * shape[1]
    check_integer("page", page, 0, (partitions.shape[1] - 1) // per_page)
    chart = partitions_chart(view, partitions.astype(np.intp), None, page * per_page, shape)
    return draw(chart, axes_or_new(ax, 130 * shape[1], 130 * shape[0]))
