"""Which features set each cluster apart, as a picture and in the features' own units."""

from collections.abc import Iterator
from functools import partial

import ipywidgets

from eac_widgets._support.progress import Progress
from eac_widgets.plots.profile import profile_chart
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.worker import Update, together
from eac_widgets.widgets.explorer import report
from eac_widgets.widgets.explorer.scene import Scene

_MOST_LISTED = 200


class ProfileTab(Tab):
    label = "Profile"
    tooltip = "Which features set each cluster apart, and the clusters' names"

    def build(self) -> None:
        self._canvas, self._words = Canvas("profile", profile_chart), controls.text_area()
        self._cluster = ipywidgets.Dropdown(options=[0], description="Cluster")
        self._name = controls.Binding(
            self.dashboard,
            "cluster_names",
            ipywidgets.Text(description="Name", continuous_update=False, placeholder="type, Enter"),
            lambda names: names.get(self._cluster.value, ""),
            lambda name: self.dashboard.cluster_names | {self._cluster.value: name},
        )
        self._cluster.observe(lambda _: self._name.show(), "value")
        naming = controls.row(self._cluster.add_class("eac-short"), self._name)
        beside = ipywidgets.VBox([naming.add_class("eac-naming"), self._words])
        mosaic = ["profile profile profile words words"]
        self.board = Board(mosaic, [self._canvas], extras={"words": beside})

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        if lack := report.lack_of_profiles(scene):
            yield partial(self._show, scene, controls.paragraphs(lack), "profile")
            return
        progress("Profiling the clusters", 0.0)
        profiles = self.memo("profiles", scene.result, lambda: report.profiles_of(scene))
        drawn = self.memo(
            "named",
            (profiles, scene.names),
            lambda: (
                report.named(profiles, scene),
                scene.styles[list(map(int, profiles.clusters))],
            ),
        )
        show = partial(self._show, scene, report.describe(profiles, scene))
        yield together(show, self._canvas.paint(*drawn))

    def _show(self, scene: Scene, words: str, *hidden: str) -> None:
        self.board.hide(*hidden)
        self._words.value = words
        clusters = tuple(range(min(scene.result.n_clusters, _MOST_LISTED)))
        if clusters != self._cluster.options:
            self._cluster.options = clusters
