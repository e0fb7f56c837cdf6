"""Which features set each cluster apart, as a picture and in the features' own units."""

from collections.abc import Iterator
from functools import partial
from html import escape

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets._support.progress import Progress
from eac_widgets._support.words import plural, shorten
from eac_widgets.analysis.profiles import Profiles, profile_clusters
from eac_widgets.plots.base.style import colour_of
from eac_widgets.plots.profile import profile_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer.scene import Scene

_MOST_DESCRIBED = 30
_MOST_WITHOUT_MARKERS = 20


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
        measured = scene.data.X is not None and not scene.data.is_distances
        possible = measured and scene.result.n_clusters > 1
        show_canvas = partial(self.board.hide, *["profile"] * (not possible))
        if not possible:
            lack = "measurements of the rows" if not measured else "two clusters"
            why = controls.paragraphs(f"A profile needs {lack}.")
            yield together(show_canvas, partial(show_words, why))
            return
        progress("Profiling the clusters", 0.0)
        profiles, styles = self.memo("profiles", scene.result, lambda: _profiles(scene))
        words = partial(show_words, _describe(profiles, styles))
        yield together(show_canvas, self._canvas.paint(profiles, styles), words)


def _profiles(scene: Scene) -> tuple[Profiles, Ints]:
    data = scene.data
    profiles = profile_clusters(data.measured(), scene.result.labels, data.feature_names)
    return profiles, scene.styles[list(map(int, profiles.clusters))]


def _describe(profiles: Profiles, styles: Ints) -> str:
    parts, markers = [], profiles.markers()
    for i in np.argsort(-profiles.sizes, kind="stable")[:_MOST_DESCRIBED]:
        traits = profiles.describe(i)
        if profiles.n_numbers > _MOST_WITHOUT_MARKERS:
            own = markers["feature"][markers["cluster"] == profiles.clusters[i]]
            traits.append(f"markers: {', '.join(map(shorten, own)) or 'none'}")
        lines = (f'<span class="eac-trait">{escape(trait)}</span>' for trait in traits)
        parts.append(
            f'<p><span class="eac-swatch" style="color: {colour_of(styles[i])}">■</span> '
            f"<b>Cluster {profiles.clusters[i]}</b>, {plural(profiles.sizes[i], 'row')}<br>"
            f"{''.join(lines) or 'No mean stands out.'}</p>"
        )
    which = "Each cluster's" if len(parts) == len(styles) else "The largest clusters'"
    return controls.paragraphs(f"{which} means, against those of all rows.") + "".join(parts)
