"""What the hierarchy explorer has worked out for one state of its settings."""

from dataclasses import dataclass

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut
from eac_widgets.data.annotations import Annotation
from eac_widgets.data.value import Data
from eac_widgets.hierarchy.steps import Step, Steps
from eac_widgets.plots.base.cuts import Cuts
from eac_widgets.plots.base.projection import Projection
from eac_widgets.plots.base.style import two_places
from eac_widgets.plots.method.tree import HeightAxis, plain_heights
from eac_widgets.widgets.base.traits import Settings


@dataclass(frozen=True, eq=False, repr=False)
class HierarchyResult:
    """The tree and the clusters of a :class:`~eac_widgets.HierarchyExplorer`.

    Attributes
    ----------
    labels : (n_samples,) int
        Each row's cluster, from 0. A row that was left out has -1.
    n_clusters : int
        The number of clusters.
    linkage_matrix : (n_clustered - 1, 4) float
        The tree, in SciPy's format.
    coefficient : float
        The agglomerative coefficient for AGNES, and the divisive one for DIANA.
    cophenetic_correlation : float
        As from :func:`~eac_widgets.cophenetic_correlation`.
    """

    data: Data
    steps: Steps
    cut: Cut
    coefficient: float
    cophenetic_correlation: float

    @property
    def labels(self) -> Ints:
        """One for each of the user's rows, and -1 for a row that was left out."""
        return np.asarray(self.data.on_table(self.cut.labels, -1))

    @property
    def n_clusters(self) -> int:
        return self.cut.n_clusters

    @property
    def linkage_matrix(self) -> Floats:
        return self.steps.tree.linkage_matrix

    def __repr__(self) -> str:
        return f"<HierarchyResult: {self.n_clusters} clusters of {len(self.labels)} rows>"


@dataclass(frozen=True, eq=False)
class HierarchyScene:
    settings: Settings
    data: Data
    points: Projection
    result: HierarchyResult
    node_styles: Ints
    cuts: Cuts
    styles: Ints  # of the result's clusters
    number: int  # of the step
    step: Step
    annotations: dict[str, Annotation]

    @property
    def method(self) -> str:
        """The linkage, or "diana"."""
        return "diana" if self.settings.algorithm == "diana" else str(self.settings.linkage)

    @property
    def heights(self) -> HeightAxis:
        name = "diameter" if self.method == "diana" else "cluster distance"
        return plain_heights(self.result.steps.tree, name)

    @property
    def summary(self) -> str:
        result, kind = self.result, "divisive" if self.method == "diana" else "agglomerative"
        scores = {
            f"{kind} coefficient": result.coefficient,
            "cophenetic correlation": result.cophenetic_correlation,
        }
        parts = [self.data.summary, plural(len(result.cut.labels), "point")]
        parts += [
            f"{name} {two_places(score)}" for name, score in scores.items() if np.isfinite(score)
        ]
        if result.cut.splits_tie:
            parts.append(f"k = {result.n_clusters} splits a tie, so other clusters are as good")
        return " · ".join(filter(None, parts))
