"""The confusion matrix of clusters against true classes, with the size of each cluster."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.analysis import confusion as analysis
from eac_widgets.plots.base.cells import LETTER_PIXELS, Cells
from eac_widgets.plots.base.panel import DOTS, Panel, Series, coloured_and_marked
from eac_widgets.plots.base.style import INK, MUTED, SHADES, axes_or_new

_MOST_SHOWN = 12


class ConfusionPanel(Panel):
    """Column i spans x = i to i + 1. The rows share y = 0 to 1, so a new k keeps the backdrop."""

    margins = (22, 34, 4, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self._cells = Cells(self)
        self._marks = Series(self, coloured_and_marked, markersize=7, **DOTS)
        self._title = self.add_caption("left", fontweight="bold")

    def update(
        self,
        labels: Any,
        true_labels: Any,
        class_names: tuple[str, ...] = (),
        styles: Ints | None = None,
    ) -> None:
        """With ``styles``, each cluster is marked as in the other panels."""
        found = analysis.confusion(labels, true_labels, class_names)
        counts, row_names = _lumped(found.counts, found.cluster_names)
        by_class, column_names = _lumped(counts.T, found.class_names)
        counts, (width, height) = by_class.T, by_class.shape
        names = [shorten(name, 10) for name in row_names]
        sizes, room = counts.sum(axis=1), self._cells.room()
        name_room = LETTER_PIXELS * max(2, *map(len, names))
        left = 6 + name_room + 12 * (styles is not None)
        right = 10 + LETTER_PIXELS * max(4, len(str(sizes.sum())))
        pixel = width / max(room[0] - left - right, width)
        self.set_backdrop(ylabel="cluster", xlabel="true class (shade: share of the cluster)")
        self.set_backdrop(columns=(column_names, pixel, width + right * pixel / 2))
        self.set_backdrop(xlim=(-left * pixel, width + right * pixel), ylim=(1, 0))

        shares = counts / sizes[:, None]
        matched = found.matches[:height, None] == np.arange(width)
        matched[-1] &= height == len(found.counts)
        matched[:, -1] &= width == len(found.class_names)
        middles = (np.arange(height) + 0.5) / height
        beside = [
            (x * pixel + start, y, text)
            for start, x, texts in ((0, -3 - name_room / 2, names), (width, right / 2, sizes))
            for y, text in zip(middles, texts, strict=True)
        ]
        inks = np.where(shares > 0.7, "white", np.where(counts > 0, INK, MUTED))
        self._cells.set(counts.astype(str), SHADES(0.7 * shares), matched, beside, inks)
        clusters = found.clusters[: height - (height < len(found.counts))]
        marked = np.flatnonzero((clusters >= 0) & (styles is not None))
        places = np.column_stack([np.full(len(marked), (6 - left) * pixel), middles[marked]])
        self._marks.set(places, marked if styles is None else styles[clusters[marked]])

        title = f"{found.accuracy:.1%} in the matched cells (boxed)"
        self._title.set_text("No point has a class" if np.isnan(found.accuracy) else title)
        held = (f"{name} holds {row.tolist()}" for name, row in zip(row_names, counts, strict=True))
        self.description = (
            f"Confusion matrix. {self._title.get_text()}. Of the classes "
            f"{', '.join(column_names)}, cluster {'; cluster '.join(held)}."
        )

    def show_columns(self, columns: tuple[tuple[str, ...], float, float]) -> None:
        names, pixel, size_at = columns
        letters = max(2, round(1 / (pixel * LETTER_PIXELS)))
        ticks = [shorten(name, letters) for name in names]
        self.ax.set_xticks(
            [*np.arange(len(names)) + 0.5, size_at], [*ticks, "size"], parse_math=False
        )
        self.backdrop.pop("xlim", None)  # Ticks widen the limits.


def _lumped(counts: Ints, names: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """The first rows, and one for the sum of those that there is no room for."""
    if len(counts) <= _MOST_SHOWN:
        return counts, names
    kept = _MOST_SHOWN - 1
    lumped = np.vstack([counts[:kept], counts[kept:].sum(axis=0)])
    return lumped, (*names[:kept], f"+{len(names) - kept}")


def confusion(
    labels: Any,
    true_labels: Any,
    class_names: tuple[str, ...] = (),
    styles: Ints | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """How many points of each true class each cluster holds, and the cluster's size.

    Clusters are matched one to one to classes. The arguments are those of ``ew.confusion``.
    """
    panel = ConfusionPanel(axes_or_new(ax))
    panel.update(labels, true_labels, class_names, styles)
    return panel.ax
