"""One measure against k, with the k that it favours: lifetime, PAC, silhouette and the like."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eac_widgets._support.checks import check_choice
from eac_widgets.plots.base.panel import Panel
from eac_widgets.plots.base.style import (
    FAINT,
    MUTED,
    PALETTE,
    add_legend,
    axes_or_new,
    new_figure,
    round_up,
)

if TYPE_CHECKING:
    from eac_widgets.analysis.stability.k_evidence import EvidenceForK
    from eac_widgets.analysis.stability.stable_k import Stability


class Measure(NamedTuple):
    name: str
    ylabel: str
    unfavoured: str = "no best k"


MEASURES = {
    "lifetime": Measure("Lifetime", "lifetime (high is good)"),
    "pac": Measure("PAC", "PAC (low is good)", "no clusters"),
    "silhouette": Measure("Silhouette", "mean (high is good)"),
    "agreement": Measure("Agreement", "ARI across seeds", "a tie"),
    "delta_area": Measure("CDF area", "relative gain", "find the elbow"),
}


class KMeasurePanel(Panel):
    margins = (50, 34, 8, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        ax.locator_params("y", nbins=4, steps=[1, 2, 5, 10])
        self.set_backdrop(xlabel="number of clusters, k")
        self._current = self.add_line(color=FAINT, lw=7, alpha=0.6, solid_capstyle="butt", zorder=1)
        self._reference = self.add_line(color=MUTED, ls="--", lw=1.2)
        self._values = self.add_line(color=PALETTE[0], marker="o", ms=3.5, lw=1.4)
        self._favoured = self.add_line(color=PALETTE[5], marker="o", ms=10, mfc="none", mew=1.6)
        self._title = self.add_caption("left", fontweight="bold")

    def update(
        self, table: Any, measure: str, favoured: int | None = None, current: int | None = None
    ) -> None:
        """Plot a column of a table by k. ``favoured`` is ringed, and ``current`` is shaded."""
        (name, ylabel, unfavoured), ks = MEASURES[measure], table["k"].to_numpy()
        values = table[measure].to_numpy()
        reference = np.asarray(table.get(f"reference_{measure}", values * np.nan))
        compared = bool(np.isfinite(reference).any())
        known = np.nan_to_num([values, reference])
        top = round_up(known.max())
        limits = (-round_up(-known.min()) if known.min() < -0.05 * top else -0.07 * top), 1.08 * top
        limits = limits[0], limits[1] + 0.17 * top * compared
        self.set_backdrop(xlim=(ks[0] - 0.6, ks[-1] + 0.6), ylim=limits, ylabel=ylabel)
        self.set_backdrop(reference=compared)
        self._values.set_data(ks, values)
        self._reference.set_data(ks, reference)
        self._favoured.set_data(ks[ks == favoured], values[ks == favoured])
        self._current.set_data([current or np.nan] * 2, [limits[0], 1.04 * top])

        reading = f"favours k = {favoured}" if favoured else unfavoured
        if measure == "pac" and not compared:
            reading = "no reference"
        title = f"{name}: {reading if np.isfinite(values).any() else 'not available'}"
        self._title.set_text(title)
        self.description = f"{title}. Line chart for k from {ks[0]} to {ks[-1]}."

    def show_reference(self, shown: bool) -> None:
        if shown:
            place = {"loc": "upper right", "borderaxespad": 0, "handlelength": 1.8}
            add_legend(self.ax, [self._reference], ["data without clusters"], **place)
        elif legend := self.ax.get_legend():
            legend.remove()


def _drawn(ax: Axes | None, *arguments: Any) -> Axes:
    panel = KMeasurePanel(axes_or_new(ax))
    panel.update(*arguments)
    return panel.ax


def pac(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """The PAC at each k, beside that of data without clusters."""
    return _drawn(ax, stability.table, "pac", stability.k)


def delta_area(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """How much each k adds to the area under the consensus CDF."""
    return _drawn(ax, stability.table, "delta_area")


def k_opinion(evidence: "EvidenceForK", measure: str, *, ax: Axes | None = None) -> Axes:
    """One of "lifetime", "pac", "silhouette" and "agreement", with the result's k shaded."""
    check_choice("measure", measure, evidence.choices)
    return _drawn(ax, evidence.table, measure, evidence.choices[measure], evidence.n_clusters)


def evidence_for_k(evidence: "EvidenceForK") -> Figure:
    """All four opinions, side by side on a new figure."""
    figure = new_figure(920, 240)
    for ax, measure in zip(figure.subplots(1, 4), evidence.choices, strict=True):
        k_opinion(evidence, measure, ax=ax)
    return figure
