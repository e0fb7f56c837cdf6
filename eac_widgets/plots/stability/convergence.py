"""The result settling as the ensemble grows."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from eac_widgets._support.words import plural
from eac_widgets.plots.base.style import FAINT, PALETTE, add_legend, axes_or_new, style_axes

if TYPE_CHECKING:
    from eac_widgets.analysis.stability.convergence import Settling


def settling(settled: "Settling", *, ax: Axes | None = None) -> Axes:
    """Draw the ARI with the full result against the number of partitions.

    The sizes at which the result has settled are shaded.

    Parameters
    ----------
    settled : Settling
        From :func:`eac_widgets.settling`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.settling(ew.settling(ew.EAC(3, random_state=0).fit(X)))
    """
    ax, table, enough = axes_or_new(ax), settled.table, settled.enough
    sizes = table["n_partitions"].to_numpy()
    title = f"Settled from {plural(enough, 'partition')} on" if enough else "Not settled yet"
    style_axes(ax, title, "number of partitions", "ARI with the result")
    if enough:
        ax.axvspan(enough, 1.15 * sizes[-1], color=FAINT, alpha=0.3, lw=0)
    for column, label, colour, line in (
        ("ari", "this ensemble", PALETTE[0], "o-"),
        ("ari_other_seeds", "others, mean", PALETTE[1], "s-"),
        ("ari_worst_seed", "others, worst", PALETTE[5], ":"),
    ):
        ax.plot(sizes, table[column], line, color=colour, label=label, ms=3, lw=1.3)
    ax.set(xscale="log", xlim=(sizes[0] / 1.15, 1.15 * sizes[-1]), ylim=(-0.08, 1.05))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if sizes[-1] <= 500 else (1,)))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter("{x:,.0f}")
    add_legend(ax, loc="best")
    return ax
