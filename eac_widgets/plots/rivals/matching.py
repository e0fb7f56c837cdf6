"""How voting matches one partition's clusters to the reference's labels."""

from typing import Any

import numpy as np

from eac_widgets._support.arrays import Ints
from eac_widgets.plots.base.cells import headings, shaded_cells
from eac_widgets.plots.base.chart import Axis, Chart
from eac_widgets.plots.base.marks import Points, Texts
from eac_widgets.rivals.voting import Election

_MOST_SHOWN = 10


def matching_chart(election: Election, span: slice, own_styles: Ints, styles: Ints) -> Chart:
    """``span`` has the partition's clusters. ``styles`` are those of the reference's labels."""
    overlaps, matched = election.overlaps[span], election.matched[span]
    votes_for = election.votes_for[span]
    sizes, k = overlaps.sum(axis=1), overlaps.shape[1]
    rows = np.sort(np.lexsort((-sizes, ~matched))[:_MOST_SHOWN])
    columns = np.sort(np.argsort(~np.isin(range(k), votes_for[rows]), kind="stable")[:_MOST_SHOWN])
    counts = overlaps[np.ix_(rows, columns)].astype(np.intp)
    (height, width), given = counts.shape, votes_for[rows]
    boxed = matched[rows, None] & (given[:, None] == columns)
    marks = shaded_cells(counts.astype(str), counts / np.maximum(sizes[rows, None], 1), boxed)

    down, across = np.arange(height) + 0.5, np.arange(width) + 0.5
    side, top = 0.1 * (width + 1), 0.14 * height

    def dots(x: Any, y: Any, of: Ints) -> Points:
        return Points(np.column_stack(np.broadcast_arrays(x, y)), 9, styles=of)

    voters = given >= 0
    marks += [
        dots(-side / 2, down, own_styles[rows]),
        dots(across, -top / 2, styles[columns]),
        Texts(np.column_stack([np.full(height, width + side / 2), down]), ["→"] * height),
        dots(width + 1.4 * side, down[voters], styles[given[voters]]),
    ]
    title = "Rows in common, and the matching (boxed)"
    votes = (
        f"cluster {row} votes for label {label}" for row, label in zip(rows, given, strict=True)
    )
    return Chart(
        title,
        f"{title}: {', '.join(votes)}",
        Axis(
            (-side, width + 2 * side),
            _some("reference's labels", width, k),
            headings(columns.tolist()),
        ),
        Axis((height, -top), _some("its clusters", height, len(sizes)), headings(rows.tolist())),
        marks,
        frame="none",
    )


def _some(what: str, shown: int, total: int) -> str:
    return what if shown == total else f"{what} ({shown} of {total})"
