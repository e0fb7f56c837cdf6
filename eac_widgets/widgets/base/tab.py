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
    """A page of a dashboard, built when it is first opened.

    For one picture, set ``label`` and write ``plot``. For more, write ``build`` and ``work``. A
    tab reads the scene and sets the dashboard's attributes; it never calls another tab.

    Examples
    --------
    >>> class Sizes(ew.Tab):
    ...     label = "Sizes"
    ...
    ...     def plot(self, scene, ax):
    ...         ax.bar(*np.unique(scene.result.labels, return_counts=True))
    >>> ew.Explorer(tabs=[Sizes], view="sizes")  # doctest: +SKIP
    """

    label: ClassVar[str]
    """The words on the tab."""
    name: ClassVar[str]
    """The dashboard's ``view`` while this tab is open. By default, the label in lower case."""
    tooltip: ClassVar[str] = ""
    board: Board

    def __init_subclass__(cls) -> None:
        cls.label = getattr(cls, "label", cls.__name__)
        cls.name = vars(cls).get("name", "_".join(re.findall(r"\w+", cls.label.lower())))

    def __init__(self, dashboard: Owner) -> None:
        self.dashboard, self.memo = dashboard, Memo()
        self.build()

    def plot(self, scene: Any, ax: Axes) -> None:
        """Draw on a fresh matplotlib axes, from ``scene.result`` and ``scene.data``."""
        raise NotImplementedError("A tab needs a method plot(self, scene, ax).")

    def build(self) -> None:
        """Make ``board``."""
        self.board = Board(["plot"], [Picture("plot", self.plot)])

    def work(self, scene: Any, progress: Progress) -> Iterator[Update]:
        """Runs on the worker's thread, after every change while this tab is open."""
        yield self.board.canvases["plot"].paint(scene)

    def close(self) -> None:
        close_widgets(self.board)
