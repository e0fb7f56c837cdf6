"""A tab of a dashboard."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from matplotlib.axes import Axes

from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.canvas import Picture
from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.owner import Owner
from eac_widgets.widgets.base.worker import Update


class Tab:
    """The base class for a tab of your own, which any dashboard takes in ``tabs``.

    Set ``label`` and write :meth:`plot`. The tab is built when it is first opened, and is drawn
    again after every change while it is open. For more than one picture, write ``build`` and
    ``work`` as the built-in tabs do.

    Parameters
    ----------
    dashboard : Explorer, HierarchyExplorer or Comparison
        The dashboard that the tab belongs to, which makes the instance and passes itself.

    Attributes
    ----------
    label : str
        The words on the tab. By default, the name of the class.
    name : str
        The dashboard's ``view`` while this tab is open. By default, the label in lower case with
        underscores between its words. A tab with a built-in tab's name takes its place.
    tooltip : str
        The text that appears when the pointer rests on the tab.

    Examples
    --------
    >>> class Sizes(ew.Tab):
    ...     label = "Cluster sizes"
    ...
    ...     def plot(self, scene, ax):
    ...         ax.bar(*np.unique(scene.result.labels, return_counts=True))
    >>> ex = ew.Explorer("iris", tabs=[Sizes], view="cluster_sizes").wait()
    """

    label: ClassVar[str]
    name: ClassVar[str]
    tooltip: ClassVar[str] = ""
    board: Board

    def __init_subclass__(cls) -> None:
        cls.label = getattr(cls, "label", cls.__name__)
        cls.name = vars(cls).get("name", "_".join(re.findall(r"\w+", cls.label.lower())))

    def __init__(self, dashboard: Owner) -> None:
        self.dashboard, self.memo = dashboard, Memo()
        self.build()

    def plot(self, scene: Any, ax: Axes) -> None:
        """Draw the tab's picture. It runs with the dashboard's work, usually in the background.

        Parameters
        ----------
        scene : object
            What the dashboard computed: ``scene.result`` is its result, and ``scene.data.X`` the
            rows that were clustered.
        ax : matplotlib Axes
            Fresh axes to draw on.
        """
        raise NotImplementedError("A tab needs a method plot(self, scene, ax).")

    def build(self) -> None:
        """Make ``board``."""
        self.board = Board(["plot"], [Picture("plot", self.plot)])

    def work(self, scene: Any, progress: Progress) -> Iterator[Update]:
        """Runs on the worker's thread, after every change while this tab is open."""
        yield self.board.canvases["plot"].paint(scene)

    def close(self) -> None:
        close_widgets(self.board)
