"""A place on a board for one panel: a chart that the browser draws, or a matplotlib picture."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from eac_widgets._support.arrays import Floats
from eac_widgets.plots.base.chart import ByK, Chart
from eac_widgets.plots.base.cuts import Cursor, Cuts
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.style import DPI, FONT_SIZE, PLAIN, ShownFigure
from eac_widgets.widgets.base.packing import chart_parts, pack
from eac_widgets.widgets.base.worker import Update

ARROW_STEPS = {"ArrowLeft": -1, "ArrowUp": -1, "ArrowRight": 1, "ArrowDown": 1}
_BUTTON = 30
_LETTER = 0.82
"""The pixels that a bold letter takes, for each point of its font."""


@dataclass(frozen=True)
class Pointer:
    """Something that the user did on a canvas."""

    kind: str  # "click", "key", "lasso", "stroke", "clear", "cut", "row" or "leaves"
    path: Floats = field(default_factory=lambda: np.empty((0, 2)))  # in data coordinates
    key: str = ""
    number: int = 0  # The k of a "cut", or the "row".
    spans: Sequence[Sequence[int]] = ()  # The starts and stops of "leaves", in tree order.

    @property
    def x(self) -> float:
        return float(self.path[-1, 0])

    @property
    def y(self) -> float:
        return float(self.path[-1, 1])


@dataclass(frozen=True)
class Use:
    """What can be done on a canvas. ``static/panels/actions.js`` says what each gesture does."""

    hint: str = ""
    drag: Literal["", "level", "box", "lasso", "stroke"] = ""
    click: Literal["", "place", "row", "branch", "bar", "level"] = ""
    zoom: bool = False
    buttons: tuple[
        tuple[str, str, str], ...
    ] = ()  # The label, the tooltip, and the key it presses.


@dataclass(frozen=True, eq=False)
class Frame:
    """A finished panel, and the call that made it."""

    call: tuple[Any, ...]
    parts: dict[str, bytes]  # for the browser
    description: str | ByK
    chart: Chart | None = None
    to_data: Any = None  # (3, 3) for a picture: from shares of its size to data coordinates


class Canvas:
    """``drawing`` makes a ``Chart`` of the arguments of ``paint``. By default that is given one."""

    def __init__(
        self, name: str, drawing: Callable[..., Any] = lambda chart: chart, **use: Any
    ) -> None:
        self.name, self.drawing, self.use = name, drawing, Use(**use)
        self.frame: Frame | None = None
        self.cuts: Cuts | None = None
        self.cursor = Cursor()
        self.size: tuple[float, ...] = (296.0, 220.0, 1.0)
        """Of a picture: its width and height in CSS pixels, and device pixels to each."""
        self.on_pointer: Callable[..., None] | None = None
        self.on_resize: Callable[[], None] = lambda: None
        self.on_frame: Callable[[dict[str, bytes]], None] = lambda parts: None
        self._latest: Frame | None = None

    @property
    def description(self) -> str:
        words = self.frame.description if self.frame else ""
        return words.at(self.cursor.k) if isinstance(words, ByK) else words

    def paint(self, *args: Any) -> Update:
        """Work on the worker's thread, and return the update that shows the panel."""
        frame, call = self._latest, (self.size, *args)
        if frame is None or not same(frame.call, call):
            self._latest = frame = self._frame_of(call)

        def show() -> None:
            self.frame = frame
            self.on_frame(frame.parts)

        return show

    def draw(self, ax: Axes) -> None:
        """Draw what is shown again, on an axes of a static figure."""
        if self.frame is None:
            ax.set_axis_off()
        elif self.frame.chart is None:
            self.drawing(*self.frame.call[1:], ax=ax)
        else:
            draw(self.frame.chart, ax, self.cuts, self.cursor)

    def _frame_of(self, call: tuple[Any, ...]) -> Frame:
        chart = self.drawing(*call[1:])
        return Frame(call, chart_parts(self.name, chart), chart.description, chart)


class Picture(Canvas):
    """``drawing`` is any function that draws on a matplotlib axes, which it takes as ``ax=``."""

    def _frame_of(self, call: tuple[Any, ...]) -> Frame:
        (width, height, ratio), *args = call
        figure = ShownFigure((width / DPI, height / DPI), DPI * ratio, layout="constrained")
        canvas: Any = FigureCanvasAgg(figure)
        ax = figure.add_subplot()
        self.drawing(*args, ax=ax)
        described = describe(ax)
        if title := ax.get_title("left"):
            # Where the browser puts a chart's: from the edge, and clear of the button.
            ax.set_title("", loc="left")
            size = min(FONT_SIZE, (width - _BUTTON) / (_LETTER * len(title)))
            look = PLAIN | {"fontsize": size, "fontweight": "bold"}
            figure.suptitle(title, x=5 / width, ha="left", **look)
        canvas.draw()
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        pixels.save(png := io.BytesIO(), "png", compress_level=1)
        across, down = figure.bbox.size
        to_pixels = np.array([[across, 0, 0], [0, -down, down], [0, 0, 1]])
        to_data = np.linalg.inv(ax.transData.get_affine().get_matrix()) @ to_pixels
        part = {"png": np.frombuffer(png.getvalue(), np.uint8), "description": described}
        return Frame(call, {f"rest {self.name}": pack(part)}, described, to_data=to_data)


def describe(ax: Axes) -> str:
    """A text description of a plot, from its own words."""
    legend = ax.get_legend()
    words = [text.get_text() for text in [*ax.texts, *(legend.get_texts() if legend else [])]]
    axes = " against ".join(label for label in (ax.get_ylabel(), ax.get_xlabel()) if label)
    parts = [ax.get_title("left") or ax.get_title(), axes, ", ".join(words[:40])]
    return ". ".join(part.replace("\n", " ") for part in parts if part)


def same(a: Any, b: Any) -> bool:
    """Equal plain values, or the same object: stages' outputs never change."""
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return a is b or (
        type(a) is type(b) and (isinstance(a, str | int | float | dict) or callable(a)) and a == b
    )
