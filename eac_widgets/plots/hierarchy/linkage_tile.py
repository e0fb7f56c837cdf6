"""One linkage's clusters, small, to stand beside the others'."""

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Ints
from eac_widgets._support.scores import ari
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import ALERT, INK, PLAIN, two_places
from eac_widgets.plots.method.scatter import ScatterPanel

_MOST_SIZES = 5


class LinkageTilePanel(ScatterPanel):
    margins = (6, 22, 6, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set_visible(False)
        self._score = self.add_caption("right")
        self._sizes = self.add_live(
            ax.annotate("", (0, 0), (0, -4), "axes fraction", "offset points", va="top", **PLAIN)
        )

    def update(  # type: ignore[override]
        self,
        view: Projection,
        name: str,
        labels: Ints | None,
        styles: Ints | None,
        truth: Ints | None,
        chosen: bool,
    ) -> None:
        """Without ``labels``, the linkage does not go with the metric."""
        super().update(view, np.full(len(view), -1) if labels is None else labels, styles, name)
        score, note = "", "needs Euclidean distance"
        if labels is not None:
            sizes = [f"{size:,}" for size in sorted(np.bincount(labels), reverse=True)]
            note = "sizes " + " · ".join(sizes[:_MOST_SIZES]) + " …" * (len(sizes) > _MOST_SIZES)
            if truth is not None and truth.max() >= 0:
                score = f"ARI {two_places(ari(truth, labels))}"
        self._title.set_color(ALERT if chosen else INK)
        self._score.set_text(score)
        self._sizes.set_text(note)
        self.description = ". ".join(filter(None, [name, score, note]))

    def show_scale(self, name: str | None) -> None:
        """A tile has no colour bar to make room for."""

    def show_left_margin(self, pixels: int) -> None:
        """Nor has it ticks."""
