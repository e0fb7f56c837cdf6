"""Each cluster's mean on the features that tell the clusters apart."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from eac_widgets._support.arrays import Ints
from eac_widgets._support.words import shorten
from eac_widgets.analysis.profiles import Profiles, profile_clusters
from eac_widgets.plots.base.panel import DOTS, Panel, Series, coloured, coloured_and_marked, strokes
from eac_widgets.plots.base.style import FAINT, INK, MUTED, add_legend, axes_or_new, cluster_styles

_MOST_FEATURES = 8
_MOST_CLUSTERS = 8


class ProfilePanel(Panel):
    margins = (124, 34, 108, 22)

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        ax.locator_params("x", nbins=5, steps=[1, 2, 5, 10])
        ax.axvline(0, color=MUTED, linewidth=0.8)
        ax.tick_params("y", length=0, labelcolor=INK)
        self.set_backdrop(
            title="What sets each cluster apart", xlabel="standard deviations from the mean"
        )
        self._stems = Series(self, coloured, linewidth=1.2)
        self._means = Series(self, coloured_and_marked, markersize=6, **DOTS)

    def update(self, profiles: Profiles, styles: Ints) -> None:
        """``styles`` has a style for each of the profiles' clusters."""
        clusters = np.sort(np.argsort(-profiles.sizes, kind="stable")[:_MOST_CLUSTERS])
        features = _telling_features(profiles, clusters)
        contrasts = profiles.contrasts[np.ix_(clusters, features)]
        offsets = 0.75 * ((np.arange(len(clusters)) + 0.5) / len(clusters) - 0.5)
        x, y = contrasts.ravel(), (offsets[:, None] + np.arange(len(features))).ravel()
        looks = np.repeat(styles[clusters], len(features))
        self._stems.set(strokes((0, y), (x, y)), looks)
        self._means.set(np.column_stack([x, y]), looks)

        reach = float(np.ceil(1.08 * np.abs(x).max())) or 1.0
        entries = [
            (f"{shorten(profiles.clusters[i], 10)} ({profiles.sizes[i]:,})", int(styles[i]))
            for i in clusters
        ]
        heading = "cluster (rows)" if len(clusters) == len(styles) else f"{len(clusters)} largest"
        names = tuple(profiles.features[j] for j in features)
        self.set_backdrop(xlim=(-reach, reach), features=names, legend=(heading, *entries))
        self.description = "Cluster profiles. " + " ".join(
            f"Cluster {profiles.clusters[i]} stands out most in {names[j]}, by {row[j]:+.1f} "
            "standard deviations."
            for i, row, j in zip(clusters, contrasts, np.abs(contrasts).argmax(1), strict=True)
        )

    def show_features(self, names: tuple[str, ...]) -> None:
        self.ax.set_yticks(range(len(names)), [shorten(n, 18) for n in names], parse_math=False)
        self.ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
        self.ax.tick_params("y", which="minor", length=0)
        self.ax.grid(True, which="minor", axis="y", color=FAINT, linewidth=0.5)
        self.ax.set_ylim(len(names) - 0.5, -0.5)

    def show_legend(self, legend: tuple[Any, ...]) -> None:
        heading, *entries = legend
        marks = [Line2D([], [], **DOTS | coloured_and_marked(style)) for _, style in entries]
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "title_fontsize": 8.5}
        add_legend(self.ax, marks, [text for text, _ in entries], title=heading, **place)


def _telling_features(profiles: Profiles, clusters: Ints) -> Ints:
    """Each cluster's own strongest feature, then those that separate all clusters best."""
    merit = profiles.explained.copy()
    merit[np.abs(profiles.contrasts[clusters]).argmax(axis=1)] += 1
    chosen = np.argsort(-merit, kind="stable")[:_MOST_FEATURES]
    return chosen[np.argsort(-profiles.explained[chosen], kind="stable")]


def profiles(X: Any, labels: Any, *, ax: Axes | None = None) -> Axes:
    """How far each cluster's mean lies from everyone's, on the most telling features of ``X``."""
    found = profile_clusters(X, labels)
    panel = ProfilePanel(axes_or_new(ax, 520))
    panel.update(found, cluster_styles(np.repeat(np.arange(len(found.sizes)), found.sizes)))
    return panel.ax
