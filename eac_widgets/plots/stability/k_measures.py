"""One measure against k, with the k that it favours: lifetime, PAC, silhouette and the like."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eac_widgets._support.checks import check_choice
from eac_widgets.plots.base.chart import Axis, Chart, Key
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Boxes, Points, Strokes
from eac_widgets.plots.base.style import FAINT, MUTED, PALETTE, axes_or_new, new_figure, round_up

if TYPE_CHECKING:
    from eac_widgets.analysis.stability.k_evidence import EvidenceForK
    from eac_widgets.analysis.stability.stable_k import Stability


class Measure(NamedTuple):
    name: str
    ylabel: str
    unfavoured: str = "no best k"


MEASURES = {
    "lifetime": Measure("Lifetime", "lifetime (high is good)"),
    "pac": Measure("PAC", "PAC (low is good)", "no stable round clusters"),
    "silhouette": Measure("Silhouette", "mean (high is good)"),
    "agreement": Measure("Agreement", "ARI across seeds", "a tie"),
    "delta_area": Measure("CDF area", "relative gain", "find the elbow"),
}


def k_measure_chart(
    table: Any, measure: str, favoured: int | None = None, current: int | None = None
) -> Chart:
    """A column of a table by k. ``favoured`` is ringed, and ``current`` is shaded."""
    (name, ylabel, unfavoured), ks = MEASURES[measure], table["k"].to_numpy()
    values = table[measure].to_numpy()
    reference = np.asarray(table.get(f"reference_{measure}", values * np.nan))
    compared = bool(np.isfinite(reference).any())
    known = np.nan_to_num([values, reference])
    top = round_up(known.max())
    bottom = -round_up(-known.min()) if known.min() < -0.05 * top else -0.07 * top
    line, shaded = np.column_stack([ks, values]), ks[ks == current]

    reading = f"favours k = {favoured}" if favoured else unfavoured
    if measure == "pac" and not compared:
        reading = "no reference"
    title = f"{name}: {reading if np.isfinite(values).any() else 'not available'}"
    return Chart(
        title,
        f"{title}. Line chart for k from {ks[0]} to {ks[-1]}.",
        Axis((ks[0] - 0.6, ks[-1] + 0.6), "number of clusters, k", whole=True),
        Axis((bottom, 1.08 * top), ylabel),
        [
            Boxes(paths((shaded - 0.3, bottom), (shaded + 0.3, 1.04 * top)), colour=FAINT),
            Strokes(np.column_stack([ks, reference])[None], 1.6, dashed=True, colour=MUTED),
            Strokes(line[None], 1.8, colour=PALETTE[0]),
            Points(line, 5, colour=PALETTE[0]),
            Points(line[ks == favoured], 13, "ring", colour=PALETTE[5]),
        ],
        legend=[Key("data without clusters", MUTED, "s")] * compared,
        legend_inside=True,
    )


def _drawn(ax: Axes | None, *arguments: Any) -> Axes:
    return draw(k_measure_chart(*arguments), axes_or_new(ax))


def pac(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """Draw the PAC at each k, beside that of data without clusters.

    PAC is the share of pairs with a consensus between 0.1 and 0.9, so low is stable. The k of the
    verdict is ringed.

    Parameters
    ----------
    stability : Stability
        From :func:`~eac_widgets.stability`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.pac(ew.stability(X, (2, 5)))
    """
    return _drawn(ax, stability.table, "pac", stability.k)


def delta_area(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """Draw the relative gain in the area under the consensus CDF at each k.

    The usual choice is the last k before the gain levels off.

    Parameters
    ----------
    stability : Stability
        From :func:`~eac_widgets.stability`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.delta_area(ew.stability(X, (2, 5), n_references=0))
    """
    return _drawn(ax, stability.table, "delta_area")


def k_opinion(evidence: "EvidenceForK", measure: str, *, ax: Axes | None = None) -> Axes:
    """Draw one measure against k, with the k that it favours ringed and the result's k shaded.

    Parameters
    ----------
    evidence : EvidenceForK
        From :func:`eac_widgets.evidence_for_k`.
    measure : {"lifetime", "pac", "silhouette", "agreement"}
        The column of the evidence's table to draw.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> evidence = ew.evidence_for_k(ew.EAC(3, random_state=0).fit(X), (2, 5))
    >>> ax = ew.plots.k_opinion(evidence, "silhouette")
    """
    check_choice("measure", measure, evidence.choices)
    return _drawn(ax, evidence.table, measure, evidence.choices[measure], evidence.n_clusters)


def evidence_for_k(evidence: "EvidenceForK") -> Figure:
    """Draw all four measures of :func:`k_opinion` side by side, on a new figure.

    Parameters
    ----------
    evidence : EvidenceForK
        From :func:`eac_widgets.evidence_for_k`.

    Returns
    -------
    matplotlib Figure

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> evidence = ew.evidence_for_k(ew.EAC(3, random_state=0).fit(X), (2, 5))
    >>> figure = ew.plots.evidence_for_k(evidence)
    """
    figure = new_figure(920, 240)
    for ax, measure in zip(figure.subplots(1, 4), evidence.choices, strict=True):
        k_opinion(evidence, measure, ax=ax)
    return figure
