"""From the explorer's settings to a scene. Only the stages that a change touches are run again."""

from dataclasses import replace

from eac_widgets._support.arrays import Ints
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress
from eac_widgets.analysis.embedding import embed
from eac_widgets.core.options import Options
from eac_widgets.core.pipeline import Pipeline
from eac_widgets.core.result import Result
from eac_widgets.data.value import Data
from eac_widgets.plots.base.cuts import Cuts, cuts_of
from eac_widgets.plots.base.projection import Projection
from eac_widgets.recipes.planning import pipeline_for_data, pipeline_for_partitions
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.data_source.source import DataSource
from eac_widgets.widgets.explorer.scene import Scene, on_own_rows


class SceneMaker:
    def __init__(self, like: Scene | None = None) -> None:
        """Clusters take their colours from those of ``like``."""
        self._memo = Memo()
        # The last labels and their styles, during a replay and outside one. A replay thus ends in
        # the colours that it began with.
        self._styled: dict[bool, tuple[Ints, Ints]] = {}
        if like:
            self._styled[False] = like.result.cut.labels, like.styles

    def scene(self, source: DataSource, settings: Settings, progress: Progress) -> Scene:
        data, memo, options = source.load(settings), self._memo, Options.of(settings)
        if replaying := settings.step is not None:
            options = replace(options, n_partitions=min(settings.step, settings.n_partitions))
        stages = memo("stages", data, lambda: _pipeline(data))
        result = memo("result", (stages, options), lambda: stages.run(options, progress))

        def colour() -> Cuts:
            before = self._styled.get(replaying) or self._styled.get(not replaying)
            cuts = cuts_of(result.tree, result.cut.labels, before)
            return RowNames(data).on_leaves(cuts, result.leaf_rows)

        cuts = memo("cuts", result.tree, colour)
        styles = memo("styles", result, lambda: cuts.cluster_styles(result.cut.labels))
        self._styled[replaying] = result.cut.labels, styles
        if data.X is None:
            points = memo("embedding", result.evidence, lambda: _embedded(result))
        else:
            points = source.project(data, settings)
        return Scene(on_own_rows(settings, data), data, options, result, points, styles, cuts)


def _embedded(result: Result) -> Projection:
    xy = embed(result.evidence)[result.leaf_of_row]
    return Projection(xy, "co-association, axis 1", "axis 2")


def _pipeline(data: Data) -> Pipeline:
    return pipeline_for_partitions(data.given) if data.given else pipeline_for_data(data.X)
