"""A chart: the one description of a panel, which matplotlib and the browser both draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets.plots.base.marks import Mark, Matrix


@dataclass(frozen=True)
class ByK:
    """Words that follow the cut. ``otherwise`` has "{k}" in place of the number of clusters."""

    texts: dict[int, str]
    otherwise: str

    def at(self, k: int) -> str:
        return self.texts.get(k, self.otherwise.replace("{k}", str(k)))

    def within(self, before: str, after: str = "") -> "ByK":
        texts = {k: before + text + after for k, text in self.texts.items()}
        return ByK(texts, before + self.otherwise + after)


Words = str | ByK


@dataclass(frozen=True, eq=False)
class Axis:
    limits: tuple[float, float]  # Left to right, or bottom to top.
    label: str = ""
    ticks: Sequence[tuple[float, str]] | None = None  # None is round numbers.
    whole: bool = False  # Whether round numbers must be integers.
    tree_order: bool = False  # Leaf i lies from i to i + 1. Such axes zoom together.
    ends: Ints | None = None  # The upper limit at k = 1, 2, …, where it follows the cut.


class Key(NamedTuple):
    """An entry of a legend. One without a marker is a heading for those that follow."""

    label: str
    colour: str
    marker: str = "o"


@dataclass(frozen=True, eq=False)
class ColourBar:
    label: str
    colours: tuple[str, ...]  # From the bottom up.
    ticks: Sequence[tuple[float, str]]  # At shares of its height.


@dataclass(frozen=True, eq=False)
class Chart:
    title: Words
    description: Words
    """What it shows, for those who cannot see it."""
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    overlay: Sequence[Mark] = ()
    """Small marks on top, which can change without ``marks`` being sent again."""
    note: Words = ""
    """At the right end of the title's line."""
    legend: Sequence[Key] = ()
    legend_inside: bool = False
    """Whether a printed figure has the legend in the plot, and not beside it."""
    colour_bar: ColourBar | None = None
    aspect: Literal["free", "equal", "square"] = "free"
    """"equal" widens the limits until units are equal, and "square" narrows the plot."""
    frame: Literal["axes", "box", "none"] = "axes"
    levels: Floats | None = None
    """Where on the y axis each merge is made, so that a height can be read as a cut."""
    detail: Callable[[int, int, int, int], Matrix] | None = None
    """Gives a window of the chart's ``Matrix`` more finely."""


def captioned(scatter: Chart, caption: str) -> Chart:
    """A small scatter chart: a box with these words under it, in place of its axes."""
    return replace(
        scatter,
        description=f"{scatter.description}. {caption}",
        x=replace(scatter.x, label=caption, ticks=()),
        y=replace(scatter.y, label="", ticks=()),
        frame="box",
    )
