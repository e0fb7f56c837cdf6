"""A square to draw points in, whose axes never move."""

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.marks import Points, Texts

SIDE = 10.0


def pad_chart(xy: Floats, styles: Ints, title: str, if_empty: str) -> Chart:
    invitation = Texts(np.full((1, 2), SIDE / 2), [if_empty], (SIDE, SIDE))
    return Chart(
        title,
        f"{title}. {plural(len(xy), 'point') if len(xy) else if_empty}",
        Axis((0, SIDE), "x"),
        Axis((0, SIDE), "y"),
        [Points(xy, 5, styles=styles) if len(xy) else invitation],
        aspect="square",
        frame="box",
    )
