"""The charts of a diagnosis: bridging, votes by class, the wrong merge's links, and the cuts."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from eac_widgets.analysis.diagnosis.findings import Diagnosis, Evidence
from eac_widgets.plots.base.style import (
    FONT_SIZE,
    INK,
    MUTED,
    PALETTE,
    PLAIN,
    add_legend,
    axes_or_new,
    style_axes,
)

RIGHT_COLOUR, WRONG_COLOUR = PALETTE[0], PALETTE[5]


def evidence_of(diagnosis: Diagnosis) -> Evidence:
    if diagnosis.evidence is None:
        raise ValueError("This plot needs a diagnosis that was given true labels.")
    return diagnosis.evidence


def bridging(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """Draw, against each partition's k, the share of points outside their cluster's main class.

    It shows from which k on the partitions stop mixing the classes.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` with true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.bridging(ew.diagnose(model, y))
    """
    found, ax = evidence_of(diagnosis).bridging, axes_or_new(ax)
    style_axes(ax, "Which partitions mix classes", "k of the partition", "points mixed")
    for chosen, name, look in [
        (found.mixed > 0, "mix classes", {"color": WRONG_COLOUR, "marker": "o"}),
        (found.mixed == 0, "do not", {"color": RIGHT_COLOUR, "marker": "^"}),
    ]:
        label = f"{chosen.sum()} {name}"
        ax.plot(found.ks[chosen], found.mixed[chosen], ls="", ms=4, mew=0, label=label, **look)  # type: ignore[arg-type]
    top = max(0.05, found.mixed.max())
    ax.set_ylim(-0.06 * top, 1.5 * top)
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    add_legend(ax, loc="upper right")
    return ax


def class_votes(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """Draw histograms of the co-association of pairs within a class and across two classes.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` with true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.class_votes(ew.diagnose(model, y))
    """
    evidence, ax = evidence_of(diagnosis), axes_or_new(ax)
    style_axes(ax, "Votes within and across classes", "co-association", "pairs")
    edges, top = np.linspace(0, 1, 21), 10
    for votes, name, look in [
        (evidence.within, "same class", {"color": RIGHT_COLOUR, "fill": True, "alpha": 0.55}),
        (evidence.across, "two classes", {"color": WRONG_COLOUR, "linewidth": 1.6}),
    ]:
        counts = np.histogram(votes, edges)[0]
        label = f"{name}: up to {votes.max():.2f}" if len(votes) else f"{name}: no pairs"
        ax.stairs(np.log10(np.maximum(counts, 0.1)), edges, baseline=-1, label=label, **look)  # type: ignore[arg-type]
        top = max(top, counts.max())
    # Labelled by hand: a log axis would typeset its powers, which is slow and not thread-safe.
    powers = range(0, int(np.log10(top)) + 1, 2)
    ax.set_yticks(powers, [("1", "100", "10k", "1M")[power // 2] for power in powers])
    ax.set(ylim=(-0.3, 1.4 * np.log10(top)), xlim=(0, 1), xticks=[0, 0.5, 1])
    add_legend(ax, loc="upper right", borderaxespad=0)
    return ax


def merge_links(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """Draw the co-association behind the first wrong merge, beside that of the right merge.

    Each has a bar for its mean over all pairs, which average linkage reads, and one for its
    strongest pair, which single linkage reads.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` with true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.merge_links(ew.diagnose(model, y))
    """
    merge, ax = evidence_of(diagnosis).wrong_merge, axes_or_new(ax)
    style_axes(ax, "Why the wrong merge won", "", "co-association")
    if merge is None:
        ax.set_axis_off()
        ax.text(0.5, 0.5, "No merge\nis to blame.", ha="center", va="center", **PLAIN)
        return ax
    for shift, link, name, colour in [
        (-0.2, merge.made, "wrong merge", WRONG_COLOUR),
        (0.2, merge.right, "right merge", RIGHT_COLOUR),
    ]:
        bars = ax.bar(
            np.arange(2) + shift, [link.mean, link.strongest], 0.38, color=colour, label=name
        )
        ax.bar_label(bars, fmt="%.2g", fontsize=FONT_SIZE - 0.5, color=INK)
    ax.set_xticks([0, 1], ["mean of all pairs", "strongest pair"])
    ax.set(ylim=(0, 1.45), yticks=[0, 0.5, 1])
    add_legend(ax, loc="upper center", ncols=2, borderaxespad=0)
    return ax


def cut_scores(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """Draw the ARI of the tree's cuts against k, with the best cut and the chosen one marked.

    If some cut scores well, only k was wrong. If none does, the tree is wrong.

    Parameters
    ----------
    diagnosis : Diagnosis
        From :func:`~eac_widgets.diagnose` with true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", n_samples=150)
    >>> model = ew.EAC(2, recipe="classic", linkage="average", random_state=0).fit(X)
    >>> ax = ew.plots.cut_scores(ew.diagnose(model, y))
    """
    evidence, ax = evidence_of(diagnosis), axes_or_new(ax)
    scores, k = evidence.cut_scores, diagnosis.result.n_clusters
    style_axes(ax, "Is any cut right?", "number of clusters, k", "ARI")
    ax.plot(np.arange(len(scores)) + 1, scores, color=MUTED, marker=".", ms=4, lw=1)
    best = int(scores.argmax())
    ax.plot(best + 1, scores[best], "^", color=RIGHT_COLOUR, label=f"the best cut: k = {best + 1}")
    ax.plot(
        k, evidence.score, "o", color=WRONG_COLOUR, mfc="none", ms=9, label=f"this cut: k = {k}"
    )
    ax.set(ylim=(min(-0.08, scores.min() - 0.05), 1.55), yticks=[0, 0.5, 1])
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    add_legend(ax, loc="upper right", borderaxespad=0)
    return ax
