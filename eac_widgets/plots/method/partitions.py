"""The partition grid: a page of the ensemble's members, each with its k."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import check_integer
from eac_widgets.plots.base.panel import DOTS, Panel, Series, coloured, strokes, thin
from eac_widgets.plots.base.projection import Projection, project
from eac_widgets.plots.base.style import FAINT, INK, PALETTE, PLAIN, axes_or_new

_MOST_DRAWN = 9000
_CAPTION = 0.18
"""The share of a tile's height above its points, when there are two rows of tiles."""


class TilesPanel(Panel):
    """Small scatter plots of the same points. Tile (row, column) is the unit square there."""

    margins = (4, 2, 4, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.set_axis_off()
        self._rules = self.add_line(color="#e4e4e4", linewidth=0.75, zorder=0)
        self._others = self.add_line(color=FAINT, zorder=1, **DOTS)
        self._points = Series(self, coloured, **DOTS)
        self._outline = self.add_line(color=INK, linewidth=1, clip_on=False)
        self._captions: list[Text] = []

    def update(
        self,
        view: Projection,
        labels: Ints,
        shape: tuple[int, int],
        title: str,
        captions: tuple[str, ...] = (),
        selection: Ints | None = None,
        outlined: int | None = None,
    ) -> None:
        """``labels`` has a column for each tile, and ``shape`` is (rows, columns) of tiles."""
        n_rows, n_columns = shape
        self.set_backdrop(title=title, xlim=(0, n_columns), ylim=(n_rows, 0))
        self.set_backdrop(captions=(n_columns, captions))
        x, y = np.arange(1, n_columns), np.arange(1, n_rows)
        rules = [strokes((x, 0), (x, n_rows)), strokes((0, y), (n_columns, y))]
        self._rules.set_data(np.concatenate(rules).reshape(-1, 2).T)
        shown = thin(len(view), max(600, _MOST_DRAWN // (n_rows * n_columns)))
        lit = np.ones(len(shown), bool)
        if selection is not None and len(selection):
            chosen = selection[thin(len(selection), len(shown))]
            shown, lit = np.append(shown, chosen), np.arange(len(shown) + len(chosen)) >= len(shown)

        top = _CAPTION * n_rows / 2 if captions else 0.03
        pixels = np.divide(self.ax.bbox.size, (n_columns, n_rows))
        xy = _fitted(view, shown, np.array([0.88, 0.95 - top]), pixels) + np.array(
            [0.5, (1 + top) / 2]
        )
        tiles = np.arange(labels.shape[1])
        xy = xy[:, None] + np.column_stack([tiles % n_columns, tiles // n_columns])
        labels = labels[shown]
        lit = lit[:, None] & (labels >= 0)
        side = pixels.min() * 72 / self.ax.figure.dpi
        size = float(np.clip(0.62 * side / len(shown) ** 0.5, 1.3, 3.6))
        self._others.set_data(xy[~lit].T)
        self._others.set_markersize(size)
        self._points.set(xy[lit], labels[lit] % len(PALETTE), markersize=size)

        row, column = divmod(outlined or 0, n_columns)
        square = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]]) + np.array([[column], [row]])
        self._outline.set_data(square[:, : 0 if outlined is None else 5])
        self.description = f"{title}. {'; '.join(captions)}"

    def show_captions(self, layout: tuple[int, tuple[str, ...]]) -> None:
        n_columns, captions = layout
        for text in self._captions:
            text.remove()
        self._captions = [
            self.ax.text(
                i % n_columns + 0.5, i // n_columns + 0.03, caption, ha="center", va="top", **PLAIN
            )
            for i, caption in enumerate(captions)
        ]


def _fitted(view: Projection, rows: Ints, room: Floats, pixels: Floats) -> Floats:
    """The rows' points, centred on 0 and filling ``room`` of a tile whose y runs down."""
    xy = view.xy[rows]
    low, spans = xy.min(axis=0), np.ptp(xy, axis=0)
    scale = room * pixels / np.where(spans > 0, spans, 1)
    fitted: Floats = (xy - low - spans / 2) * (scale.min() if view.to_scale else scale) / pixels
    fitted[:, 1] *= -1
    return fitted


class PartitionsPanel(TilesPanel):
    def update(  # type: ignore[override]
        self,
        view: Projection,
        partitions: Ints,
        first: int = 0,
        shape: tuple[int, int] = (2, 3),
        selection: Ints | None = None,
        newest: bool = False,
    ) -> None:
        """Show as many partitions as fit, from ``first``. ``newest`` outlines the last one."""
        page = partitions[:, first : first + shape[0] * shape[1]]
        ks = [len(np.unique(column[column >= 0])) for column in page.T]
        last, total = first + len(ks), partitions.shape[1]
        title = f"Partitions {first + 1}–{last}" if len(ks) > 1 else f"Partition {last}"
        captions = tuple(f"k = {k}" for k in ks)
        outlined = len(ks) - 1 if newest and last == total else None
        super().update(view, page, shape, f"{title} of {total}", captions, selection, outlined)


def partition_grid(
    X: Any,
    partitions: Any,
    *,
    page: int = 0,
    shape: tuple[int, int] = (3, 4),
    ax: Axes | None = None,
) -> Axes:
    """One page of ``partitions``, an (n_samples, n_partitions) array of integer labels."""
    view, partitions = project(X), np.asarray(partitions)
    if partitions.ndim != 2 or len(partitions) != len(view):
        raise ValueError(
            f"partitions must have a row for each of the {len(view)} points and a column for "
            f"each partition; got the shape {partitions.shape}."
        )
    per_page = shape[0] * shape[1]
    check_integer("page", page, 0, (partitions.shape[1] - 1) // per_page)
    panel = PartitionsPanel(axes_or_new(ax, 130 * shape[1], 130 * shape[0]))
    panel.update(view, partitions.astype(np.intp), page * per_page, shape)
    return panel.ax
