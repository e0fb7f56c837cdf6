"""What every dashboard shares: a data source, tabs, and work off the kernel's thread."""

import base64
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress
from eac_widgets.data import export
from eac_widgets.data.export import Target
from eac_widgets.data.value import stroke_of
from eac_widgets.widgets.base import compiling, controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Canvas, Pointer
from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.status import Status
from eac_widgets.widgets.base.still import still_html
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.tab_bar import TabBar
from eac_widgets.widgets.base.traits import Settings, highlight, setting
from eac_widgets.widgets.base.worker import Draft, Update, Worker, together
from eac_widgets.widgets.data_source.controls import DataControls
from eac_widgets.widgets.data_source.settings import (
    DRAWING,
    DataSettings,
    first_settings,
    own_settings,
)
from eac_widgets.widgets.data_source.source import DataSource
from eac_widgets.widgets.export.offers import Export, figure_export, script_export

_FIRST_PICTURE_SECONDS = 20
_SLOW_PARTS_SECONDS = 3
_OTHER_DATA = ("dataset", "_own_data", "_strokes")
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Dashboard(DataSettings, ipywidgets.VBox):  # type: ignore[misc]
    """Settings go in as traits, ``_scenes`` computes, and the tabs show what it found.

    A subclass marks its traits, lists ``TABS``, and writes ``_arrange`` and ``_scenes``. A scene
    has at least ``settings``, ``data``, ``result`` and ``summary``.
    """

    TABS: ClassVar[tuple[type[Tab], ...]]
    """The built-in tabs. The first is open at the start."""
    TAB_GROUPS: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The names of the tabs that answer one question, under a label for it."""
    OF_THE_DATA: ClassVar[tuple[str, ...]] = ()
    """Settings that were chosen for one data set, and become None for the next."""

    view = setting(traitlets.Unicode())
    """The name of the open tab."""
    _gesture = highlight(traitlets.Int(0))  # The time of the browser's latest, which scenes answer.

    def __init__(
        self,
        data: Any = None,
        true_labels: Any = None,
        *,
        tabs: Iterable[type[Tab]] = (),
        synchronous: bool | None = None,
        **settings: Any,
    ) -> None:
        self._holds, self._in_callback = 1, False
        self._due: bool | None = None  # A refresh that waits: does it supersede?
        self._tabs: dict[str, Tab] = {}
        self._tab_classes = {tab.name: tab for tab in (*self.TABS, *_checked(tabs))}
        self._memo = Memo()
        self._given: frozenset[str] = frozenset()  # The settings of the ``set`` that is under way.
        self._version = 0
        self.shown: Any = None
        """The scene on screen, which may be behind the settings."""
        super().__init__()
        self.add_class("eac-dashboard")
        self.status, self.source = Status(), DataSource(self)
        if synchronous is None:  # Colab loses what is sent between cells.
            synchronous = "google.colab" in sys.modules
        self._worker = Worker(self._show_status, synchronous)
        self._names = self.trait_names(role=lambda role: role is not None)
        self.observe(self._setting_changed, self._names)
        self.set(**{"view": self.TABS[0].name} | first_settings(data, true_labels) | settings)

        self.data_controls, self._open = DataControls(self), ipywidgets.VBox()
        tab_bar = controls.Binding(self, "view", TabBar(self._tab_classes, self.TAB_GROUPS))
        above, below = self._arrange(tab_bar)
        self.children = [*above, self.status, self._open, *below]
        self._holds -= 1
        self.refresh(supersedes=True)

    @property
    def board(self) -> Board:
        """What ``figure()`` shows."""
        return self.tab(self._figure_tab(self.view)).board

    def tab(self, name: str) -> Tab:
        """The tab of that name, built on first use."""
        if name not in self._tabs:
            self._tabs[name] = tab = self._tab_classes[name](self)
            for canvas in tab.board.canvases.values():
                if canvas.on_pointer is None:  # The browser awaits an answer to every gesture.
                    self.attach(canvas)
        return self._tabs[name]

    def set(self, **settings: Any) -> Self:
        """Change several settings at once, so that the result is computed only once.

        Parameters
        ----------
        **settings
            New values by name. An unknown name raises ``TypeError``.

        Returns
        -------
        self

        Examples
        --------
        >>> ex = ew.Explorer("blobs", n_samples=150)
        >>> ex.set(n_blobs=4, n_clusters=4).result.n_clusters
        4
        """
        if unknown := settings.keys() - set(self._names):
            known = ", ".join(sorted(name for name in self._names if name[0] != "_"))
            raise TypeError(
                f"{type(self).__name__} has no setting {min(unknown)!r}. It has {known}."
            )
        outer, self._given = self._given, self._given.union(settings)
        try:
            with self.as_one_change(), self.hold_trait_notifications():
                for name, value in settings.items():
                    setattr(self, name, value)
        finally:
            self._given = outer
        return self

    def is_current(self, settings: Settings) -> bool:
        """Whether no setting has changed since these were taken."""
        return bool(settings.version == self._version)

    def load(self, data: Any, true_labels: Any = None, **settings: Any) -> Self:
        """Switch to other data of your own, and guess its columns afresh.

        Parameters
        ----------
        data : str, Path, array, DataFrame, sparse matrix or AnnData
            A file, or the data itself. For a built-in set, set ``dataset``.
        true_labels : (n_samples,) array or str, optional
            The true classes, or the name of their column.
        **settings
            Settings to change along with the data.

        Returns
        -------
        self

        Examples
        --------
        >>> X, y = ew.make_dataset("wine")
        >>> ex = ew.Explorer().load(X, y, scaling="standard")
        >>> ex.dataset, len(ex.result.labels)
        ('your data', 178)
        """
        return self.set(**own_settings(data, true_labels) | settings)

    def draw(self, points: ArrayLike, true_class: int = 0) -> Self:
        """Add points to the drawing, as a stroke of the mouse does, and cluster the drawing.

        Parameters
        ----------
        points : (m, 2) array
            Their coordinates.
        true_class : int, default 0
            The class that they belong to.

        Returns
        -------
        self

        Examples
        --------
        >>> stroke = np.linspace([0, 0], [1, 0], 30)
        >>> ex = ew.Explorer().draw(stroke).draw(stroke + 1, true_class=1)
        >>> ex.dataset, len(ex.result.labels)
        ('your drawing', 60)
        """
        return self.set(_strokes=(*self._strokes, stroke_of(points, true_class)), dataset=DRAWING)

    def wait(self) -> Self:
        """Wait until all work is done and shown, and return the dashboard.

        It raises any error that the work raised.

        Examples
        --------
        >>> ex = ew.Explorer("iris", view="classes").wait()
        """
        self._worker.wait(to_the_end=True)
        if self._worker.error:
            raise self._worker.error
        return self

    def figure(self) -> Figure:
        """Return the panels, for the present settings, as a matplotlib figure.

        Examples
        --------
        >>> figure = ew.HierarchyExplorer("iris", view="clusters").figure()
        """
        return self.wait().board.figure()

    def save_figure(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write :meth:`figure` to a file.

        Parameters
        ----------
        path : str or Path
            Ends in ``.png``, ``.svg`` or ``.pdf``.
        overwrite : bool, default False
            Replace a file that exists. Otherwise that raises ``FileExistsError``.

        Returns
        -------
        Path
            The file that was written.

        Examples
        --------
        >>> path = ew.Explorer("iris").save_figure("panels.png")
        """
        return export.save_figure(self.figure(), path, overwrite=overwrite)

    def to_code(self) -> str:
        """Return a short script that gives the same result without the dashboard.

        Examples
        --------
        >>> script = ew.Explorer("iris", linkage="average").to_code()
        >>> "ew.EAC(" in script
        True
        """
        return self.script(self._current())

    def script(self, scene: Any) -> str:
        raise NotImplementedError

    def exports(self) -> list[Export]:
        """What the Export tab offers."""
        return [figure_export(self.figure), script_export(self.to_code)]

    def close(self) -> None:
        """Stop the work, and close the dashboard and all the widgets in it."""
        if hasattr(self, "_worker"):
            self._worker.close()
        for tab in self._tabs.values():
            tab.close()
        for child in self.children:
            close_widgets(child)
        self.layout.close()
        super().close()

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            if self._due is not None:
                self.refresh(self._due)

    def refresh(self, supersedes: bool = False) -> None:
        """Run ``_work`` on the settings as they are now."""
        self._due = supersedes or bool(self._due)
        if not self._holds:
            self.tab(self._figure_tab(self.view))
            self._open.children = [self.tab(self.view).board]
            supersedes, self._due = bool(self._due), None
            self._version += supersedes
            self._worker.submit(
                partial(self._work, self._settings()), supersedes, self._in_callback
            )

    def guarded(self, callback: Callable[..., object]) -> Callable[..., None]:
        """``callback``, as one change, with its errors shown: ipywidgets would swallow them."""

        @wraps(callback)
        def call(*args: Any) -> None:
            outer, self._in_callback = self._in_callback, True
            try:
                with self.as_one_change():
                    callback(*args)
            except Exception as error:
                self.status.error = _explain(error)
            finally:
                self._in_callback = outer

        return call

    def attach(
        self, canvas: Canvas, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Canvas:
        """Have ``canvas`` painted again when its size changes, and listen to the pointer on it."""

        def follow(pointer: Pointer, gesture: int = 0) -> None:
            self._gesture = max(gesture, self._gesture)
            if on_pointer:
                on_pointer(pointer)

        canvas.on_resize, canvas.on_pointer = self.refresh, self.guarded(follow)
        return canvas

    def _settings(self) -> Settings:
        return Settings(version=self._version, **{n: getattr(self, n) for n in self._names})

    def _follow(self, **settings: Any) -> None:
        """Change settings that follow from another, except those that were given along with it."""
        for name in settings.keys() - self._given:
            setattr(self, name, settings[name])

    def _arrange(self, tab_bar: Any) -> tuple[list[Any], list[Any]]:
        """Make the controls, and return those above and those below the open tab."""
        raise NotImplementedError

    def _scenes(self, settings: Settings, progress: Progress) -> Iterator[Any]:
        """Compute on the worker's thread. Long work may yield a scene after each part."""
        raise NotImplementedError

    def _figure_tab(self, view: str) -> str:
        """The tab that is painted whichever is open, so that ``figure()`` is current."""
        return self.TABS[0].name

    def _work(self, settings: Settings, progress: Progress) -> Iterator[Update]:
        """The first update makes the dashboard current. Any later ones fill in slower parts."""
        main, opened = self._tabs[self._figure_tab(settings.view)], self._tabs[settings.view]
        for scene in self._scenes(settings, progress):
            # The pictures go first, and the controls and the status line after them.
            pictures = main.board.at_once(together(*main.work(scene, progress)))
            current, board = together(pictures, partial(self._show, scene)), opened.board
            if opened is main:
                yield current
                continue
            yield together(current, partial(board.add_class, "eac-pending"))
            for update in opened.work(scene, progress):
                shown = board.at_once(together(update, partial(board.remove_class, "eac-pending")))
                yield Draft(shown) if isinstance(update, Draft) else shown

    def _show(self, scene: Any) -> None:
        self.shown, self.status.summary = scene, scene.summary
        self.data_controls.show(scene.data)

    def _current(self) -> Any:
        """The scene for the settings as they are now."""
        self._wait_until_current()
        if self.shown is None or self.comm is None:
            raise RuntimeError("This explorer is closed.")
        return self.shown

    def _wait_until_current(self) -> None:
        self._worker.wait()
        if self._worker.stale and self._worker.error:
            raise self._worker.error

    @traitlets.validate("view")
    def _check_view(self, proposal: Any) -> str:
        if proposal.value not in self._tab_classes:
            names = ", ".join(map(repr, self._tab_classes))
            raise traitlets.TraitError(f"view must be one of {names}; got {proposal.value!r}.")
        return str(proposal.value)

    def _setting_changed(self, change: Any) -> None:
        with self.as_one_change():
            if change.name in _OTHER_DATA:
                self._follow(**dict.fromkeys(self.OF_THE_DATA))
            self.refresh(self.trait_metadata(change.name, "role") == "setting")

    def _show_status(self) -> None:
        worker, status = self._worker, self.status
        with status.hold_sync():
            status.stale = worker.stale * (1 + worker.handovers)
            status.stage, status.done = worker.activity or ("", 0.0)
            status.error = _explain(worker.error) if worker.error else ""

    _ipython_display_ = None  # That of ipywidgets 7 would be used instead of the bundle.

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The widget, and a picture for readers who have no kernel."""
        self._await_first_picture()
        # Colab loads custom widgets only for an output with the metadata that anywidget gives.
        bundle, metadata = cast(Any, self.status._repr_mimebundle_(**kwargs))
        bundle[_WIDGET_VIEW]["model_id"], bundle["text/plain"] = self.model_id, repr(self)
        if not self._worker.stale:
            bundle["image/png"] = png = base64.b64encode(self._picture()).decode()
            if hasattr(get_ipython(), "kernel"):
                display({"text/html": still_html(png, self.status.summary)}, raw=True)
        return (bundle, metadata) if metadata else bundle

    def _await_first_picture(self) -> None:
        notice, deadline = None, time.monotonic() + _FIRST_PICTURE_SECONDS * self.source.is_small
        while time.monotonic() < deadline and not self._worker.wait(0.05):
            if compiling.watcher.depth:
                deadline = time.monotonic() + _FIRST_PICTURE_SECONDS
                notice = notice or display(
                    {"text/plain": compiling.NOTICE}, raw=True, display_id=True
                )
        if notice:
            notice.update({"text/plain": ""}, raw=True)
        self._worker.wait(_SLOW_PARTS_SECONDS * self.source.is_small, to_the_end=True)

    def _picture(self) -> bytes:
        """Of the open tab or, if that has drawn nothing, of the main one."""
        board = self.tab(self.view).board
        drawn = any(canvas.frame is not None for canvas in board.canvases.values())
        return (board if drawn else self.board).picture()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.status.summary}>"


def _checked(tabs: Iterable[type[Tab]]) -> list[type[Tab]]:
    listed: list[Any] = [tabs] if isinstance(tabs, type) else list(tabs)
    for tab in listed:
        if not (isinstance(tab, type) and issubclass(tab, Tab)):
            raise ValueError(f"tabs takes subclasses of Tab, such as [MyTab]; got {tab!r}.")
    return listed


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
