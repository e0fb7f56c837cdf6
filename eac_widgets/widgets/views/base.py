"""A tab of the explorer."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eac_widgets.core.stages import Memo
from eac_widgets.core.threads import Progress
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.scene import Scene
from eac_widgets.widgets.worker import Update

if TYPE_CHECKING:
    from eac_widgets.widgets.explorer import Explorer


class View:
    """Built when first opened. It reads the scene and sets the explorer's traits, nothing else."""

    label: str
    tooltip: str
    board: Board

    def __init__(self, explorer: "Explorer") -> None:
        self.explorer = explorer
        self.memo = Memo()
        self.build()

    def build(self) -> None:
        """Make ``board``."""
        raise NotImplementedError

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        """On the worker's thread, after every change while this tab is open."""
        raise NotImplementedError
