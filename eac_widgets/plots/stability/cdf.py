"""The consensus CDF of each k. A flat middle means that pairs are seldom in doubt."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.ticker import MaxNLocator

from eac_widgets.plots.base.style import PLAIN, axes_or_new, colour_bar, style_axes

if TYPE_CHECKING:
    from eac_widgets.analysis.stability.stable_k import Stability


def consensus_cdf(stability: "Stability", *, ax: Axes | None = None) -> Axes:
    """Draw the cumulative distribution of the pairs' consensus, with a curve for each k.

    A flat middle means that few pairs are in doubt. The k of the verdict has the thickest curve.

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
    >>> ax = ew.plots.consensus_cdf(ew.stability(X, (2, 5), n_references=0))
    """
    ax, ks = axes_or_new(ax), stability.table["k"].to_numpy()
    style_axes(ax, "CDF: flat is stable", "consensus of a pair", "share of pairs")
    shades = ListedColormap(colormaps["viridis"](np.linspace(0, 0.9, len(ks))))
    for i, (k, shares) in enumerate(zip(ks, stability.cdf, strict=True)):
        look = {"lw": 2.6, "zorder": 3} if k == stability.k else {"lw": 1, "zorder": 2}
        values = np.linspace(0, 1, len(shares))
        ax.step([0, *values], [0, *shares], where="post", color=shades(i), **look)
    ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])

    scale = ScalarMappable(BoundaryNorm(np.append(ks, ks[-1] + 1) - 0.5, len(ks)), shades)
    bar = colour_bar(ax, scale, ticks=MaxNLocator(5, integer=True, min_n_ticks=1))
    bar.ax.set_title("k", pad=5, **PLAIN)
    return ax
