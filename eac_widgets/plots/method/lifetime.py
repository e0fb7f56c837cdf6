"""The lifetime of each k, with the choice marked."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from eac_widgets._support.arrays import Floats
from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets.core import lifetime
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.panel import Panel, strokes
from eac_widgets.plots.base.quick import QuickText
from eac_widgets.plots.base.style import INK, PALETTE, PLAIN, axes_or_new, round_up

_FEWEST_BARS = 12
_MOST_BARS = 200
_LIVES = "How long each k lives"
_WORDS = {
    "log-lifetime": (_LIVES, "lifetime on a log scale"),
    "contrast": ("How clear each k is", "contrast"),
}


class LifetimePanel(Panel):
    margins = (48, 34, 10, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        ax.locator_params("y", nbins=4, steps=[1, 2, 5, 10])
        self.set_backdrop(xlabel="number of clusters, k")
        self._bars = self.add_live(PolyCollection([], facecolor="#9a9a9a", linewidth=0))
        self._choice = self.add_live(PolyCollection([], color=PALETTE[0], linewidth=0.8))
        self._pointer = self.add_line(color=INK, marker="v", markersize=5)
        self._stem = self.add_line(color=INK, linewidth=0.8)
        self._caption = self.add_live(QuickText(0, 0, **PLAIN))

    def update(self, lifetimes: Floats, n_clusters: int, k_rule: str) -> None:
        best = lifetime.longest_lived(lifetimes)
        count = _FEWEST_BARS
        while count < 1.1 * max(best, n_clusters):
            count *= 2
        shown = lifetimes[:count]
        top, life = round_up(shown.max()), lifetimes[n_clusters - 1]
        title, ylabel = _WORDS.get(k_rule, (_LIVES, "lifetime"))
        self.set_backdrop(title=title)
        self.set_backdrop(xlim=(0.4, len(shown) + 0.6), ylim=(0, 1.2 * top), ylabel=ylabel)

        ks = 1 + np.argsort(-shown, kind="stable")[:_MOST_BARS]
        half = max(0.4, len(shown) / 500)
        self._bars.set_verts(_bars(ks, shown[ks - 1], half))
        self._choice.set_verts(_bars(n_clusters, life, half))
        self._pointer.set_data([n_clusters], [life + 0.04 * top])
        # The caption is wider than its bar, so it stands clear of the bars around it.
        around = shown[np.abs(np.arange(1, len(shown) + 1) - n_clusters) <= len(shown) / 4]
        level = max(life + 0.1 * top, around.max() + 0.03 * top)
        self._stem.set_data([n_clusters] * 2, [life + 0.04 * top, level - 0.03 * top])
        side = "left" if n_clusters < len(shown) / 5 else "center"
        side = "right" if n_clusters > 0.85 * len(shown) else side
        self._caption.set_position((n_clusters - half * (side == "left"), level))
        self._caption.set_horizontalalignment(side)  # type: ignore[arg-type]
        self._caption.set_text(f"k = {n_clusters}")
        self.description = (
            f"Bar chart of lifetimes. The cut is at k = {n_clusters}, with {ylabel} {life:.3g}. "
            f"By the rule {k_rule!r}, the highest bar is at k = {best}."
        )


def _bars(k: Any, height: Any, half: float) -> Any:
    return strokes((k - half, 0), (k - half, height), (k + half, height), (k + half, 0))[:, :4]


def lifetimes(
    Z: Any, n_clusters: int | None = None, *, k_rule: str | None = None, ax: Axes | None = None
) -> Axes:
    """The lifetimes in a fitted ``EAC``, or in a linkage matrix (by ``"gap"`` unless told)."""
    result = getattr(Z, "result_", Z)
    if hasattr(result, "tree"):
        tree, n_clusters = result.tree, n_clusters or (None if k_rule else result.n_clusters)
        k_rule = k_rule or result.plan.k_rule
    else:
        tree, k_rule = Tree(Z), k_rule or "gap"
    if hasattr(result, "tree") and k_rule == result.plan.k_rule:
        lives = result.lifetimes
    else:
        check_choice("k_rule", k_rule, lifetime.K_RULES)
        lives = lifetime.lifetimes(tree, k_rule)
    k = lifetime.longest_lived(lives) if n_clusters is None else n_clusters
    panel = LifetimePanel(axes_or_new(ax))
    panel.update(lives, check_integer("n_clusters", k, 1, tree.n_leaves), k_rule)
    return panel.ax
