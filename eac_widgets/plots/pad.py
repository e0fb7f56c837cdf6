"""A square to draw points in, whose axes never move."""

from matplotlib.axes import Axes
from matplotlib.text import Text

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.plots.base.panel import DOTS, Panel, Series, coloured_and_marked
from eac_widgets.plots.base.style import PLAIN

SIDE = 10.0


class PadPanel(Panel):
    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.spines[:].set_visible(True)
        self.set_backdrop(xlim=(0, SIDE), ylim=(0, SIDE), aspect="equal", xlabel="x", ylabel="y")
        self._points = Series(self, coloured_and_marked, markersize=4, **DOTS)
        self._title = self.add_caption("left", fontweight="bold")
        middle = Text(SIDE / 2, SIDE / 2, ha="center", va="center", **PLAIN)
        self._invitation = self.add_live(middle)

    def update(self, xy: Floats, styles: Ints, title: str, if_empty: str) -> None:
        self._points.set(xy, styles)
        self._title.set_text(title)
        self._invitation.set_text("" if len(xy) else if_empty)
        self.description = f"{title}. {plural(len(xy), 'point') if len(xy) else if_empty}"
