"""Each member's quality against its diversity, with the consensus as a line to beat."""

import numpy as np

from eac_widgets._support.words import plural
from eac_widgets.analysis.members import Members
from eac_widgets.plots.base.chart import Axis, Chart, Key
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Points, Strokes
from eac_widgets.plots.base.style import ALERT, PALETTE, two_places

_MEMBER, _MEAN, _CONSENSUS = PALETTE[:3]


def members_chart(members: Members, consensus: float | None) -> Chart:
    """``consensus`` is its ARI with the classes. Without any, quality is agreement with it."""
    quality, xy = members.quality, np.column_stack([members.diversity, members.quality])
    across = -0.03, max(1.0, members.diversity.max()) + 0.03
    levels = [("mean member", float(quality.mean()), _MEAN)]
    levels += [] if consensus is None else [("consensus", consensus, _CONSENSUS)]
    lines = [
        Strokes(paths((across[0], y), (across[1], y)), 2, colour=colour) for _, y, colour in levels
    ]
    names = [f"partition {i + 1}: ARI {two_places(score)}" for i, score in enumerate(quality)]
    dots = Points(xy, 5, "o", names=names, colour=_MEMBER)
    best = Points(xy[[members.best]], 12, "ring", colour=ALERT)
    legend = [
        Key(plural(len(xy), "member"), _MEMBER),
        Key(f"best {two_places(quality.max())}", ALERT, "ring"),
        *(Key(f"{name} {two_places(y)}", colour, "s") for name, y, colour in levels),
    ]
    title, against = "Each member's quality against its diversity", "classes"
    if consensus is None:
        title, against = "Each member's agreement against its diversity", "consensus"
    return Chart(
        title,
        f"{title}: {', '.join(key.label for key in legend)}",
        Axis(across, "diversity: 1 − mean ARI with other members"),
        Axis((min(0.0, quality.min(), consensus or 0) - 0.05, 1.05), f"ARI with the {against}"),
        [*lines, dots, best],
        legend=legend,
    )
