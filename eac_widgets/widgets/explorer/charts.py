"""The five charts of a scene, for the dashboard and for a saved page."""

from dataclasses import replace
from typing import Literal

import numpy as np

from eac_widgets._support.memo import Memo
from eac_widgets._support.words import shorten
from eac_widgets.plots.base.chart import ByK, Chart
from eac_widgets.plots.base.marks import Points
from eac_widgets.plots.method.heatmap import COARSE, heatmap_chart
from eac_widgets.plots.method.lifetime import AHEAD, cuts_ahead, lifetime_chart
from eac_widgets.plots.method.names import with_name_legend, with_name_ticks
from eac_widgets.plots.method.partitions import partitions_chart
from eac_widgets.plots.method.scatter import (
    MOST_DRAWN,
    by_value,
    following_the_cut,
    headlines,
    scatter_chart,
)
from eac_widgets.plots.method.tracks import by_annotation, with_tracks
from eac_widgets.plots.method.tree import heights_of, tree_chart, with_cut
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.explorer.scene import Scene

MOSAIC = ("partitions coassociation clusters", "dendrogram dendrogram lifetimes")
TILES = (2, 3)
PER_PAGE = TILES[0] * TILES[1]


def first_partition(settings: Settings, n_partitions: int) -> int:
    """The partition on the first tile."""
    last = n_partitions - 1
    if settings.enlarged is not None:
        return int(np.clip(settings.enlarged, 0, last))
    return int(np.clip(settings.page, 0, last // PER_PAGE) * PER_PAGE)


class MethodCharts:
    """A chart stays the same object while it is unchanged. A cut up to ``ahead`` changes none.

    ``cells`` is the most rows and columns of the heatmap.
    """

    def __init__(self, ahead: int = AHEAD, cells: int = COARSE) -> None:
        self._memo, self._ahead, self._cells = Memo(), ahead, cells

    def __call__(self, scene: Scene) -> dict[str, Chart]:
        result, memo = scene.result, self._memo
        tree, rule = result.tree, result.plan.k_rule
        ks = cuts_ahead(tree.n_leaves, result.n_clusters, self._ahead)
        heights = heights_of(result)
        at = None if result.plan.distance_threshold is None else result.cut
        heatmap = memo(
            "heatmap",
            tree,
            lambda: heatmap_chart(result.evidence.block, tree, _votes(scene), self._cells),
        )
        dendrogram = memo(
            "tree",
            (tree, heights, ks, at),
            lambda: with_cut(tree_chart(tree, heights), tree, heights, ks, at),
        )
        return {
            "partitions": self._partitions(scene),
            "coassociation": self._annotated(heatmap, scene, "top"),
            "clusters": self._clusters(scene, ks),
            "dendrogram": self._annotated(dendrogram, scene, "bottom"),
            "lifetimes": memo(
                "lifetimes", (tree, rule, ks), lambda: lifetime_chart(result.lifetimes, rule, ks)
            ),
        }

    def _annotated(self, chart: Chart, scene: Scene, side: Literal["top", "bottom"]) -> Chart:
        """A chart in tree order, with the tracks and the clusters' names."""
        result, order = scene.result, scene.result.tree.order

        def annotated() -> Chart:
            tracked = with_tracks(chart, scene.tracks, result.leaf_rows[order], side)
            return with_name_ticks(tracked, scene.names, result.cut.labels[order])

        inputs = chart, scene.tracks, scene.names and (result, scene.names)
        return self._memo(side, inputs, annotated)

    def _partitions(self, scene: Scene) -> Chart:
        settings, result = scene.settings, scene.result
        first = first_partition(settings, result.plan.n_partitions)
        shape, newest = TILES if settings.enlarged is None else (1, 1), settings.step is not None
        return self._memo(
            "partitions",
            (scene.points, result.tree, first, shape, newest),
            lambda: partitions_chart(
                scene.leaf_points(),
                result.partitions,
                result.partition_ks,
                first,
                shape,
                result.tree.starts[: result.tree.n_leaves],
                newest,
            ),
        )

    def _clusters(self, scene: Scene, ks: tuple[int, ...]) -> Chart:
        settings, result, data = scene.settings, scene.result, scene.data
        tree, focus, leaf_of_row = result.tree, settings.focus, result.leaf_of_row
        thinned = len(scene.points) > MOST_DRAWN

        def scores() -> ByK:
            scored = (result.n_clusters,) if thinned else ks  # Many rows take long to score.
            return headlines(tree, scored, data.truth, leaf_of_row)

        def scatter(title: str | ByK, styles: np.ndarray = result.labels) -> Chart:
            return scatter_chart(scene.points, styles, title, RowNames(data), settings.selection)

        def chart() -> Chart:
            if focus is not None:
                if not 0 <= focus < len(leaf_of_row):
                    raise ValueError(f"The focus is row {focus}, of {len(leaf_of_row)} rows.")
                values = result.evidence.block(leaf_of_row[[focus]])[0][leaf_of_row]
                plain = scatter(f"Who lands with row {data.row_label(focus)}")
                ring = Points(scene.points.xy[[focus]], 12, "ring")
                return replace(by_value(plain, values, "co-association"), overlay=[ring])
            if settings.colour_by == "confidence":
                return by_value(scatter(scores()), result.confidence, "confidence")
            if settings.colour_by == "class" and data.truth is not None and scene.has_classes:
                return scatter("The true classes", data.truth)
            if scene.colouring:
                title = f"Coloured by {shorten(scene.colouring.name, 24)}"
                return by_annotation(scatter(title), scene.colouring)
            clusters = following_the_cut(scatter(scores()), tree.starts[leaf_of_row])
            return with_name_legend(clusters, scene.names, scene.styles)

        cut = result if settings.colour_by == "confidence" or thinned or scene.names else ks
        kept = thinned and settings.selection.tobytes()
        inputs = (
            scene.points,
            tree,
            cut,
            kept,
            focus,
            settings.colour_by,
            scene.colouring,
            scene.names,
        )
        return self._memo("clusters", inputs, chart)


def _votes(scene: Scene) -> int | None:
    """The number of partitions, if each of them has one whole vote on every pair."""
    result = scene.result
    weighted = result.plan.weighting or result.ensemble.weights is not None
    return None if weighted or result.partitions.min() < 0 else result.partitions.shape[1]
