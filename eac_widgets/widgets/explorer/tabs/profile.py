"""Which features set each cluster apart, as a picture and in the features' own units."""

from collections.abc import Iterator
from functools import partial
from html import escape

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural, shorten
from eac_widgets.analysis.profiles import Profiles, profile_clusters
from eac_widgets.data.frames import as_numbers, named_columns
from eac_widgets.plots.base.style import colour_of
from eac_widgets.plots.profile import profile_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.scene import Scene

_MOST_DESCRIBED = 30
_STANDS_OUT = 0.5
"""Standard deviations from the mean: Cohen's medium effect."""


class ProfileTab(Tab):
    label = "Profile"
    tooltip = "Which features set each cluster apart"

    def build(self) -> None:
        self._canvas = Canvas("profile", profile_chart)
        self._words = controls.text_area()
        mosaic = ["profile profile profile words words"]
        self.board = Board(mosaic, [self._canvas], extras={"words": self._words})

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        show_words = partial(setattr, self._words, "value")
        possible = scene.data.X is not None and scene.result.n_clusters > 1
        show_canvas = partial(self.board.hide, *["profile"] * (not possible))
        if not possible:
            lack = "the data as well as the partitions" if scene.data.X is None else "two clusters"
            why = controls.paragraphs(f"A profile needs {lack}.")
            yield together(show_canvas, partial(show_words, why))
            return
        progress("Profiling the clusters", 0.0)
        profiles, styles = self.memo("profiles", scene.result, lambda: _profiles(scene))
        words = partial(show_words, _describe(profiles, styles))
        yield together(show_canvas, self._canvas.paint(profiles, styles), words)


def _profiles(scene: Scene) -> tuple[Profiles, Ints]:
    data, X = scene.data, scene.data.X
    if data.choices:  # As measured: neither scaled nor imputed.
        columns = named_columns(data.frame(), data.feature_names).values()
        X = np.transpose([as_numbers(c) for c in columns])[data.table_rows(slice(None))]
    profiles = profile_clusters(X, scene.result.labels, data.feature_names)
    return profiles, scene.styles[list(map(int, profiles.clusters))]


def _describe(profiles: Profiles, styles: Ints) -> str:
    parts = []
    for i in np.argsort(-profiles.sizes, kind="stable")[:_MOST_DESCRIBED]:
        contrasts = profiles.contrasts[i]
        # The mean of a centred feature is 0 but for rounding.
        overall = np.where(
            abs(profiles.overall) < 1e-9 * abs(profiles.means[i]), 0, profiles.overall
        )
        traits = [
            f"{'high' if contrasts[j] > 0 else 'low'} {escape(shorten(profiles.features[j]))}: "
            f"{_rounded(profiles.means[i, j])} against {_rounded(overall[j])}"
            for j in np.argsort(-np.abs(contrasts), kind="stable")[:3]
            if abs(contrasts[j]) >= _STANDS_OUT
        ]
        lines = (f'<span class="eac-trait">{trait}</span>' for trait in traits)
        parts.append(
            f'<p><span class="eac-swatch" style="color: {colour_of(styles[i])}">■</span> '
            f"<b>Cluster {profiles.clusters[i]}</b>, {plural(profiles.sizes[i], 'row')}<br>"
            f"{''.join(lines) or 'No mean stands out.'}</p>"
        )
    which = "Each cluster's" if len(parts) == len(styles) else "The largest clusters'"
    return controls.paragraphs(f"{which} means, against those of all rows.") + "".join(parts)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"
