"""``HierarchyExplorer``: AGNES and DIANA, one step at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from scipy.spatial.distance import squareform

from eac_widgets._kernels.linkage.divisive import SPLINTER_RULES
from eac_widgets._support.checks import MAX_LEAVES, check_choice
from eac_widgets._support.progress import Progress
from eac_widgets.core.cut import cut_tree
from eac_widgets.core.lifetime import lifetimes, longest_lived
from eac_widgets.data.export import label_table
from eac_widgets.data.value import Data
from eac_widgets.hierarchy.algorithms import CLUSTER_DISTANCES, check_linkage
from eac_widgets.hierarchy.coefficients import agglomerative_coefficient, tree_correlation
from eac_widgets.hierarchy.merge_steps import Merges
from eac_widgets.hierarchy.metrics import METRICS, dissimilarity
from eac_widgets.hierarchy.split_steps import Splits
from eac_widgets.hierarchy.steps import Steps
from eac_widgets.plots.base.cuts import inherited
from eac_widgets.plots.hierarchy.step_tree import branch_styles
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.row_names import RowNames
from eac_widgets.widgets.base.traits import Settings, Whole, setting
from eac_widgets.widgets.dashboard import Dashboard
from eac_widgets.widgets.data_source.tab import DataTab
from eac_widgets.widgets.export.offers import Export, linkage_export, table_export
from eac_widgets.widgets.export.script import ScriptWriter
from eac_widgets.widgets.export.tab import ExportTab
from eac_widgets.widgets.hierarchy.method import HierarchyControls
from eac_widgets.widgets.hierarchy.scene import HierarchyResult, HierarchyScene
from eac_widgets.widgets.hierarchy.tabs import ClustersTab, LinkagesTab, StepsTab


class HierarchyExplorer(Dashboard):
    """The dashboard for hierarchical clustering, which shows AGNES and DIANA one step at a time.

    Each setting is a keyword here and an attribute afterwards. The methods ``set``, ``load``,
    ``draw``, ``wait``, ``save_figure``, ``to_code`` and ``close`` are as on :class:`Explorer`.

    Parameters
    ----------
    data : str, Path, array, DataFrame, sparse matrix or AnnData, default "blobs"
        As in :class:`Explorer`, with 2 to 20,000 rows. With ``metric="precomputed"``, the
        distances as in :func:`agnes`.
    true_labels : (n_samples,) array or str, optional
        The true classes of your own data, or the name of their column.
    **settings
        Any of the settings below, and ``tabs`` and ``synchronous`` as in :class:`Explorer`.

    Method settings
    ---------------
    algorithm : {"agnes", "diana"}, default "agnes"
        Merge from the points up, or split from the whole data down.
    linkage : str, default "average"
        As in :func:`agnes`.
    splinter : {"average", "nearest"}, default "average"
        As in :func:`diana`.
    metric : str or callable, default "euclidean"
        As in :func:`agnes`.
    n_clusters : int, optional
        By default the number of true classes, or without them the k of the longest lifetime. Other
        data clears it.

    Data settings
    -------------
    dataset, n_samples, noise, outliers, data_seed : optional
        A built-in set, as in :class:`Explorer`.
    factor, gap, turns, separation, n_blobs, spread, stretch, bridge_share, n_features : optional
        The shapes' own options, as in :func:`make_dataset`.
    features, scaling, missing, log_scale, most_variable, label_column, name_column : optional
        The columns of your own table, as in :class:`Explorer`.
    transposed, distances, read_options, annotations, x_column, y_column : optional
        How that table is read and drawn, as in :class:`Explorer`.
    pen_class, pen_width : optional
        Unused, as this dashboard has no Draw tab.

    Display settings
    ----------------
    view : str, default "steps"
        The open tab: ``"steps"``, ``"clusters"``, ``"linkages"``, ``"data"`` or ``"export"``.
    step : int, optional
        The step on show, counted from 1. By default, the one at which there are ``n_clusters``. A
        number past the last step shows the last.

    Attributes
    ----------
    result : HierarchyResult
        The result for the present settings. Reading it waits for the work.

    Examples
    --------
    >>> ex = ew.HierarchyExplorer("iris", linkage="ward")
    >>> np.bincount(ex.result.labels).tolist()
    [50, 64, 36]
    >>> ex.set(n_clusters=4).labelled_table()["cluster"].nunique()
    4
    >>> ex.close()
    """

    TABS = (StepsTab, ClustersTab, LinkagesTab, DataTab, ExportTab)
    OF_THE_DATA = ("n_clusters",)

    algorithm = setting(traitlets.CaselessStrEnum(["agnes", "diana"], "agnes"))
    linkage = setting(traitlets.Enum(CLUSTER_DISTANCES, "average"))
    splinter = setting(traitlets.Enum(SPLINTER_RULES, "average"))
    metric = setting(traitlets.Any("euclidean"))
    n_clusters = setting(Whole(None, allow_none=True, min=1))
    step = setting(Whole(None, allow_none=True, min=1))

    def __init__(self, data: Any = "blobs", *, true_labels: Any = None, **settings: Any) -> None:
        if settings.get("metric") == "precomputed" and np.ndim(data) == 1:
            data = squareform(data)
        super().__init__(settings.pop("dataset", data), true_labels, **settings)

    @property
    def result(self) -> HierarchyResult:
        """The result for the settings as they are now. It waits for work that is under way."""
        scene: HierarchyScene = self._current()
        return scene.result

    def labelled_table(self) -> pd.DataFrame:
        """Return the input table with ``cluster``, which is empty in rows that were left out."""
        result = self.result
        return label_table(result.data.frame(), result.cut.labels, rows=result.data.kept)

    def script(self, scene: HierarchyScene) -> str:
        writer, settings = ScriptWriter(), scene.settings
        rows = writer.load(settings, scene.data)
        rule = "splinter" if settings.algorithm == "diana" else "linkage"
        options = writer.keywords({name: getattr(settings, name) for name in (rule, "metric")})
        writer.lines.append(f"Z = ew.{settings.algorithm}({rows}, {options})")
        writer.end_with_labels(f"ew.cut(Z, n_clusters={scene.result.n_clusters})", scene.data)
        return writer.text()

    def exports(self) -> list[Export]:
        rows = "Your rows, with their cluster."
        return [
            table_export("Labelled table", rows, "clusters", self.labelled_table),
            linkage_export(lambda: self.result.linkage_matrix),
            *super().exports(),
        ]

    @traitlets.validate("metric")
    def _check_metric(self, proposal: Any) -> Any:
        if not callable(proposal.value):
            check_choice("metric", proposal.value, METRICS)
        return proposal.value

    def _arrange(self, tab_bar: Any) -> tuple[list[Any], list[Any]]:
        data, method = self.data_controls, HierarchyControls(self)
        self._method = method
        more, folded = controls.fold(part for part in data.folded if part is not data.outliers)
        above = [
            controls.row(data.dataset, data.upload, *method.method),
            controls.row(data.noise, data.outliers, method.k),
            controls.row(tab_bar, more),
            folded,
        ]
        return above, [controls.row(method.player, method.by_hand)]

    def _figure_tab(self, view: str) -> str:
        return ClustersTab.name if view in (DataTab.name, ExportTab.name) else view

    def _scenes(self, settings: Settings, progress: Progress) -> Iterator[HierarchyScene]:
        data, memo = self.source.load(settings), self._memo
        settings = Settings(**vars(settings) | {"metric": data.metric(settings.metric)})
        steps = self._steps(data, settings, progress)
        tree, n = steps.tree, steps.tree.n_leaves
        node_styles, *scores = memo(
            "scores",
            steps,
            lambda: (
                branch_styles(tree, steps.heirs),
                agglomerative_coefficient(tree.linkage_matrix),
                tree_correlation(tree, steps.distances, progress),
            ),
        )
        cuts = memo(
            "cuts",
            steps,
            lambda: RowNames(data).on_leaves(
                inherited(tree, steps.heirs, node_styles), np.arange(n)
            ),
        )
        k = settings.n_clusters or memo("k", steps, lambda: _natural_k(data, steps))
        result = memo(
            "result", (steps, k), lambda: HierarchyResult(data, steps, cut_tree(tree, k), *scores)
        )
        styles = memo("styles", result, lambda: node_styles[steps.standing(k)])
        number = min(settings.step or steps.number_of(min(n - k, n - 2)), len(steps))
        step = memo("step", (steps, number), lambda: steps.step(number, progress))
        points = self.source.project(data, settings)
        notes = self.source.annotations(data, settings)
        yield HierarchyScene(
            settings, data, points, result, node_styles, cuts, styles, number, step, notes
        )

    def _steps(self, data: Data, settings: Settings, progress: Progress) -> Steps:
        memo, metric = self._memo, settings.metric
        if data.X.shape[0] < 2:
            raise ValueError("A hierarchy needs at least 2 points.")
        kind: Any = Splits if settings.algorithm == "diana" else Merges
        rule = settings.splinter if kind is Splits else settings.linkage
        if kind is Merges:
            check_linkage(rule, metric)
        distances = memo(
            "distances", (data, metric), lambda: dissimilarity(data.X, metric, MAX_LEAVES)
        )
        steps: Steps = memo(
            "steps",
            (distances, kind, rule),
            lambda: kind(distances, rule, progress, data.row_label),
        )
        return steps

    def _show(self, scene: HierarchyScene) -> None:
        super()._show(scene)
        self._method.show(scene)


def _natural_k(data: Data, steps: Steps) -> int:
    n_classes = 0 if data.truth is None else len(np.unique(data.truth[data.truth >= 0]))
    return n_classes or longest_lived(lifetimes(steps.tree, "gap"))
