"""What the hierarchy explorer has worked out for one state of its settings."""

from dataclasses import dataclass

import numpy as np

from eac_widgets.analysis.steps import Step, Steps
from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.tree import Cut
from eac_widgets.plots.projection import Projection
from eac_widgets.widgets.dashboard import Settings
from eac_widgets.widgets.source import Data


@dataclass(frozen=True, eq=False, repr=False)
class HierarchyResult:
    data: Data
    steps: Steps
    cut: Cut
    coefficient: float
    """Agglomerative for AGNES, and divisive for DIANA."""
    cophenetic_correlation: float

    @property
    def labels(self) -> Ints:
        """One for each of the user's rows, and -1 for a row that was left out."""
        if self.data.kept is None:
            return self.cut.labels
        labels = np.full(len(self.data.frame()), -1)
        labels[self.data.kept] = self.cut.labels
        return labels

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
    styles: Ints  # of the result's clusters
    number: int  # of the step
    step: Step

    @property
    def method(self) -> str:
        """The linkage, or "diana"."""
        return "diana" if self.settings.algorithm == "diana" else str(self.settings.linkage)

    @property
    def height_name(self) -> str:
        return "diameter" if self.method == "diana" else "cluster distance"
