"""From the explorer's settings to a scene. Only the stages that a change touches are run again."""

from dataclasses import replace

from eac_widgets._support.arrays import Ints
from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress
from eac_widgets.analysis.embedding import embed
from eac_widgets.analysis.reruns import UNCUT, Reruns, Trees
from eac_widgets.core.options import Options
from eac_widgets.core.pipeline import Pipeline
from eac_widgets.core.result import Result
from eac_widgets.data.annotations import Annotation
from eac_widgets.data.value import Data
from eac_widgets.plots.base.cuts import Cuts, cuts_of
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.method.tracks import Colouring, colourings
from eac_widgets.recipes.planning import pipeline_for_data, pipeline_for_partitions
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.data_source.source import DataSource
from eac_widgets.widgets.explorer.naming import Names, Naming
from eac_widgets.widgets.explorer.scene import OWN_COLOURS, Scene, on_own_rows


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
        metric = data.metric(settings.metric)
        stages = memo("stages", (data, metric), lambda: _pipeline(data, metric))
        result = memo("result", (stages, options), lambda: stages.run(options, progress))
        trees: Trees = memo("trees", (stages, replace(options, **UNCUT)), dict)
        reruns = memo("reruns", result, lambda: Reruns(result, options, stages, trees))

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
        names = memo(
            "names", (result, settings._naming), lambda: names_in(result, data, settings._naming)
        )
        annotations, column = source.annotations(data, settings), settings.colour_by
        tracks = memo("tracks", annotations, lambda: colourings(annotations.values()))
        colouring = memo(
            "colouring",
            (data, annotations, column),
            lambda: _colouring(column, data, annotations, tracks),
        )
        own = on_own_rows(settings, data)
        return Scene(
            own, data, options, result, reruns, points, styles, cuts, names, tracks, colouring
        )


def names_in(result: Result, data: Data, naming: Naming | None) -> Names:
    return naming.of(data.on_table(result.labels, -1)) if naming else {}


def _colouring(
    column: str, data: Data, annotations: dict[str, Annotation], tracks: list[Colouring]
) -> Colouring | None:
    """A column that is a track keeps its colours."""
    if column in OWN_COLOURS:
        return None
    if not (found := annotations.get(column) or data.annotations([column]).get(column)):
        raise ValueError(f"colour_by takes {', '.join(OWN_COLOURS)} or a column; got {column!r}.")
    return next((track for track in tracks if track.name == column), None) or colourings([found])[0]


def _embedded(result: Result) -> Projection:
    xy = embed(result.evidence)[result.leaf_of_row]
    return Projection(xy, "co-association, axis 1", "axis 2")


def _pipeline(data: Data, metric: str) -> Pipeline:
    return pipeline_for_partitions(data.given) if data.given else pipeline_for_data(data.X, metric)
