"""The lifetime of each k, with the choice marked."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eac_widgets._support.arrays import Floats
from eac_widgets._support.checks import check_choice, check_integer
from eac_widgets.core import lifetime
from eac_widgets.core.tree import Tree
from eac_widgets.plots.base.chart import Axis, ByK, Chart
from eac_widgets.plots.base.cuts import Cursor
from eac_widgets.plots.base.drawing import draw
from eac_widgets.plots.base.fitted import result_of
from eac_widgets.plots.base.geometry import paths
from eac_widgets.plots.base.marks import Boxes, Points, Strokes, Texts
from eac_widgets.plots.base.style import PALETTE, axes_or_new, round_up

AHEAD = 40
"""The words and marks of the cuts up to this k travel with a tree. Others follow on demand."""
_FEWEST_BARS = 12
_MOST_BARS = 200
_LIVES = "How long each k lives"
_WORDS = {
    "log-lifetime": (_LIVES, "lifetime, log scale"),
    "contrast": ("How clear each k is", "contrast"),
}


def cuts_ahead(n: int, k: int, ahead: int = AHEAD) -> tuple[int, ...]:
    """The first numbers of clusters of n leaves, and ``k``."""
    return tuple(sorted({*range(1, min(n, ahead) + 1), k}))


def lifetime_chart(lifetimes: Floats, k_rule: str, marked: tuple[int, ...]) -> Chart:
    """``marked`` has the numbers of clusters at which the chart can show the cut."""
    n, best = len(lifetimes), lifetime.longest_lived(lifetimes)
    doublings = np.log2(1.1 * np.maximum(np.arange(1, n + 1), best) / _FEWEST_BARS)
    ends = np.minimum(_FEWEST_BARS * 2 ** np.ceil(doublings).clip(0).astype(np.intp), n)
    top = round_up(lifetimes[: ends[0]].max())
    title, ylabel = _WORDS.get(k_rule, (_LIVES, "lifetime"))

    def bars(ks: Any, **look: Any) -> Boxes:
        return Boxes(paths((ks - 0.4, 0), (ks + 0.4, lifetimes[ks - 1])), **look)

    highest = np.argsort(-lifetimes, kind="stable")[:_MOST_BARS]
    ks = np.array(marked)
    tips = np.column_stack([ks, np.minimum(lifetimes[ks - 1], top) + 0.04 * top])
    captions = np.column_stack([ks, np.full(len(ks), 1.17 * top)])
    lives = {k: f"{k}, with {ylabel} {lifetimes[k - 1]:.3g}" for k in marked}
    described = ByK(lives, "{k}").within(
        "Bar chart of lifetimes. The cut is at k = ",
        f". By the rule {k_rule!r}, the highest bar is at k = {best}.",
    )
    return Chart(
        title,
        described,
        Axis((0.4, ends[0] + 0.5), "number of clusters, k", whole=True, ends=ends),
        Axis((0, 1.26 * top), ylabel),
        [bars(1 + np.union1d(highest, np.arange(min(n, AHEAD))), colour="#9a9a9a")],
        [
            bars(ks, colour=PALETTE[0], only_at=ks),
            Strokes(paths(tuple(tips.T), (ks, 1.09 * top)), only_at=ks),
            Points(tips, 7, "v", only_at=ks),
            Texts(captions, [f"k = {k}" for k in marked], only_at=ks),
        ],
    )


def lifetimes(
    Z: Any, n_clusters: int | None = None, *, k_rule: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the k rule's score for each number of clusters as bars, with one k marked.

    Parameters
    ----------
    Z : EAC, Result or (n - 1, 4) array
        A fitted estimator, a result, or a linkage matrix.
    n_clusters : int, optional
        The k to mark. By default the fitted one, or with a matrix or a ``k_rule``, the rule's
        choice.
    k_rule : {"lifetime", "gap", "log-lifetime"}, optional
        As in :class:`~eac_widgets.EAC`. By default the rule of the fit, which may also be
        ``"contrast"``, or for a matrix, ``"gap"``.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("blobs", n_samples=150)
    >>> ax = ew.plots.lifetimes(ew.EAC(random_state=0).fit(X))
    >>> ax = ew.plots.lifetimes(ew.agnes(X), k_rule="gap")
    """
    result = result_of(Z)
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
    k = check_integer("n_clusters", k, 1, tree.n_leaves)
    return draw(lifetime_chart(lives, k_rule, (k,)), axes_or_new(ax), cursor=Cursor(k))
