"""``Explorer``: evidence accumulation, live."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import ipywidgets
import numpy as np
import pandas as pd
import traitlets
from matplotlib.figure import Figure
from sklearn.pipeline import Pipeline

from eac_widgets._support.arrays import Floats
from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets._support.progress import Progress
from eac_widgets._support.scores import ari
from eac_widgets.core.metric import METRICS
from eac_widgets.core.partitions import INITS
from eac_widgets.core.result import Result
from eac_widgets.data import export
from eac_widgets.data.datasets import DATASETS
from eac_widgets.data.export import Target
from eac_widgets.data.loading import from_partitions
from eac_widgets.recipes.planning import K_RULES, LINKAGES, RECIPES
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.traits import Settings, Whole, highlight, setting
from eac_widgets.widgets.dashboard import Dashboard
from eac_widgets.widgets.data_source.settings import TABLE_SETTINGS
from eac_widgets.widgets.data_source.source import DataSource
from eac_widgets.widgets.data_source.tab import DataTab
from eac_widgets.widgets.explorer.aligned import aligned
from eac_widgets.widgets.explorer.charts import PER_PAGE
from eac_widgets.widgets.explorer.method_controls import MethodControls
from eac_widgets.widgets.explorer.model import fitted_pipeline, placed_rows
from eac_widgets.widgets.explorer.naming import Naming, checked_names
from eac_widgets.widgets.explorer.page import checked_vary, page_html
from eac_widgets.widgets.explorer.scenarios import SCENARIOS
from eac_widgets.widgets.explorer.scene import OWN_COLOURS, ROW_SETTINGS, Scene
from eac_widgets.widgets.explorer.scene_maker import SceneMaker, names_in
from eac_widgets.widgets.explorer.script import explorer_script
from eac_widgets.widgets.explorer.tabs.choose_k import ChooseKTab
from eac_widgets.widgets.explorer.tabs.classes import ClassesTab
from eac_widgets.widgets.explorer.tabs.draw import DrawTab
from eac_widgets.widgets.explorer.tabs.ensemble.members import MembersTab
from eac_widgets.widgets.explorer.tabs.ensemble.meta_clusters import MetaClustersTab
from eac_widgets.widgets.explorer.tabs.ensemble.methods import MethodsTab
from eac_widgets.widgets.explorer.tabs.ensemble.voting import VotingTab
from eac_widgets.widgets.explorer.tabs.k_map import KMapTab
from eac_widgets.widgets.explorer.tabs.panels import PanelsTab
from eac_widgets.widgets.explorer.tabs.pinned import PinnedTab
from eac_widgets.widgets.explorer.tabs.predict import PredictTab
from eac_widgets.widgets.explorer.tabs.profile import ProfileTab
from eac_widgets.widgets.explorer.tabs.trust import TrustTab
from eac_widgets.widgets.explorer.tabs.why import WhyTab
from eac_widgets.widgets.export.offers import Export, linkage_export, matrix_export, table_export
from eac_widgets.widgets.export.tab import ExportTab

_MOST_DOWNLOADED_LEAVES = 5_000
"""Of a co-association that goes through the browser: 200 MB."""
_NO_ROWS = np.empty(0, np.intp)
_NOT_VARIED = ("view", "n_jobs")
_FAILS_BELOW = 0.5
"""The ARI under which the status line points to the diagnosis."""


class Explorer(Dashboard):
    """The dashboard for Evidence Accumulation Clustering.

    It shows the partitions, the co-association, the tree, the lifetimes and the clusters, and
    updates them as its settings change. Each setting is a keyword here and an attribute afterwards.
    Setting the attribute moves its control, and the other way round.

    Parameters
    ----------
    data : str, Path, array, DataFrame, sparse matrix or AnnData, optional
        A name for :func:`make_dataset`, a file for :func:`read_table`, or the data itself. By
        default, two circles.
    true_labels : (n_samples,) array or str, optional
        The true classes of your own data, or the name of their column.
    partitions, weights : optional
        An ensemble of your own, as in :func:`consensus`. It needs no ``data``.
    **settings
        Any of the settings below, and two keywords that cannot change later. ``tabs`` is a list of
        subclasses of :class:`Tab` to add. ``synchronous=True``, the default on Colab, does the work
        in the calling thread and not in the background.

    Method settings
    ---------------
    recipe : {"auto", "classic"}, default "auto"
        With neither data nor a recipe, it opens on ``"classic"`` until it gets data of your own.
    n_clusters, distance_threshold : optional
        The cut, as in :class:`EAC`. Setting one clears the other, and other data clears both.
    n_partitions : int, default 200
        The size of the ensemble.
    step : int, optional
        How many of the partitions have voted so far. By default, all.
    k_range, init, max_iter, split_at_gaps, linkage, k_rule : optional
        As in :class:`EAC`. None leaves the choice to the recipe.
    metric, weighting, base_estimator, subsample, max_features, n_jobs, random_state : optional
        As in :class:`EAC`, but the seed is an int, and 0 by default.
    scenario : str, optional
        Sets the data and the method to make one point: ``"single link works"``,
        ``"average link fails"``, ``"average link repaired"``, ``"noise breaks single link"`` or
        ``"no structure"``. It becomes None when a setting departs from it.

    Data settings
    -------------
    dataset : str, default "circles"
        A name for :func:`make_dataset`, or ``"your data"`` or ``"your drawing"`` once there is one.
    n_samples, noise, outliers, data_seed : optional
        As in :func:`make_dataset`, whose ``random_state`` is ``data_seed`` here.
    factor, gap, turns, separation, n_blobs, spread, stretch, bridge_share, n_features : optional
        The shapes' own options, as in :func:`make_dataset`.
    features, scaling : optional
        For your own table, as in :func:`prepare`. None takes what :func:`guess_columns` finds.
    missing, log_scale, most_variable : optional
        As in :func:`prepare`.
    label_column, name_column : str, optional
        The columns of true classes and of row names. None is the guess, and ``""`` is none.
    transposed : bool, default False
        Cluster the table's columns, as after :func:`transpose_table`.
    distances : bool, optional
        Whether the table holds the distances between its rows. None is the guess.
    read_options : dict, optional
        For a file, the keyword-only options of :func:`read_table`.
    annotations : list of str, DataFrame or path, optional
        Columns to show as tracks beside the tree, or a second table of them, which is matched by
        row name. None is the guess.
    x_column, y_column : str or int, optional
        The axes of the scatter plot: columns of numbers by name, or features by position. By
        default, more than two features are shown by PCA.
    pen_class, pen_width : default 0 and 0.16
        The class of the points that the Draw tab adds, and how far they scatter.

    Display settings
    ----------------
    view : str, default "panels"
        The open tab: ``"panels"``, ``"classes"``, ``"profile"``, ``"pinned"``, ``"why"``,
        ``"k_map"``, ``"choose_k"``, ``"trust"``, ``"methods"``, ``"voting"``, ``"mcla"``,
        ``"members"``, ``"data"``, ``"draw"``, ``"predict"``, ``"export"``, or one of your own.
    colour_by : str, default "cluster"
        Also ``"confidence"``, ``"class"``, or the name of a column or an annotation.
    cluster_names : dict, optional
        Names by cluster number. When the result changes, each name follows its rows.
    selection : array of int, optional
        The positions of the rows that are lit in every panel. It can be set from a boolean mask.
    focus : int, optional
        The row whose co-association colours the others.
    page : int, default 0
        The page of the partition grid.
    enlarged : int, optional
        The partition, counted from 0, that fills the grid.

    Attributes
    ----------
    result : Result
        The result for the present settings. Reading it waits for the work, and raises any error
        that the work raised. A row that was left out of the clustering has the label -1.
    pinned : Result or None
        The result that :meth:`pin` kept.
    model : Pipeline
        A scikit-learn pipeline from a table to its labels. It is fitted anew at each reading, and
        shares nothing with the explorer.

    Examples
    --------
    As the last line of a notebook's cell, ``ex`` shows the dashboard.

    >>> ex = ew.Explorer("blobs", n_samples=150, recipe="classic")
    >>> ex.n_clusters = 3
    >>> np.bincount(ex.result.labels).tolist()
    [50, 50, 50]
    >>> ex.close()
    """

    TABS = (
        *(PanelsTab, ClassesTab, ProfileTab, PinnedTab, WhyTab, KMapTab, ChooseKTab, TrustTab),
        *(MethodsTab, VotingTab, MetaClustersTab, MembersTab),
        *(DataTab, DrawTab, PredictTab, ExportTab),
    )
    TAB_GROUPS: ClassVar = {
        "Result": ("panels", "classes", "profile", "pinned"),
        "Why?": ("why", "k_map"),
        "How sure?": ("choose_k", "trust"),
        "Ensemble": ("methods", "voting", "mcla", "members"),
        "Data": ("data", "draw", "predict"),
    }
    OF_THE_DATA = ("n_clusters", "distance_threshold")

    recipe = setting(traitlets.Enum(list(RECIPES), "auto"))
    metric = setting(traitlets.Enum(METRICS, "euclidean"))
    n_partitions = setting(Whole(200, min=1))
    k_range = setting(traitlets.Any(None))
    init = setting(traitlets.Enum(INITS, None, allow_none=True))
    max_iter = setting(Whole(None, allow_none=True))
    split_at_gaps = setting(traitlets.Bool(None, allow_none=True))
    linkage = setting(traitlets.Enum(LINKAGES, None, allow_none=True))
    k_rule = setting(traitlets.Enum(K_RULES, None, allow_none=True))
    n_clusters = setting(Whole(None, allow_none=True))
    distance_threshold = setting(traitlets.CFloat(None, allow_none=True))
    weighting = setting(traitlets.Enum(["local"], None, allow_none=True))
    base_estimator = setting(traitlets.Any(None))
    subsample = setting(traitlets.CFloat(1.0))
    max_features = setting(traitlets.Any(1.0))  # 1 is one feature and 1.0 is all, so no cast.
    n_jobs = setting(Whole(None, allow_none=True))
    random_state = setting(Whole(0))
    step = setting(Whole(None, allow_none=True, min=1))
    scenario = highlight(traitlets.Enum(list(SCENARIOS), None, allow_none=True))

    selection = highlight(traitlets.Any(_NO_ROWS))
    focus = highlight(Whole(None, allow_none=True))
    enlarged = highlight(Whole(None, allow_none=True))
    page = highlight(Whole(0))
    colour_by = highlight(traitlets.CUnicode("cluster"))
    cluster_names = highlight(traitlets.Any({}))
    _naming = highlight(traitlets.Any(None))
    _new_rows = highlight(traitlets.Any(None))  # The file that was uploaded to be placed.
    _pinned = highlight(traitlets.Any(None))

    def __init__(
        self,
        data: Any = None,
        *,
        true_labels: Any = None,
        partitions: Any = None,
        weights: Any = None,
        **settings: Any,
    ) -> None:
        if partitions is not None:
            data, true_labels = from_partitions(partitions, weights, data, true_labels), None
            settings.setdefault("n_partitions", data.given.n_partitions)
        elif weights is not None:
            raise ValueError("weights go with partitions.")
        self._singles: list[Any] = []
        self._maker = SceneMaker()
        self._teaching = False  # Whether the recipe is classic for the lesson's sake, unasked.
        bare = data is None and not settings.keys() & {"recipe", "dataset"}
        scenario = settings.pop("scenario", None)
        check_choice("scenario", scenario, [None, *SCENARIOS])
        opening: dict[str, Any] = {"recipe": "classic"} if bare else {}
        super().__init__(data, true_labels, **opening | SCENARIOS.get(scenario, {}) | settings)
        self._teaching = bare

    @property
    def result(self) -> Result:
        """The result for the settings as they are now. It waits for work that is under way."""
        scene = self._current()
        return aligned(scene.result, scene.data)

    @property
    def pinned(self) -> Result | None:
        """The result that ``pin`` kept."""
        return self._pinned and aligned(self._pinned.result, self._pinned.data)

    @property
    def model(self) -> Pipeline:
        """A scikit-learn Pipeline from a table to its labels, fitted anew for these settings."""
        return fitted_pipeline(self._current())

    def predict(self, table: Any) -> pd.DataFrame:
        """Assign new rows to the clusters, and say how sure each assignment is.

        Parameters
        ----------
        table : DataFrame, array, sparse matrix, AnnData or path
            Columns are matched by name, and are filled and scaled as the clustered table's were.

        Returns
        -------
        DataFrame
            ``cluster`` and ``confidence`` on the table's index, and ``cluster_name`` if there are
            names. A row that is far from all the clustered ones gets a confidence near 0.

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150, n_clusters=3)
        >>> ex.predict(np.array([[0.7, 0.0]])).columns.tolist()
        ['cluster', 'confidence']
        """
        return placed_rows(self._settled(), table)[1]

    def set(self, **settings: Any) -> Self:
        self._teaching &= "recipe" not in settings  # Held back, an unchanged value goes unchecked.
        return super().set(**settings)

    def pin(self) -> Self:
        """Keep the present result as ``pinned``, and open the tab that compares later ones with it.

        Returns
        -------
        self

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150, n_clusters=3)
        >>> ex.pin().n_clusters = 1
        >>> ex.pinned.n_clusters, ex.result.n_clusters
        (3, 1)
        >>> ex.unpin().pinned is None
        True
        """
        scene = self._current()
        settings = Settings(**vars(scene.settings) | {"_pinned": None})  # Or pins would chain.
        return self.set(_pinned=replace(scene, settings=settings), view=PinnedTab.name)

    def unpin(self) -> Self:
        """Forget the result that :meth:`pin` kept, and return the explorer."""
        return self.set(_pinned=None, view=PanelsTab.name if self.view == "pinned" else self.view)

    def save_html(
        self,
        path: Target,
        vary: Mapping[str, Iterable[Any]] | None = None,
        *,
        profiles: bool | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write the five panels as one page that works offline, without Python.

        Parameters
        ----------
        path : str or Path
            Ends in ``.html``.
        vary : dict, optional
            Lists of values by setting. The page gets a control for each setting, and a result for
            every combination, of which there may be 200.
        profiles : bool, optional
            Add a report on each cluster. By default there is one if the clusters have names.
        overwrite : bool, default False
            Replace a file that exists. Otherwise that raises ``FileExistsError``.

        Returns
        -------
        Path
            The file that was written.

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150, n_clusters=3)
        >>> ex.save_html("blobs.html", vary={"noise": [0, 0.1]}).name
        'blobs.html'
        """
        return export.save_page(lambda: self._page(vary, profiles), path, overwrite=overwrite)

    def figure(self) -> Figure:
        """Return the five panels, for the present settings, as a matplotlib figure.

        Examples
        --------
        >>> figure = ew.Explorer("blobs", n_samples=150).figure()
        """
        self._wait_until_current()
        return self.board.figure()

    def labelled_table(self) -> pd.DataFrame:
        """Return the input table with ``cluster`` and ``confidence``, empty in rows left out.

        It also has ``cluster_name`` if there are names, and ``selected`` if there is a selection.
        Where the tree's leaves are representatives, ``leaf`` is each row's place in the matrices.

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150, n_clusters=3)
        >>> ex.labelled_table()["cluster"].nunique()
        3
        """
        return self._settled().labelled_table()

    def save_table(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write :meth:`labelled_table` to a file.

        Parameters
        ----------
        path : str or Path
            Ends in ``.csv`` or ``.xlsx``.
        overwrite : bool, default False
            Replace a file that exists. Otherwise that raises ``FileExistsError``.

        Returns
        -------
        Path
            The file that was written.

        Examples
        --------
        >>> path = ew.Explorer("iris").save_table("clusters.xlsx")
        """
        return export.save_table(self.labelled_table(), path, overwrite=overwrite)

    def save_coassociation(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write the co-association of the tree's leaves to a file.

        Parameters
        ----------
        path : str or Path
            Ends in ``.csv`` or ``.npy``.
        overwrite : bool, default False
            Replace a file that exists. Otherwise that raises ``FileExistsError``.

        Returns
        -------
        Path
            The file that was written.

        Examples
        --------
        >>> np.load(ew.Explorer("iris").save_coassociation("votes.npy")).shape
        (150, 150)
        """
        return export.save_matrix(self.result.evidence.block(), path, overwrite=overwrite)

    def save_linkage(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write the linkage matrix, in SciPy's format, to a file.

        Parameters
        ----------
        path : str or Path
            Ends in ``.csv`` or ``.npy``.
        overwrite : bool, default False
            Replace a file that exists. Otherwise that raises ``FileExistsError``.

        Returns
        -------
        Path
            The file that was written.

        Examples
        --------
        >>> np.load(ew.Explorer("iris").save_linkage("tree.npy")).shape
        (149, 4)
        """
        return export.save_matrix(self.result.linkage_matrix, path, overwrite=overwrite)

    def to_code(self) -> str:
        return self.script(self._settled())

    def script(self, scene: Scene) -> str:
        return explorer_script(scene)

    def exports(self) -> list[Export]:
        rows = "Your rows, with cluster and confidence, and the selection if there is one."
        leaves = "A row and a column for each leaf of the tree, in the table's order."
        page = "The panels in one file, which works offline and without Python."
        report = "That page, with the profile of each cluster."
        return [
            table_export("Labelled table", rows, "clusters", self.labelled_table),
            matrix_export("Co-association", leaves, "coassociation", self._small_coassociation),
            linkage_export(lambda: self.result.linkage_matrix),
            Export("Web page", page, "page", ("html",), lambda _: self._page(None, False)),
            Export("Report", report, "report", ("html",), lambda _: self._page(None, True)),
            *super().exports(),
        ]

    def panel(self, name: str) -> Any:
        """Return one panel as a widget of its own, which stays linked to this explorer.

        Parameters
        ----------
        name : {"partitions", "coassociation", "clusters", "dendrogram", "lifetimes"}
            The panel.

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150, n_clusters=3)
        >>> tree = ex.panel("dendrogram")
        """
        check_choice("name", name, self.board.canvases)
        single = ipywidgets.VBox([self.status, self.board.alone(name)])
        self._singles.append(single.add_class("eac-dashboard").add_class("eac-single"))
        return single

    def close(self) -> None:
        for widget in self._singles:
            close_widgets(widget)
        super().close()

    def _arrange(self, tab_bar: Any) -> tuple[list[Any], list[Any]]:
        data, method = self.data_controls, MethodControls(self)
        self._method = method
        more, folded = controls.fold([*data.folded, *method.folded])
        self.status.on_msg(self.guarded(lambda *_: self.set(view=WhyTab.name)))
        above = [
            controls.row(data.dataset, data.upload, data.noise, more),
            controls.row(method.recipe, method.size, method.linkage),
            controls.row(tab_bar, method.pin),
            folded,
        ]
        return above, [controls.row(method.player, method.scenario, method.colours)]

    def _settled(self) -> Scene:
        """The scene with the selection, the tracks and the names, which never make one stale."""
        scene: Scene = self.wait()._current()
        return scene

    def _page(self, vary: Any, profiles: bool | None) -> bytes:
        lists = checked_vary({} if vary is None else vary, self._method_settings())
        scene = self._settled()
        profiles = bool(scene.names) if profiles is None else profiles
        # With a source of its own, for the worker may be using this explorer's.
        return page_html(DataSource(self), scene, self._settings(), lists, profiles).encode()

    def _small_coassociation(self) -> Floats:
        evidence = self.result.evidence
        if (n := len(evidence)) > _MOST_DOWNLOADED_LEAVES:
            raise ValueError(
                f"The co-association has {n:,} × {n:,} entries, too many for a download. "
                'Write it from Python: ex.save_coassociation("coassociation.npy").'
            )
        return evidence.block()

    @traitlets.validate("selection")
    def _check_selection(self, proposal: Any) -> Any:
        rows = np.asarray([] if proposal.value is None else proposal.value)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0):
            raise ValueError("selection takes the positions of rows, from 0, or a mask.")
        return np.unique(rows) if rows.size else _NO_ROWS

    @traitlets.validate("cluster_names")
    def _check_names(self, proposal: Any) -> Any:
        return proposal.value if self._are_shown(proposal.value) else checked_names(proposal.value)

    def _are_shown(self, names: Any) -> bool:
        """Whether these come from the scene, and not from the user."""
        return bool(self.shown and names is self.shown.names)

    def _rename(self, names: dict[int, str]) -> None:
        naming, scene = Naming(names), self.shown
        # The numbers mean the clusters on screen, unless others are on their way.
        changing = self._due or self._given & set(self._method_settings())
        if scene and self.is_current(scene.settings) and not changing:
            names_in(scene.result, scene.data, naming)
        self._naming = naming

    @traitlets.validate("k_range")
    def _check_k_range(self, proposal: Any) -> Any:
        if proposal.value is not None and np.shape(proposal.value) != (2,):
            raise ValueError(f"k_range must be a pair or None; got {proposal.value!r}.")
        ends = () if proposal.value is None else proposal.value
        return tuple(check_integer("Each end of k_range", k, 1) for k in ends) or None

    @traitlets.validate("recipe")
    def _note_recipe(self, proposal: Any) -> Any:
        self._teaching = False  # Also when it is set to the value that it has.
        return proposal.value

    def _setting_changed(self, change: Any) -> None:
        """Settings that follow from another change with it."""
        if change.name == "cluster_names":
            return None if self._are_shown(change.new) else self._rename(change.new)
        with self.as_one_change():
            name, chosen = change.name, change.new is not None
            if name == "scenario" and chosen:
                teaching = self._teaching or self.recipe == "auto"
                self.set(**self._scenario_settings(change.new))
                self._teaching = teaching
            elif name == "n_clusters" and chosen:
                self.distance_threshold = None
            elif name == "distance_threshold" and chosen:
                self.n_clusters = None
            elif name == "n_samples" and chosen and (self.n_clusters or 0) > change.new:
                self._follow(n_clusters=None)
            elif name == "n_partitions" and (self.step or 0) >= change.new:
                self._follow(step=None)
            elif name == "step":
                self._follow(page=(change.new - 1) // PER_PAGE if chosen else 0)
            elif name == "colour_by":
                self._follow(focus=None)
            elif name == "dataset" and change.new not in DATASETS and self._teaching:
                self._follow(recipe="auto")
            if name in ROW_SETTINGS and self.shown:
                self._follow(selection=_NO_ROWS, focus=None, cluster_names={}, _new_rows=None)
                self._naming = Naming(self.cluster_names)
            if self.colour_by not in OWN_COLOURS and _changes_columns(change):
                self._follow(colour_by="cluster")
            if self.scenario and not self._matches(self.scenario):
                self.scenario = None
            super()._setting_changed(change)

    def _method_settings(self) -> list[str]:
        names = self.trait_names(role="setting")
        return [name for name in names if name[0] != "_" and name not in _NOT_VARIED]

    def _scenario_settings(self, name: str) -> dict[str, Any]:
        reset = [n for n in self._method_settings() if n not in TABLE_SETTINGS]
        return {n: self.trait_defaults(n) for n in reset} | SCENARIOS[name]

    def _matches(self, name: str) -> bool:
        return all(getattr(self, n) == value for n, value in self._scenario_settings(name).items())

    def _scenes(self, settings: Settings, progress: Progress) -> Iterator[Scene]:
        yield self._maker.scene(self.source, settings, progress)

    def _show(self, scene: Scene) -> None:
        truth, labels = scene.data.truth, scene.result.labels
        failed = truth is not None and scene.has_classes and ari(truth, labels) < _FAILS_BELOW
        with self.status.hold_sync():
            super()._show(scene)
            pointing = failed and scene.settings.view != WhyTab.name
            self.status.pointer = "It misses the classes. See why" if pointing else ""
        self._method.show(scene)
        if scene.settings._naming is self._naming:
            self.cluster_names = scene.names


def _changes_columns(change: Any) -> bool:
    if change.name == "annotations":
        return isinstance(change.old, pd.DataFrame)
    return change.name in ("dataset", "_own_data", "read_options", "transposed")
